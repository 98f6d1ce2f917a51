"""Puts a newly built store in the present one's place, so that a crash leaves either of them whole.

A store is several files. The new ones are built in a folder of their own, and renaming that folder is the moment of
the switch. The rest can be repeated, and the next start finishes it if need be.
"""

import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from conch_desktop.core.files import sync_folder, write_whole
from conch_desktop.vault.database import JOURNAL_FILE, STORE_FILE, files_of
from conch_desktop.vault.location import LOCATION_FILE, USUAL_BACKUP_FOLDER

SET_ASIDE, DAMAGED, SUPERSEDED = "set-aside-", "damaged-", "superseded-"
_STAGED, _READY, _KEEP_IN = "staged-", "next-store", "keep-in"
_FILES = (STORE_FILE, JOURNAL_FILE, LOCATION_FILE)


def has_store(home: Path) -> bool:
    """Whether there is a store, or any trace of one."""
    traces = [home / _READY, *(path for name in _FILES for path in files_of(home / name))]
    return any(map(os.path.lexists, traces)) or any((home / USUAL_BACKUP_FOLDER).glob("*.conchbackup"))


@contextmanager
def staging(home: Path) -> Iterator[Path]:
    """A new folder to build in, which is removed if building fails."""
    folder = home / f"{_STAGED}{os.urandom(4).hex()}"
    folder.mkdir(mode=0o700)
    try:
        yield folder
    except BaseException:
        discard(folder)
        raise


def discard(staged: Path) -> None:
    shutil.rmtree(staged, ignore_errors=True)


def discard_leftovers(home: Path) -> None:
    """Removes what a crash left half built. Call it only while nothing is being built."""
    for folder in home.glob(f"{_STAGED}*"):
        discard(folder)
    discard_superseded(home)


def discard_superseded(home: Path) -> None:
    """Deleting large files is slow, so a switch that others wait for only moves them."""
    for folder in home.glob(f"{SUPERSEDED}*"):
        discard(folder)


def switch_to(home: Path, staged: Path, *, keep_as: str = "") -> None:
    """The files that `staged` replaces are deleted, or kept in a new folder whose name begins with `keep_as`."""
    if keep_as:
        write_whole(staged / _KEEP_IN, _folder_name(keep_as).encode())
    sync_folder(staged)
    staged.rename(home / _READY)
    sync_folder(home)
    finish_switching(home)


def finish_switching(home: Path) -> None:
    """Does nothing unless a switch has begun."""
    ready = home / _READY
    if not ready.is_dir():
        return
    kept = home / Path((ready / _KEEP_IN).read_text()).name if (ready / _KEEP_IN).exists() else None
    for name in _FILES:
        if (ready / name).exists():
            _clear(files_of(home / name), kept)
            (ready / name).rename(home / name)
    sync_folder(home)
    shutil.rmtree(ready)


def set_store_aside(home: Path) -> Path:
    """Moves the store and the backups beside it into a new folder, deleting nothing."""
    folder = home / _folder_name(SET_ASIDE)
    paths = [path for name in _FILES for path in files_of(home / name)]
    _clear([*paths, home / USUAL_BACKUP_FOLDER], folder)
    sync_folder(home)
    return folder


def _clear(paths: list[Path], kept: Path | None) -> None:
    for path in filter(os.path.lexists, paths):
        if kept is None:
            path.unlink()
        else:
            kept.mkdir(mode=0o700, exist_ok=True)
            path.rename(kept / path.name)
            sync_folder(kept)


def _folder_name(beginning: str) -> str:
    return f"{beginning}{time.strftime('%Y-%m-%d-%H%M%S')}-{os.urandom(2).hex()}"
