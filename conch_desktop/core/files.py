"""Reading and replacing a whole file that other programs use too."""

import errno
import os
import shutil
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO


def read_bounded(path: Path, most: int) -> bytes | None:
    """None if there is no such file. Raises OSError, also for a pipe or device, which could block for ever."""
    try:
        found = path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return None
    if not stat.S_ISREG(found.st_mode):
        raise OSError(errno.EINVAL, "it isn't a file")
    if found.st_size > most:
        raise OSError(errno.EFBIG, f"it is larger than {most // 2**20} MiB")
    return path.read_bytes()


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """What is written takes the file's place only once it is whole. Raises OSError."""
    path = Path(os.path.realpath(path))  # a link into someone's dotfiles stays a link
    path.parent.mkdir(parents=True, exist_ok=True)
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name[:100]}.", suffix=".draft")
    try:
        with open(descriptor, "w+b") as file:
            yield file
            file.flush()
            os.fsync(descriptor)
        if path.exists():
            shutil.copymode(path, draft)
        os.replace(draft, path)
    except BaseException:
        os.unlink(draft)
        raise
    sync_folder(path.parent)


def write_whole(path: Path, data: bytes | None) -> None:
    """None removes the file. Raises OSError."""
    if data is None:
        path.resolve().unlink(missing_ok=True)
        return
    with replacing(path) as file:
        file.write(data)


def sync_folder(folder: Path) -> None:
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
