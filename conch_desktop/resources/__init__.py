"""Icons and generated tables that ship in the wheel."""

from importlib.resources import files


def read_resource(name: str) -> bytes:
    return files(__name__).joinpath(name).read_bytes()


def resource_path(name: str) -> str:
    return str(files(__name__).joinpath(name))
