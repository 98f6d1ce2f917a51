"""What is at stake, by words alone: a linear model over hashed words. It needs no download, and takes microseconds."""

from functools import cache, lru_cache

import numpy as np

from conch_desktop.core.resources import read_arrays
from conch_desktop.guard.scorer.text_features import slots_of
from conch_desktop.guard.stakes import OUTPUTS, Floats, Stakes

WEIGHTS = "judge-wording.npz"


class WordingModel:
    """The linear model that tells what is at stake from words alone."""

    def __init__(self, weights: Floats) -> None:
        """A row for each slot and then one of biases; a column for each of `OUTPUTS`."""
        self._weights = weights

    def stakes(self, text: str) -> Stakes:
        slots = slots_of(text)
        return Stakes.of(self._weights[slots].sum(axis=0, dtype=np.float32) / len(slots) ** 0.5 + self._weights[-1])


@cache
def _shipped() -> WordingModel:
    saved = read_arrays(WEIGHTS)
    return WordingModel(np.stack([saved[name] for name in OUTPUTS], axis=1))


@lru_cache(maxsize=1024)
def stakes_by_words(text: str) -> Stakes:
    return _shipped().stakes(text)
