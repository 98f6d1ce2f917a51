"""The published model's weights, read from its safetensors file under the names that Conch's graph uses."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

LAYERS, WIDTH, HEADS = 6, 384, 12
MATRICES = {  # inputs and outputs
    **dict.fromkeys(("query", "key", "value", "attended"), (WIDTH, WIDTH)),
    "widen": (WIDTH, 4 * WIDTH),
    "narrow": (4 * WIDTH, WIDTH),
}
_PUBLISHED_AS = {
    "query": "attention.self.query",
    "key": "attention.self.key",
    "value": "attention.self.value",
    "attended": "attention.output.dense",
    "attended_norm": "attention.output.LayerNorm",
    "widen": "intermediate.dense",
    "narrow": "output.dense",
    "norm": "output.LayerNorm",
}
_FIRST_POSITION = 2  # XLM-RoBERTa numbers its tokens from here


class PublishedWeights:
    """Reads on demand. The word table is nine tenths of the file, and mapping it would count as memory in use.

    The safetensors package can't give numpy these bfloat16 values, so the file is read here.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        with path.open("rb") as file:
            length = int.from_bytes(file.read(8), "little")
            self._header, self._start = json.loads(file.read(length)), 8 + length
        positions = self._tensor("embeddings.position_embeddings.weight")[_FIRST_POSITION:]
        self.positions = positions + self._tensor("embeddings.token_type_embeddings.weight")[0]

    def words(self, ids: Sequence[int]) -> Floats:
        """A row of the word table for each token."""
        start, size = self._offsets("embeddings.word_embeddings.weight")[0], 2 * WIDTH
        rows = []
        with self._path.open("rb", buffering=0) as file:
            for token in ids:
                file.seek(start + token * size)
                rows.append(file.read(size))
        return _floats(b"".join(rows)).reshape(len(ids), WIDTH)

    def layers(self) -> Iterator[tuple[str, Floats]]:
        """Every weight above the embeddings. A matrix has a row for each output."""
        for part in ("weight", "bias"):
            yield f"norm.{part}", self._tensor(f"embeddings.LayerNorm.{part}")
            for layer in range(LAYERS):
                for name, published in _PUBLISHED_AS.items():
                    yield f"{layer}.{name}.{part}", self._tensor(f"encoder.layer.{layer}.{published}.{part}")

    def _offsets(self, name: str) -> list[int]:
        return [self._start + offset for offset in self._header[name]["data_offsets"]]

    def _tensor(self, name: str) -> Floats:
        start, end = self._offsets(name)
        with self._path.open("rb") as file:
            file.seek(start)
            return _floats(file.read(end - start)).reshape(self._header[name]["shape"])


def _floats(bfloat16: bytes) -> Floats:
    """A bfloat16 is the upper half of a float32."""
    return (np.frombuffer(bfloat16, "<u2").astype(np.uint32) << 16).view(np.float32)
