"""What a change would make of a file, and making it."""

import codecs
import hashlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from conch_desktop.core.errors import FileProblem, naming
from conch_desktop.core.files import read_bounded, write_whole
from conch_desktop.core.i18n import tr
from conch_desktop.memory_files.passages import lines_of
from conch_desktop.memory_files.places import real_path
from conch_desktop.model.held_write import FileChange, Replacement
from conch_desktop.text.forms import stored_form

FILE_BYTES = 2**20


class File:
    """A file as it is now. Raises FileProblem."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with naming(path):
            self.data = read_bounded(path, FILE_BYTES)
        self._mark = codecs.BOM_UTF8 if (self.data or b"").startswith(codecs.BOM_UTF8) else b""
        # An assistant reads it as UTF-8, and past a damaged byte, so Conch must too.
        self.text = (self.data or b"").decode("utf-8-sig", errors="replace")

    @property
    def digest(self) -> str:
        return "" if self.data is None else hashlib.sha256(self.data).hexdigest()

    def encoded(self, text: str) -> bytes:
        """With this file's byte-order mark, if it has one. Raises FileProblem."""
        if self.data and (b"\0" in self.data or self._mark + self.text.encode() != self.data):
            raise FileProblem(tr("{path} isn't UTF-8 text, so Conch left it alone.", path=self.path))
        return self._mark + text.encode(errors="replace")

    def write(self, data: bytes | None) -> None:
        with naming(self.path):
            write_whole(self.path, data)


def changed(text: str, change: FileChange) -> str:
    """Raises FileProblem unless each old text occurs exactly once."""
    if change.content is not None:
        return change.content
    is_crlf = 2 * text.count("\r\n") > text.count("\n")
    for replacement in change.replacements:
        old, new = (part.replace("\r\n", "\n") for part in (replacement.old, replacement.new))
        if is_crlf:
            old, new = old.replace("\n", "\r\n"), new.replace("\n", "\r\n")
        text = _replaced(text, Replacement(old, new, replacement.everywhere), "\r\n" if is_crlf else "\n", change.path)
    return text


def perform(changes: Sequence[FileChange], added: str) -> None:
    """All of them or none, on the files as they are now. `added` has the lines that the card showed.

    Raises FileProblem, saying why not.
    """
    planned: dict[str, tuple[File, str]] = {}
    for change in changes:
        if real_path(Path(change.path)) != Path(change.path):
            raise FileProblem(tr("{path} now leads somewhere else, so nothing was written.", path=change.path))
        file, text = planned.get(change.path) or (file := File(Path(change.path)), file.text)
        planned[change.path] = (
            file,
            changed_as_it_is_now(text, change, added, is_as_it_was=file.digest == change.before),
        )
    writes = [(file, file.encoded(text)) for file, text in planned.values()]
    for number, (file, data) in enumerate(writes):
        try:
            file.write(data)
        except FileProblem:
            for written, _ in writes[:number]:
                with suppress(FileProblem):
                    written.write(written.data)
            raise


def changed_as_it_is_now(text: str, change: FileChange, added: str, *, is_as_it_was: bool) -> str:
    """The change itself where that is safe; otherwise only the lines that it adds and removes."""
    is_anchored = change.content is None and all(each.old and not each.everywhere for each in change.replacements)
    present = set(map(stored_form, lines_of(text)))
    wanted = {stored_form(line) for line in added.split("\n")} - present
    if is_as_it_was or (is_anchored and wanted):
        with suppress(FileProblem):
            return changed(text, change)
    return _merged(text, change, wanted)


def _merged(text: str, change: FileChange, wanted: set[str]) -> str:
    """Each wanted line goes after the line that it followed in the change, or at the end when that is gone."""
    line_end = "\r\n" if 2 * text.count("\r\n") > text.count("\n") else "\n"
    lines = [line.rstrip("\r\n") for line in lines_of(text)]
    for intended in [each.new for each in change.replacements] if change.content is None else [change.content]:
        at = len(lines)
        for line in (line.rstrip("\r\n") for line in lines_of(intended) if line.strip()):
            if stored_form(line) in wanted:
                lines.insert(at, line)
                at += 1
            elif line in lines:
                at = lines.index(line) + 1
    removed = set(filter(None, change.removed.split("\n")))
    return "".join(line + line_end for line in lines if line not in removed)


def _replaced(text: str, replacement: Replacement, line_end: str, path: str) -> str:
    old, new = replacement.old, replacement.new
    if not old:
        return text + (line_end if text and not text.endswith("\n") else "") + new
    if old not in text and old.endswith(line_end) and (text + line_end).endswith(old):
        text += line_end
    if old not in text:
        raise FileProblem(tr("The words to be replaced are no longer in {path}, so nothing was written.", path=path))
    if text.count(old) > 1 and not replacement.everywhere:
        raise FileProblem(tr("The words to be replaced are in {path} twice, so nothing was written.", path=path))
    return text.replace(old, new)
