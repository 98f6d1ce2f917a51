"""Turns memories and queries into vectors, with the usual model or the person's own. Loading blocks."""

from itertools import combinations
from pathlib import Path

import numpy as np

from conch_desktop.core.i18n import tr
from conch_desktop.core.patterns import Pattern
from conch_desktop.encoder.model import UsualModel, load
from conch_desktop.search.models import USUAL, ModelError, has_usual_model
from conch_desktop.search.onnx_model import OnnxModel
from conch_desktop.search.vectors import Vector

_MEMORY_TOKENS, _QUERY_TOKENS = 256, 96
# What a model makes of these tells its cosine for "nothing in common": 0.5 for the usual one, 0.7 for E5.
_UNRELATED = (
    "The kettle is in the left cupboard",
    "Quarterly taxes are due in April",
    "She plays the oboe",
    "The server restarts every night",
    "Otters sleep holding hands",
    "He was born in Nairobi",
)
_TRANSLATED = ("Чайник стоит в левом шкафу", "季度税款四月到期")  # the first two
_OTHER_SCRIPT = Pattern(r"[\p{L}--\p{Latin}]")


class Embedder:
    """A loaded model that search can use."""

    def __init__(self, folder: Path) -> None:
        """Raises ModelError."""
        self._model: UsualModel | OnnxModel
        try:
            if has_usual_model(folder):
                self._model, self.fingerprint = load(folder), bytes.fromhex(USUAL.revision)[:8]
                self._query_prefix = self._memory_prefix = ""
            else:
                self._model = own = OnnxModel(folder)
                self.fingerprint = own.fingerprint
                self._query_prefix, self._memory_prefix = own.query_prefix, own.memory_prefix
            probes = [self.embed_memory(text) for text in _UNRELATED]
            translated = [self.embed_query(text) for text in _TRANSLATED]
        except ModelError:
            raise
        except Exception as error:  # onnxruntime's and tokenizers' errors share no narrower class
            cause = str(error).strip().partition("\n")[0][:200].rstrip(".")
            raise ModelError(tr("The model in {folder} can't be used: {cause}.", folder=folder, cause=cause)) from error
        self.dimensions = len(probes[0])
        self.unrelated = min(0.95, max(0.0, float(np.mean([a @ b for a, b in combinations(probes, 2)]))))
        pairs = zip(translated, probes, strict=False)
        self._is_multilingual = min(float(a @ b) for a, b in pairs) > (1 + 2 * self.unrelated) / 3

    @property
    def is_the_usual_model(self) -> bool:
        return isinstance(self._model, UsualModel)

    @property
    def can_embed_at_once(self) -> bool:
        return self._model.can_embed_at_once

    def prepare(self) -> None:
        """Loads it again if it was let go. Blocks."""
        self._model.prepare_to_embed()

    def understands(self, text: str) -> bool:
        """To a model that knows only English, all texts in another script are alike."""
        return self._is_multilingual or len(_OTHER_SCRIPT.findall(text)) <= sum(map(str.isalpha, text)) / 4

    def embed_memory(self, text: str) -> Vector:
        return self._model.embed(self._memory_prefix + text, _MEMORY_TOKENS)

    def embed_query(self, text: str) -> Vector:
        return self._model.embed(self._query_prefix + text[: 10 * _QUERY_TOKENS], _QUERY_TOKENS)
