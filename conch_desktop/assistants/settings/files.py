"""Plans a change to settings files, shows it, and writes it atomically with a backup."""

import codecs
import difflib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import reduce
from pathlib import Path

from conch_desktop.assistants.settings.edits import Edit
from conch_desktop.core.errors import ConchError
from conch_desktop.core.files import read_bounded, write_whole
from conch_desktop.core.i18n import tr

FILE_BYTES = 50 * 1024 * 1024
BACKUP_SUFFIX = ".before-conch"
_ATTEMPTS = 3


class SettingsError(ConchError):
    """One sentence that names the file and the cause."""


@dataclass(frozen=True, slots=True)
class SettingsChange:
    """One settings file, before and after."""

    path: Path
    before: bytes | None  # None: there is no such file
    after: bytes | None
    makes_backup: bool = False
    spends_backup: bool = False

    @property
    def backup(self) -> Path:
        return _backup_of(self.path)


def describe(changes: Sequence[SettingsChange]) -> str:
    """Each file, and only its changed lines: their neighbours may hold other servers' keys."""
    parts = []
    for change in changes:
        verb = "Change"
        if change.before is None:
            verb = "Create"
        elif change.after is None:
            verb = "Remove"
        parts.append("\n".join([f"{verb} {change.path}", *_changed_lines(change)]))
    return "\n\n".join(parts)


def _changed_lines(change: SettingsChange) -> Iterator[str]:
    before, after = (_decoded(data).splitlines() for data in (change.before, change.after))
    # A line that only gains or loses its comma hasn't changed.
    old, new = ([line.rstrip(",") for line in lines] for lines in (before, after))
    matcher = difflib.SequenceMatcher(None, old, new)
    for kind, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        if kind != "equal":
            yield from (f"- {line}" for line in before[old_start:old_end])
            yield from (f"+ {line}" for line in after[new_start:new_end])


def plan(edits: Sequence[Edit], *, connect: bool) -> list[SettingsChange]:
    """The files that would change. Raises SettingsError if any can't be understood."""
    changes = []
    for path in dict.fromkeys(edit.path for edit in edits):
        of_file = [edit for edit in edits if edit.path == path]
        try:
            change = (_connected if connect else _disconnected)(path, of_file)
        except OSError as error:
            raise SettingsError(tr("{path} was left alone: {strerror}.", path=path, strerror=error.strerror)) from error
        except (ValueError, RecursionError) as error:
            raise SettingsError(tr("{path} was left alone: {error}.", path=path, error=error)) from error
        if change.before != change.after:
            changes.append(change)
    return changes


def apply(edits: Sequence[Edit], *, connect: bool) -> list[SettingsChange]:
    """Plans afresh and writes, since a running assistant rewrites its own files. All of it, or none."""
    for _ in range(_ATTEMPTS):
        changes = plan(edits, connect=connect)
        if all(_read(change.path) == change.before for change in changes):
            break
    else:
        raise SettingsError(tr("The assistant keeps rewriting its settings; close it and try again."))
    for number, change in enumerate(changes):
        try:
            if change.makes_backup:
                write_whole(change.backup, change.before)
            write_whole(change.path, change.after)
        except OSError as error:
            for written in changes[:number]:
                with suppress(OSError):
                    write_whole(written.path, written.before)
            raise SettingsError(
                tr("{path} couldn't be written: {strerror}.", path=change.path, strerror=error.strerror)
            ) from error
    for change in changes:
        if change.spends_backup:
            change.backup.unlink(missing_ok=True)
    return changes


def read_settings(path: Path) -> str:
    """Empty if there is no such file. Raises OSError or ValueError."""
    return _decoded(_read(path))


def has_conch(edit: Edit) -> bool:
    try:
        text = read_settings(edit.path)
        return edit.remove(text) != text
    except (OSError, ValueError, RecursionError):
        return False


def _connected(path: Path, edits: Sequence[Edit]) -> SettingsChange:
    before = _read(path)
    is_first_time = before is not None and _edited(before, [edit.remove for edit in edits]) == before
    return SettingsChange(path, before, _edited(before, [edit.add for edit in edits]), makes_backup=is_first_time)


def _disconnected(path: Path, edits: Sequence[Edit]) -> SettingsChange:
    before, original = _read(path), _read(_backup_of(path))
    if before is None:
        return SettingsChange(path, None, None)
    with suppress(ValueError):
        if _edited(original, [edit.add for edit in edits]) == before:
            return SettingsChange(path, before, original, spends_backup=True)
    after = _edited(before, [edit.remove for edit in edits])
    was_made_by_conch = original is None and after != before and not _decoded(after).strip("{} \t\r\n")
    return SettingsChange(path, before, None if was_made_by_conch else after)


def _edited(data: bytes | None, steps: Sequence[Callable[[str], str]]) -> bytes:
    mark = codecs.BOM_UTF8 if (data or b"").startswith(codecs.BOM_UTF8) else b""
    return mark + reduce(lambda text, step: step(text), steps, _decoded(data)).encode()


def _decoded(data: bytes | None) -> str:
    try:
        return (data or b"").decode("utf-8-sig")
    except UnicodeDecodeError:
        raise ValueError("it isn't UTF-8 text") from None


def _backup_of(path: Path) -> Path:
    return path.with_name(path.name + BACKUP_SUFFIX)


def _read(path: Path) -> bytes | None:
    return read_bounded(path, FILE_BYTES)
