"""Icons, generated tables and learned weights that ship in the wheel."""

from importlib.resources import files
from typing import Any


def read_resource(name: str) -> bytes:
    return files(__name__).joinpath(name).read_bytes()


def read_arrays(name: str) -> dict[str, Any]:
    """The numpy arrays in an .npz file, by name."""
    import numpy as np  # the hook and the MCP server import this package, and must start quickly

    with np.load(resource_path(name)) as saved:
        return dict(saved)


def resource_path(name: str) -> str:
    return str(files(__name__).joinpath(name))
