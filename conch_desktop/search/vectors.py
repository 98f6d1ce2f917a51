"""Unit vectors as 8-bit integers with a scale each, scanned exactly."""

import struct
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float32]

_BLOCK_ROWS = 512  # so that a block, cast to floats, stays in the processor's cache


def pack(vector: Vector) -> bytes:
    scale = max(float(np.abs(vector).max()), 1e-9) / 127
    return struct.pack("<f", scale) + bytes(np.rint(vector / scale).astype(np.int8))


class VectorIndex:
    """Grows a block at a time, so that no add ever copies the rest."""

    def __init__(self, dimensions: int) -> None:
        self._dimensions = dimensions
        self._rows: dict[int, NDArray[np.int8]] = {}
        self._scales: dict[int, Vector] = {}
        self._floats = np.empty((_BLOCK_ROWS, dimensions), np.float32)

    def put(self, slot: int, packed: bytes) -> None:
        block, row = divmod(slot, _BLOCK_ROWS)
        if block not in self._rows:
            self._rows[block] = np.zeros((_BLOCK_ROWS, self._dimensions), np.int8)
            self._scales[block] = np.zeros(_BLOCK_ROWS, np.float32)
        self._scales[block][row] = struct.unpack_from("<f", packed)[0]
        self._rows[block][row] = np.frombuffer(packed, np.int8, offset=4)

    def get(self, slot: int) -> Vector | None:
        block, row = divmod(slot, _BLOCK_ROWS)
        scale = self._scales[block][row] if block in self._rows else 0
        return self._rows[block][row] * scale if scale else None

    def along(self, directions: Sequence[Vector], in_scope: NDArray[np.bool_]) -> Vector:
        """For each direction, its product with each slot's vector; 0 where there is no vector yet."""
        blocks = -(-len(in_scope) // _BLOCK_ROWS)
        products = np.zeros((len(directions), blocks, _BLOCK_ROWS), np.float32)
        for block, rows in self._rows.items():
            if in_scope[block * _BLOCK_ROWS : (block + 1) * _BLOCK_ROWS].any():
                np.copyto(self._floats, rows)
                for direction, found in zip(directions, products[:, block], strict=True):
                    np.dot(self._floats, direction, out=found)
                products[:, block] *= self._scales[block]
        return products.reshape(len(directions), -1)[:, : len(in_scope)]
