"""A published model's weights, read from its safetensors file under the names that Conch's graph uses."""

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
_WORDS = "embeddings.word_embeddings.weight"
_BYTES = {"BF16": 2, "F32": 4}


class PublishedWeights:
    """Reads on demand. The word table is most of the file, and mapping it would count as memory in use.

    The safetensors package can't give numpy bfloat16 values, so the file is read here.
    """

    def __init__(self, path: Path, *, prefix: str = "", first_position: int = 2) -> None:
        """The defaults are XLM-RoBERTa's. `prefix` begins the names of the encoder's own weights."""
        self._path, self._prefix = path, prefix
        with path.open("rb") as file:
            length = int.from_bytes(file.read(8), "little")
            self._header, self._start = json.loads(file.read(length)), 8 + length
        types = self.tensor(f"{prefix}embeddings.token_type_embeddings.weight")
        self.positions = self.tensor(f"{prefix}embeddings.position_embeddings.weight")[first_position:] + types[0]
        self.second_text = types[-1] - types[0]  # what to add to the tokens of a pair's second text

    def words(self, ids: Sequence[int]) -> Floats:
        """A row of the word table for each token."""
        number_type = self._header[self._prefix + _WORDS]["dtype"]
        start, size = self._offsets(self._prefix + _WORDS)[0], _BYTES[number_type] * WIDTH
        rows = []
        with self._path.open("rb", buffering=0) as file:
            for token in ids:
                file.seek(start + token * size)
                rows.append(file.read(size))
        return _floats(b"".join(rows), number_type).reshape(len(ids), WIDTH)

    def layers(self) -> Iterator[tuple[str, Floats]]:
        """Every weight above the embeddings. A matrix has a row for each output."""
        for part in ("weight", "bias"):
            yield f"norm.{part}", self.tensor(f"{self._prefix}embeddings.LayerNorm.{part}")
            for layer in range(LAYERS):
                for name, published in _PUBLISHED_AS.items():
                    weight = self.tensor(f"{self._prefix}encoder.layer.{layer}.{published}.{part}")
                    yield f"{layer}.{name}.{part}", weight

    def tensor(self, name: str) -> Floats:
        start, end = self._offsets(name)
        with self._path.open("rb") as file:
            file.seek(start)
            return _floats(file.read(end - start), self._header[name]["dtype"]).reshape(self._header[name]["shape"])

    def _offsets(self, name: str) -> list[int]:
        return [self._start + offset for offset in self._header[name]["data_offsets"]]


def _floats(data: bytes, number_type: str) -> Floats:
    """A bfloat16 is the upper half of a float32."""
    if number_type == "F32":
        return np.frombuffer(data, "<f4").astype(np.float32)
    return (np.frombuffer(data, "<u2").astype(np.uint32) << 16).view(np.float32)
