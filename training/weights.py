"""Writes learned weights into resources/."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from conch_desktop.core.resources import resource_path


def save_weights(name: str, arrays: Mapping[str, Any]) -> None:
    with open(resource_path(name), "wb") as file:
        np.savez_compressed(file, allow_pickle=False, **arrays)
