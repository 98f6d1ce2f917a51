"""Reads what tells one repository from another. Worktrees and subfolders belong to their main folder."""

import os
import re
import subprocess
from collections.abc import Collection
from functools import lru_cache
from pathlib import Path

from conch_desktop.core.strings import digest
from conch_desktop.model.project import Checkout

_COMMITS = 20
_GIT_SECONDS = 1
# [scheme://][user[:password]@]host[:port][:/]path
_ADDRESS = re.compile(r"(?:\w[\w+]*://(?:[^/]*@)?([^/:]+)(?::\d+)?/|(?:[^/@]+@)?([^/:\\]{2,}):(?!//))(.*)")


def main_folder(folder: str) -> str:
    """The repository's main folder, or `folder` itself where there is none."""
    top = working_folder(folder)
    return _key(_main_folder(top / ".git") or top)


def read_checkout(folder: str) -> Checkout:
    """Of a main folder. It runs git only when something has changed."""
    if (git_folder := _git_folder(folder)) is None:
        return Checkout(folder)
    # git writes `description` once, when the repository is made, and moving or mounting keeps its time.
    birth, *changes = (_modified(git_folder / name) for name in ("description", "config", "HEAD", "logs/HEAD"))
    return _read(folder, str(birth or _inode(git_folder)), tuple(changes))


def commits_in(folder: str, commits: Collection[str]) -> set[str]:
    """Those of `commits` that the repository has."""
    answers = _git(folder, "cat-file", "--batch-check", given="\n".join(commits)) if commits else []
    return {line.split()[0] for line in answers if " commit " in line}


def working_folder(folder: str) -> Path:
    """The top of the checkout that `folder` is in, or `folder` itself."""
    start = Path(os.path.realpath(os.path.expanduser(folder)))
    home = Path.home().resolve()
    # Someone who keeps their dotfiles in git doesn't thereby have one project.
    candidates = (candidate for candidate in (start, *start.parents) if candidate != home)
    return next((candidate for candidate in candidates if os.path.exists(candidate / ".git")), start)


@lru_cache(maxsize=256)
def _read(folder: str, birth: str, _changes: tuple[int, ...]) -> Checkout:
    remotes = dict(line.partition(" ")[::2] for line in _git(folder, "config", "--get-regexp", r"^remote\..*\.url$"))
    # Another remote may be a template or a fork's upstream, which unrelated projects share.
    others = [url for name, url in remotes.items() if name not in ("remote.upstream.url", "remote.template.url")]
    origin = remotes.get("remote.origin.url") or (others[0] if len(others) == 1 else "")
    if address := _ADDRESS.fullmatch(origin):
        origin = f"{address[1] or address[2]}/{address[3].strip('/').removesuffix('.git')}".lower()
    elif origin:
        origin = _key(Path(os.path.realpath(Path(folder, origin.removeprefix("file://").removesuffix("/.git")))))
    commits = tuple(_git(folder, "rev-list", f"--max-count={_COMMITS}", "HEAD", "--"))
    return Checkout(folder, birth, digest(origin) if origin else "", bool(origin and not address), commits)


def _git(folder: str, *arguments: str, given: str = "") -> list[str]:
    """Its lines; none if it fails or isn't installed. These commands run nothing that a repository can name."""
    variables = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    try:
        done = subprocess.run(
            # Naming its folder also lets git read a mounted repository that belongs to another user.
            ["git", f"--git-dir={_git_folder(folder)}", *arguments],
            input=given.encode(),
            capture_output=True,
            timeout=_GIT_SECONDS,
            env=variables | {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none"},
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        return []
    return done.stdout.decode(errors="replace").splitlines()


def _git_folder(folder: str) -> Path | None:
    marker = Path(folder, ".git")
    try:
        if marker.is_file():  # a submodule
            return marker.parent / _first_line(marker).removeprefix("gitdir:").strip()
        is_bare = Path(folder, "objects").is_dir() and Path(folder, "HEAD").is_file()
        return marker if marker.is_dir() else Path(folder) if is_bare else None
    except (OSError, ValueError):
        return None


def _modified(path: Path) -> int:
    try:
        return path.stat().st_mtime_ns
    except (OSError, ValueError):
        return 0


def _inode(path: Path) -> int:
    try:
        return path.stat().st_ino
    except (OSError, ValueError):
        return 0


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
