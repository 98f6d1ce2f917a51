"""What a change would make of a file, and making it."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from conch_desktop.files import read_bounded, write_whole
from conch_desktop.notes.places import real_path
from conch_desktop.resources.wording import tr
from conch_desktop.store.errors import FileProblem, naming
from conch_desktop.store.records import FileChange, Replacement
from conch_desktop.text.decoding import encoding_of

FILE_BYTES = 2**20


class File:
    """A file as it is now. Raises FileProblem."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with naming(path):
            self.data = read_bounded(path, FILE_BYTES)
        self._mark, self._encoding = encoding_of(self.data or b"")
        # An assistant reads past a damaged byte, so Conch must too.
        self.text = (self.data or b"")[len(self._mark) :].decode(self._encoding, errors="replace")

    @property
    def digest(self) -> str:
        return "" if self.data is None else hashlib.sha256(self.data).hexdigest()

    def encoded(self, text: str) -> bytes:
        """As this file is encoded, where that can hold `text`. Raises FileProblem."""
        if self.data and self._mark + self.text.encode(self._encoding, errors="replace") != self.data:
            raise FileProblem(tr("{path} has bytes that aren't text, so Conch left it alone.", path=self.path))
        try:
            return self._mark + text.encode(self._encoding)
        except UnicodeEncodeError:
            return text.encode()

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


def perform(changes: Sequence[FileChange]) -> None:
    """All of them or none. Raises FileProblem, saying why not."""
    planned: dict[str, tuple[File, str]] = {}
    for change in changes:
        if real_path(Path(change.path)) != Path(change.path):
            raise FileProblem(tr("{path} now leads somewhere else, so nothing was written.", path=change.path))
        file = File(Path(change.path))
        is_anchored = change.content is None and all(each.old and not each.everywhere for each in change.replacements)
        if file.digest != change.before and not is_anchored:
            raise FileProblem(tr("{path} has changed since, so nothing was written.", path=change.path))
        planned[change.path] = file, changed(planned.get(change.path, (file, file.text))[1], change)
    writes = [(file, file.encoded(text)) for file, text in planned.values()]
    for number, (file, data) in enumerate(writes):
        try:
            file.write(data)
        except FileProblem:
            for written, _ in writes[:number]:
                with suppress(FileProblem):
                    written.write(written.data)
            raise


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
