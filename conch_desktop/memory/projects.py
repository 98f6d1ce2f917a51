"""A project is its repository: worktrees and subfolders share one, and namesakes don't."""

import os
from pathlib import Path


def project_key(folder: str | None) -> str:
    """The repository's main folder, or `folder` itself where there is none; empty for no project."""
    if not folder:
        return ""
    top = working_folder(folder)
    return _key(_main_folder(top / ".git") or top)


def working_folder(folder: str) -> Path:
    """The top of the checkout that `folder` is in, or `folder` itself."""
    start = Path(os.path.realpath(os.path.expanduser(folder)))
    home = Path.home().resolve()
    # Someone who keeps their dotfiles in git doesn't thereby have one project.
    candidates = (candidate for candidate in (start, *start.parents) if candidate != home)
    return next((candidate for candidate in candidates if os.path.exists(candidate / ".git")), start)


def project_name(key: str) -> str:
    return os.path.basename(key) or key


def _main_folder(marker: Path) -> Path | None:
    """Where a worktree's `.git` file leads. A submodule has no `commondir`, and is its own project."""
    try:
        git_folder = marker.parent / _first_line(marker).removeprefix("gitdir:").strip()
        common = Path(os.path.realpath(git_folder / _first_line(git_folder / "commondir")))
    except (OSError, ValueError):
        return None
    return common.parent if common.name == ".git" else common


def _first_line(path: Path) -> str:
    if not path.is_file():
        raise FileNotFoundError(path)
    with path.open("rb") as file:
        return os.fsdecode(file.readline(4096)).strip()


def _key(folder: Path) -> str:
    # A name that isn't UTF-8 can't be sealed as it is.
    return os.path.normcase(folder).encode(errors="backslashreplace").decode()
