"""What a prompt calls for, which isn't always what it is near to: a question about dinner calls for an allergy.

A learned linear map turns a prompt's vector into the direction that the memories it needs lie in. It holds only for
the usual model, and `python -m training.recall` learns it.
"""

from collections.abc import Mapping
from functools import cache

import numpy as np

from conch_desktop.core.resources import read_arrays
from conch_desktop.search.vectors import Vector

WEIGHTS = "associations.npz"


class Associations:
    """The learned map."""

    def __init__(self, weights: Mapping[str, Vector]) -> None:
        self._weights = {name: weight.astype(np.float32) for name, weight in weights.items()}

    def of(self, query: Vector) -> tuple[Vector, float]:
        """A direction and an offset. With a memory's vector, they give the log-odds that it is needed."""
        weights = self._weights
        centred = query - weights["mean"]
        turned = centred + centred @ weights["turn"]
        direction = weights["scale"] * turned / np.linalg.norm(turned) + weights["often needed"]
        offset = centred @ weights["often needs"] - weights["mean"] @ direction - weights["needs nothing"]
        return direction, float(offset)


@cache
def associations() -> Associations:
    return Associations(read_arrays(WEIGHTS))
