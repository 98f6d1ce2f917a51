"""The usual model, ready to run. Loading takes half a second, so do it on a worker."""

import threading
from collections.abc import Sequence
from functools import lru_cache, partial
from pathlib import Path

import numpy as np

from conch_desktop.core.resources import read_arrays
from conch_desktop.encoder import TOKENIZER_FILE, WEIGHTS_FILE
from conch_desktop.encoder.layers import Layers
from conch_desktop.encoder.on_demand import OnDemand
from conch_desktop.encoder.weights import Floats, PublishedWeights
from conch_desktop.guard.scorer.encoder import Meaning
from conch_desktop.guard.scorer.text_features import with_stand_ins
from conch_desktop.guard.stakes import OUTPUTS, Stakes
from conch_desktop.text.words import EMPTY_WORDS

TUNING = "judge-encoder.npz"
STAKES_TOKENS = 128
_MEANING_TOKENS = 80
_START, _END, _UNKNOWN = 0, 2, 3
_loading = threading.Lock()


class Tokenizer:
    """Turns text into the model's token ids."""

    def __init__(self, path: Path) -> None:
        from sentencepiece import SentencePieceProcessor

        self._pieces = SentencePieceProcessor(model_proto=path.read_bytes())

    def ids(self, text: str) -> list[int]:
        """XLM-RoBERTa's ids are sentencepiece's, moved up by one."""
        return [_START, *(piece + 1 if piece else _UNKNOWN for piece in self._pieces.encode(text)), _END]

    def spelling(self, token: int) -> str:
        return str(self._pieces.id_to_piece(token - 1)) if token > _UNKNOWN else ""


class UsualModel:
    """Gives search its vectors, and is the judge's `Encoder`. The two share a tokenizer and a word table."""

    def __init__(self, folder: Path) -> None:
        self._weights = PublishedWeights(folder / WEIGHTS_FILE)
        self._tokenizer = OnDemand(partial(Tokenizer, folder / TOKENIZER_FILE))
        self._published = OnDemand(lambda: Layers(self._weights.layers()))
        self._tuned = OnDemand(self._load_tuned)
        self.stakes = lru_cache(maxsize=1000)(self._stakes)
        self.meaning = lru_cache(maxsize=300)(self._meaning)
        self.sketch = lru_cache(maxsize=500)(self._sketch)
        self.prepare_to_embed()

    @property
    def can_embed_at_once(self) -> bool:
        return self._tokenizer.is_loaded and self._published.is_loaded

    @property
    def can_judge_at_once(self) -> bool:
        return self.can_embed_at_once and self._tuned.is_loaded

    def prepare_to_embed(self) -> None:
        self._tokenizer.get()
        self._published.get()

    def prepare_to_judge(self) -> None:
        self.prepare_to_embed()
        self._tuned.get()

    def embed(self, text: str, most_tokens: int) -> Floats:
        """The text's vector for search, of unit length."""
        return unit(self._run(self._published.get(), _cut(self._tokenizer.get().ids(text), most_tokens))[0])

    def _load_tuned(self) -> tuple[Layers, Floats]:
        """The tuned layers, and their head."""
        tuning = read_arrays(TUNING)
        weights = ((name, weight + tuning[name] * tuning[f"{name}.step"]) for name, weight in self._weights.layers())
        return Layers(weights), np.stack([tuning[f"head.{name}"] for name in OUTPUTS])

    def _stakes(self, text: str) -> Stakes:
        """A text too long for one run is read in overlapping parts, and the worst part counts."""
        ids, room = self._tokenizer.get().ids(with_stand_ins(text))[1:-1], STAKES_TOKENS - 2
        starts = range(0, max(1, len(ids) - room // 4), room - room // 4)
        tuned, head = self._tuned.get()
        firsts = (self._run(tuned, [_START, *ids[start : start + room], _END])[0] for start in starts)
        parts = (Stakes.of(head[:, :-1] @ first + head[:, -1]) for first in firsts)
        return max(parts, key=lambda stakes: stakes.planted)

    def _meaning(self, text: str) -> Meaning:
        ids = _cut(self._tokenizer.get().ids(text), _MEANING_TOKENS)
        states = self._run(self._published.get(), ids)
        # Each token's state is mostly the whole text's, so it is the difference that tells of the word.
        own = states - states.mean(axis=0)
        rows = [unit(state) for token, state in zip(ids, own, strict=True) if self._has_content(token)]
        return Meaning(unit(states[0]), np.array(rows or [unit(states[0])], np.float16))

    def _sketch(self, text: str) -> Floats:
        ids = list(filter(self._has_content, self._tokenizer.get().ids(text)))[:_MEANING_TOKENS]
        return unit(self._weights.words(ids).sum(axis=0))

    def _has_content(self, token: int) -> bool:
        spelling = self._tokenizer.get().spelling(token).lower()
        return any(map(str.isalnum, spelling)) and not (spelling[0] == "▁" and spelling[1:] in EMPTY_WORDS)

    def _run(self, layers: Layers, ids: Sequence[int]) -> Floats:
        return layers.run(self._weights.words(ids) + self._weights.positions[: len(ids)])


def load(folder: Path) -> UsualModel:
    """The same object for search and for the check. Blocks, and raises whatever a damaged file makes it raise."""
    with _loading:
        return _load(folder.resolve(), (folder / WEIGHTS_FILE).stat().st_mtime_ns)


@lru_cache(maxsize=1)
def _load(folder: Path, _modified: int) -> UsualModel:
    return UsualModel(folder)


def unit(vector: Floats) -> Floats:
    return (vector / max(float(np.linalg.norm(vector)), 1e-9)).astype(np.float32)


def _cut(ids: list[int], most: int) -> list[int]:
    return ids if len(ids) <= most else [*ids[: most - 1], _END]
