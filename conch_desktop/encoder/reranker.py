"""The cross-encoder, which reads a question and a memory together. It knows only English."""

from functools import partial
from pathlib import Path

import numpy as np

from conch_desktop.encoder import VOCABULARY_FILE, WEIGHTS_FILE
from conch_desktop.encoder.layers import Layers
from conch_desktop.encoder.on_demand import OnDemand
from conch_desktop.encoder.weights import PublishedWeights

_QUERY_TOKENS, _MEMORY_TOKENS = 40, 80


class _Parts:
    def __init__(self, folder: Path) -> None:
        from tokenizers.implementations.bert_wordpiece import BertWordPieceTokenizer

        self.tokenizer = BertWordPieceTokenizer(str(folder / VOCABULARY_FILE))
        self.weights = weights = PublishedWeights(folder / WEIGHTS_FILE, prefix="bert.", first_position=0)
        self.layers = Layers(weights.layers())
        self.pooler = weights.tensor("bert.pooler.dense.weight"), weights.tensor("bert.pooler.dense.bias")
        self.head = weights.tensor("classifier.weight")[0], weights.tensor("classifier.bias")[0]


class Reranker:
    """It is loaded by its first use, which blocks."""

    def __init__(self, folder: Path) -> None:
        self._parts = OnDemand(partial(_Parts, folder))

    def score(self, query: str, text: str) -> float:
        """The log-odds that `text` answers `query`."""
        parts = self._parts.get()
        start, *asked, separator = parts.tokenizer.encode(query).ids
        first = [start, *asked[:_QUERY_TOKENS], separator]
        ids = [*first, *parts.tokenizer.encode(text).ids[1:-1][:_MEMORY_TOKENS], separator]
        embeddings = parts.weights.words(ids) + parts.weights.positions[: len(ids)]
        embeddings[len(first) :] += parts.weights.second_text
        pooled = np.tanh(parts.pooler[0] @ parts.layers.run(embeddings)[0] + parts.pooler[1])
        return float(parts.head[0] @ pooled + parts.head[1])
