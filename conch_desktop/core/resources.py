"""The icons, tables, learned weights and translations in resources/."""

from pathlib import Path
from typing import Any

_PACKAGE = Path(__file__).parent.parent
# An installed Conch has the folder inside its package, and a checkout has it at the top level.
_FOLDER = _PACKAGE / "resources" if (_PACKAGE / "resources").is_dir() else _PACKAGE.parent / "resources"


def resource_path(name: str) -> str:
    return str(_FOLDER / name)


def read_resource(name: str) -> bytes:
    return (_FOLDER / name).read_bytes()


def read_arrays(name: str) -> dict[str, Any]:
    """The numpy arrays in an .npz file, by name."""
    import numpy as np  # the commands import this module, and most of them need no arrays

    with np.load(resource_path(name)) as saved:
        return dict(saved)
