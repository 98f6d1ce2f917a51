"""Reads all that the person brought: files, folders, ZIPs and pasted text. Nothing is unpacked to disk."""

import io
import os
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import IO

from conch_desktop.core.errors import FileProblem, naming
from conch_desktop.core.i18n import tr
from conch_desktop.core.progress import Progress
from conch_desktop.text.forms import stored_form, written_form
from conch_desktop.transfer import brought, makers
from conch_desktop.transfer import offers as limits
from conch_desktop.transfer.brought import Reading
from conch_desktop.transfer.chatgpt import SAVED_MEMORIES
from conch_desktop.transfer.dates import heading_without_date
from conch_desktop.transfer.discovery import project_of
from conch_desktop.transfer.documents import HEAD_BYTES, Document
from conch_desktop.transfer.offers import Offer, Remark, Title, Unfit, Unknown
from conch_desktop.transfer.seams import at_seams

_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_JSON = (".json", ".jsonl", ".ndjson")
_CODE = (".js", ".py", ".html")
_TITLES_SHOWN = 5
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OSError)
_NOTES = ("", ".md", ".markdown", ".mdc", ".txt", ".text", ".csv", ".tsv")
# What systems and tools leave in folders, and the uploads in ChatGPT's export.
_CLUTTER = re.compile(
    r"\.git|\.obsidian|\.trash|\.venv|node_modules|__MACOSX|\._.*|\.DS_Store|file[-_][\w]{20,}.*", re.I
)


