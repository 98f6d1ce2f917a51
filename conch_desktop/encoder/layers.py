"""Runs an encoder's layers. The usual model and the reranker have the same shape, and so share one graph."""

from collections.abc import Iterable

import numpy as np

from conch_desktop.core.resources import read_resource
from conch_desktop.encoder.runtime import open_session
from conch_desktop.encoder.weights import Floats

GRAPH = "encoder.onnx"
# Without VNNI a processor adds pairs of products in 16 bits, which 8-bit weights overflow.
_LARGEST_WEIGHT = 63


class Layers:
    """The encoder's layers, with their matrices as integers, run by onnxruntime."""

    def __init__(self, weights: Iterable[tuple[str, Floats]]) -> None:
        given = {}
        for name, weight in weights:
            if weight.ndim == 2:
                scale = given[name.replace(".weight", ".scale")] = np.abs(weight).max(axis=1) / _LARGEST_WEIGHT
                given[name] = np.ascontiguousarray(np.rint(weight / scale[:, None]).astype(np.int8).T)
            else:
                given[name] = weight
        self._session = open_session(read_resource(GRAPH), given)

    def run(self, embeddings: Floats) -> Floats:
        # One text a run: in a quantised model, a batch changes each member's result.
        states: Floats = self._session.run(None, {"embeddings": embeddings[None]})[0][0]
        return states
