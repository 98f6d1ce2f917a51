"""Paths as tool calls spell them."""

import os
import re
from pathlib import Path


def resolve(path: str, folder: str) -> Path:
    return Path(os.path.realpath(spelled_path(path, folder)))


def spelled_path(path: str, folder: str) -> Path:
    """Absolute, with its links not followed."""
    path = re.sub(r"^\$\{?HOME\}?", "~", path.replace("\0", "")[:4096])
    return Path(folder, os.path.expanduser(path)).absolute()
