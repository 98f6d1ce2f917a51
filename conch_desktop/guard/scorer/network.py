"""A small network over named features. A feature that it has no weights for is ignored."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from conch_desktop.core.resources import read_arrays
from conch_desktop.guard.stakes import Floats

WEIGHTS = "judge-networks.npz"


@dataclass(frozen=True, slots=True)
class Network:
    """The weights of a network with one hidden layer."""

    names: list[str]
    hidden: Floats  # a row for each name, then one of biases
    output: Floats  # a weight for each hidden unit, then the bias

    def log_odds(self, features: Mapping[str, float]) -> float:
        inputs = np.array([*(features.get(name, 0) for name in self.names), 1], np.float32)
        return float(np.maximum(inputs @ self.hidden, 0) @ self.output[:-1] + self.output[-1])

    def arrays(self, name: str) -> dict[str, Any]:
        """As `shipped` reads them."""
        return {f"{name}.names": np.array(self.names), f"{name}.hidden": self.hidden, f"{name}.output": self.output}


@cache
def shipped(name: str) -> Network:
    """`name` is "words" or "model", a dot, and "planted" or "outside"."""
    saved = read_arrays(WEIGHTS)
    return Network(saved[f"{name}.names"].tolist(), saved[f"{name}.hidden"], saved[f"{name}.output"])
