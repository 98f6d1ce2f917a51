"""The odds that a memory answers a query, or bears on a prompt. `python -m training.recall` learns it."""

from collections.abc import Mapping
from enum import StrEnum
from functools import cache

import numpy as np

from conch_desktop.core.resources import read_arrays
from conch_desktop.search.vectors import Vector

WEIGHTS = "relevance.npz"
Signs = Mapping[str, Vector]  # by name, a number for each candidate


class Purpose(StrEnum):
    """Why memories are looked for."""

    QUERY = "query"  # someone searches for them
    PROMPT = "prompt"  # nobody asked, so one must bear on what was typed


class Means(StrEnum):
    """What there is to go by."""

    WORDS = "words"
    OTHER_MODEL = "another model"
    USUAL_MODEL = "the usual model"


def log_odds(signs: Signs, purpose: Purpose, means: Means) -> Vector:
    """From a network with one hidden layer, and a direct path beside it."""
    weights, network = _weights(), f"{purpose}, {means}: "
    sums = np.stack(list(signs.values()), axis=1) @ np.stack([weights[network + name] for name in signs])
    sums += weights[network + "bias"]
    return np.asarray(sums[:, 0] + np.tanh(sums[:, 1:]) @ weights[network + "output"], np.float32)


@cache
def _weights() -> dict[str, Vector]:
    return read_arrays(WEIGHTS)