class Gathering:
    """Its methods block. They raise FileProblem, which names the file, the place and the cause; or Cancelled.

    A file that can't be read among others that can is left out, with a note.
    """

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._offers: brought.Offers = {}
        self._files = self._bytes = self._found = 0
        self._notes: list[str] = []
        self._titles: list[str] = []
        self._readings: list[Reading] = []  # of the path or text that is being read

    @property
    def notes(self) -> list[str]:
        shown = ", ".join(self._titles[:_TITLES_SHOWN]) + (", …" if self._titles[_TITLES_SHOWN:] else "")
        return self._notes + ([tr("Taken for a title, and left out: {titles}", titles=shown)] if shown else [])

    @property
    def offers(self) -> list[Offer]:
        offers = self._offers.values()
        latest = {name: max(o.listed_at for o in offers if o.listing == name) for name in {o.listing for o in offers}}
        return [replace(o, caveat="history") if 0 < o.listed_at < latest[o.listing] else o for o in offers]

    def read_text(self, text: str) -> None:
        data, name = text.encode(errors="replace"), tr("Pasted text")
        with self._reading(name, Reading(name), is_one_of_many=False) as reading:
            self._read(io.BytesIO(data), name, len(data), reading, depth=0, is_one_of_many=False)
        self._settle()

    def read_path(self, path: Path) -> None:
        is_folder = os.path.isdir(path)
        with naming(path):
            files = [(file, file.stat().st_size) for file in (self._files_in(path) if is_folder else [path])]
        self._progress.total += sum(size for _, size in files)
        for file, size in files:
            if not file.is_file():
                raise FileProblem(tr("{path} isn't a file.", path=file))
            inside = PurePosixPath("/", path.absolute().name, *file.relative_to(path).parts)
            with (
                self._reading(str(file), Reading(str(inside)), is_one_of_many=is_folder) as reading,
                file.open("rb") as stream,
            ):
                self._read(stream, str(file), size, reading, depth=0, is_one_of_many=is_folder)
            if reading.offers and (project := project_of(file)):
                reading.offers = {
                    (words, own or project): replace(offer, project=own or project)
                    for (words, own), offer in reading.offers.items()
                }
        self._settle()

    def _files_in(self, top: Path) -> Iterator[Path]:
        def leave_out(error: OSError) -> None:
            if Path(error.filename) == top:
                raise error
            self._readings.append(Reading("", problem=Unfit(f"{error.strerror}.").in_file(error.filename)))

        for folder, inside, names in os.walk(top, onerror=leave_out):
            inside[:] = sorted(name for name in inside if not _CLUTTER.fullmatch(name))
            self._count(str(top), len(names) + 1, 0)
            yield from filter(os.path.isfile, (Path(folder, n) for n in sorted(names) if not _CLUTTER.fullmatch(n)))

    @contextmanager
    def _reading(self, name: str, reading: Reading, *, is_one_of_many: bool) -> Iterator[Reading]:
        """Nothing is kept of a file that fails halfway."""
        self._readings.append(reading)
        try:
            yield reading
        except (Unfit, OSError) as error:
            unfit = error if isinstance(error, Unfit) else Unfit(f"{error.strerror or error}.")
            if not is_one_of_many:
                raise unfit.in_file(name) from None
            reading.offers, reading.titles, reading.notes = {}, [], []
            reading.problem = None if isinstance(unfit, Unknown) else unfit.in_file(name)

    def _settle(self) -> None:
        exporters, readings = brought.makers_of(self._readings), list(brought.sorted_out(self._readings))
        self._readings = []
        offers = [offer for reading in readings for offer in reading.offers.values()]
        problems = [reading.problem for reading in readings if reading.problem]
        if problems and not offers:
            raise problems[0]
        has_memories = any(not (offer.caveat or offer.listing) for offer in offers)
        if not (has_memories or any(offer.listing == SAVED_MEMORIES for offer in offers)):
            self._notes += map(makers.advice, sorted(exporters))
        self._notes += (tr("Left out: {problem}", problem=problem) for problem in problems)
        brought.name_projects(readings)
        for reading in readings:
            self._notes += reading.notes
            self._titles += reading.titles
            for key, offer in reading.offers.items():
                brought.add(self._offers, key, offer)

    def _read(
        self, stream: IO[bytes], name: str, size: int, reading: Reading, *, depth: int, is_one_of_many: bool
    ) -> None:
        head, suffix = stream.read(HEAD_BYTES), PurePosixPath(name).suffix.lower()
        if head.startswith(_ZIP) and (suffix == ".zip" or not is_one_of_many):
            self._read_zip(stream, name, size, reading, depth + 1)
            return
        document = Document(head, stream, size, self._progress.advance)
        is_data = document.is_json(may_have_title=suffix in _JSON) and suffix not in _CODE
        if is_one_of_many and not (is_data or suffix in _NOTES):
            return
        self._count(name, 0, 0 if depth else size)
        source = os.path.basename(name)
        day = heading_without_date(source)[1]  # a daily note is named for its day
        try:
            for offer in document.offers(is_named_csv=suffix in (".csv", ".tsv")):
                if isinstance(offer, Title):
                    reading.titles.append(f"“{stored_form(offer.text)[:80]}” ({source})")
                elif isinstance(offer, Remark):
                    reading.notes.append(f"{source}, {offer.text}")
                else:
                    self._add(replace(offer, source=source, created=offer.created or day), reading, name)
        finally:
            reading.maker, reading.is_memories = document.maker, document.is_memories
            reading.project_names = document.project_names
        if document.is_partial:
            reading.notes.append(tr("{name} is one page of a longer list. Import its other pages too.", name=source))

    def _read_zip(self, stream: IO[bytes], name: str, size: int, outer: Reading, depth: int) -> None:
        if depth > limits.ZIP_DEPTH:
            raise Unfit(tr("it is a ZIP inside a ZIP inside a ZIP. Unpack the outer one first."))
        with _as_damage(), zipfile.ZipFile(stream) as archive:
            if {"[Content_Types].xml", "mimetype"}.intersection(archive.namelist()):
                raise Unknown(tr("it is an office document. Save it as plain text or CSV first."))
            # Python reads no more of a member than its stated size, so these sizes can't lie.
            unpacked = sum(member.file_size for member in archive.infolist())
            self._count(name, len(archive.infolist()), unpacked)
            self._progress.total += unpacked - size
            for member in sorted(archive.infolist(), key=lambda member: member.filename):
                inside = member.filename
                if inside.endswith("/") or any(map(_CLUTTER.fullmatch, PurePosixPath(inside).parts)):
                    continue
                reading = Reading(f"{outer.path}/{inside}", outer.archive or outer.path)
                with self._reading(f"{name}/{inside}", reading, is_one_of_many=True), _as_damage():
                    self._read_member(archive, member, f"{name}/{inside}", reading, depth)

    def _read_member(
        self, archive: zipfile.ZipFile, member: zipfile.ZipInfo, name: str, reading: Reading, depth: int
    ) -> None:
        if member.flag_bits & 1:
            raise Unfit(tr("it needs a password. Unpack it first."))
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # others unpack without a bound
            raise Unfit(tr("it is packed in a way that Conch doesn't read. Unpack it first."))
        self._progress.advance(0)
        with archive.open(member) as stream:
            self._read(stream, name, member.file_size, reading, depth=depth, is_one_of_many=True)

    def _count(self, name: str, files: int, size: int) -> None:
        self._files, self._bytes = self._files + files, self._bytes + size
        if self._files > limits.MOST_FILES:
            raise FileProblem(tr("{name} has more than {limit:,} files.", name=name, limit=limits.MOST_FILES))
        if self._bytes > limits.TOTAL_BYTES:
            raise FileProblem(tr("{name} holds more than {limit} GiB.", name=name, limit=limits.TOTAL_BYTES // 2**30))

    def _add(self, offer: Offer, reading: Reading, name: str) -> None:
        for part in at_seams(replace(offer, text=written_form(offer.text.encode(errors="replace").decode()))):
            text = part.text.encode(errors="replace").decode()  # a subject may have half a surrogate pair too
            if words := stored_form(text):
                self._found += (words, part.project) not in reading.offers
                brought.add(reading.offers, (words, part.project), replace(part, text=text))
            if self._found > limits.MOST_OFFERS:
                cause = tr("that makes more than {limit:,} memories. Import it in parts.", limit=limits.MOST_OFFERS)
                raise Unfit(cause).in_file(name)


@contextmanager
def _as_damage() -> Iterator[None]:
    try:
        yield
    except _ZIP_ERRORS as error:
        raise Unfit(tr("the ZIP is damaged or cut short ({cause}).", cause=error)) from error
