"""Which files are an assistant's own memory, and where they are."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

NAMES = (
    "CLAUDE.md",
    "CLAUDE.local.md",
    "AGENTS.md",
    "AGENTS.override.md",
    "GEMINI.md",
    "MEMORY.md",
    "copilot-instructions.md",
)
MOST_FOLDERS = 50_000
_FOLDED_NAMES = frozenset(map(str.casefold, NAMES))
_NOTES = (".md", ".markdown", ".mdc", ".txt")
_NOT_THE_PERSONS = frozenset({".git", ".hg", "node_modules", "site-packages", ".venv", "__pycache__"})
_ANY_PROJECT = "*"


class TooManyFolders(OSError):
    """A search for memory files gave up."""

    def __init__(self) -> None:
        super().__init__(0, f"it has more than {MOST_FOLDERS:,} folders")


class Places:
    """Each place is a file, or a folder that holds nothing else. `*` stands for any project's folder.

    It remembers the links that it has followed, so make a new one for each tool call.
    """

    def __init__(self, places: Sequence[Path], in_projects: Sequence[str] = ()) -> None:
        """`in_projects` are paths from a project's top. A folder's ends with a slash."""
        self._places = places
        self._at_the_top = (*NAMES, *(path for path in in_projects if not path.endswith("/")))
        self._folders = [path.removesuffix("/") for path in in_projects if path.endswith("/")]
        self._found: dict[str, list[tuple[Path, tuple[int, int] | None]]] = {}

    def holds(self, given: Path, root: str) -> bool:
        """Whether a write to `given` lands in a memory file, by whatever link. `root` is the chat's project."""
        real = real_path(given)
        if any(self._is_named(path, root) for path in {given, real}):
            return True
        # The memory file may be the link, and this its target.
        identity = _identity(real)
        return any(
            (identity and identity == its_identity) or f"{real}{os.sep}".startswith(f"{target}{os.sep}")
            for folder in {"", root, str(given.parent)}
            for target, its_identity in self._existing(folder)
        )

    def is_projects_own(self, real: Path, root: str) -> bool:
        """Whether only chats in the project at `root` read it."""
        if not root:
            return False
        if place := self._place_of(real):
            # A client names the folder after the project's whole path, or after its last part.
            names = (part for part, wanted in zip(real.parts, place.parts, strict=False) if wanted == _ANY_PROJECT)
            return any(_slug(name) in (_slug(root), _slug(Path(root).name)) for name in names)
        return real.is_relative_to(root) and not any(real.is_relative_to(real_path(place)) for place in self._places)

    def files(self, projects: Iterable[str] = ()) -> Iterator[Path]:
        """Those in the assistants' folders, and at the top of each project."""
        for place in self._places:
            fixed, pattern = _split(place)
            for found in fixed.glob(pattern) if pattern else [place]:
                yield from _notes_in(found) if os.path.isdir(found) else filter(os.path.isfile, [found])
        for project in filter(None, projects):
            yield from filter(os.path.isfile, (Path(project, name) for name in self._at_the_top))
            for folder in self._folders:
                yield from _notes_in(Path(project, folder))

    def files_under(self, folder: Path) -> Iterator[Path]:
        """Raises TooManyFolders."""
        for path in _walk(folder):
            is_in_memory_folder = "memory" in (folder.name, *path.parent.relative_to(folder).parts)
            if self._is_named(path, str(folder)) or (is_in_memory_folder and path.suffix.casefold() == ".md"):
                yield path

    def _existing(self, folder: str) -> list[tuple[Path, tuple[int, int] | None]]:
        """Where the memory files at the top of `folder` really are; with no folder, the assistants' own."""
        if folder not in self._found:
            named = [Path(folder, name) for name in self._at_the_top] if folder else self._places
            self._found[folder] = [(real_path(path), _identity(path)) for path in filter(os.path.lexists, named)]
        return self._found[folder]

    def _is_named(self, path: Path, root: str = "") -> bool:
        """Some file systems ignore case, but deeper in a project `gemini.md` is a page about Gemini."""
        is_at_the_top = str(path.parent) == root or path.parent.name in (".claude", ".github")
        has_the_name = path.name in NAMES or (is_at_the_top and path.name.casefold() in _FOLDED_NAMES)
        spelled = path.as_posix().casefold()
        is_rule = any(f"/{folder}/" in f"/{spelled}" for folder in self._folders) or any(
            spelled.endswith(f"/{name}") for name in self._at_the_top if name.startswith(".")
        )
        return has_the_name or is_rule or self._place_of(path) is not None

    def _place_of(self, path: Path) -> Path | None:
        parts = set(map(str.casefold, path.parts))
        for place in self._places:
            if place.name.casefold() in parts:
                fixed, pattern = _split(place)
                for spelling in (place, real_path(fixed) / pattern):
                    pairs = zip(spelling.parts, path.parts, strict=False)
                    fits = all(wanted == _ANY_PROJECT or wanted.casefold() == part.casefold() for wanted, part in pairs)
                    if fits and len(path.parts) >= len(spelling.parts):
                        return spelling
        return None


def real_path(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _split(place: Path) -> tuple[Path, str]:
    at = place.parts.index(_ANY_PROJECT) if _ANY_PROJECT in place.parts else len(place.parts)
    return Path(*place.parts[:at]), "/".join(place.parts[at:])


def _slug(name: str) -> str:
    return re.sub(r"[^a-z0-9]", "-", name.lower())


def _identity(path: Path) -> tuple[int, int] | None:
    try:
        found = path.stat()
    except OSError:
        return None
    return found.st_dev, found.st_ino


def _notes_in(folder: Path) -> Iterator[Path]:
    return (path for path in _walk(folder) if path.suffix.casefold() in _NOTES)


def _walk(top: Path) -> Iterator[Path]:
    for count, (folder, inside, names) in enumerate(os.walk(top)):
        if count > MOST_FOLDERS:
            raise TooManyFolders
        inside[:] = sorted(set(inside) - _NOT_THE_PERSONS)
        yield from (Path(folder, name) for name in sorted(names))
