"""Reads all that the person brought: files, folders, ZIPs and pasted text. Nothing is unpacked to disk."""

import io
import os
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import IO

from conch_desktop.core.errors import FileProblem, naming
from conch_desktop.core.i18n import tr
from conch_desktop.core.progress import Progress
from conch_desktop.text.forms import stored_form, written_form
from conch_desktop.transfer import offers as limits
from conch_desktop.transfer.discovery import project_of
from conch_desktop.transfer.documents import HEAD_BYTES, Document
from conch_desktop.transfer.offers import Offer, Title, Unfit, Unknown

_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_JSON = (".json", ".jsonl", ".ndjson")
_CODE = (".js", ".py", ".html")
_TITLES_SHOWN = 5
_NOTES = ("", ".md", ".markdown", ".mdc", ".txt", ".text", ".csv", ".tsv")
# What systems and tools leave in folders, and the uploads in ChatGPT's export.
_CLUTTER = re.compile(
    r"\.git|\.obsidian|\.trash|\.venv|node_modules|__MACOSX|\._.*|\.DS_Store|file[-_][\w]{20,}.*", re.I
)


class Gathering:
    """Its methods block. They raise FileProblem, which names the file, the place and the cause; or Cancelled."""

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._offers: dict[tuple[str, str], Offer] = {}
        self._files = self._bytes = 0
        self._notes: list[str] = []
        self._titles: list[str] = []

    @property
    def notes(self) -> list[str]:
        shown = ", ".join(self._titles[:_TITLES_SHOWN]) + (", …" if self._titles[_TITLES_SHOWN:] else "")
        return self._notes + ([tr("Taken for a title, and left out: {titles}", titles=shown)] if shown else [])

    @property
    def offers(self) -> list[Offer]:
        latest = max((offer.listed_at for offer in self._offers.values()), default=0)
        return [replace(o, caveat="history") if 0 < o.listed_at < latest else o for o in self._offers.values()]

    def read_text(self, text: str) -> None:
        data = text.encode(errors="replace")
        self._read(io.BytesIO(data), tr("What you pasted"), len(data), "", depth=0)

    def read_path(self, path: Path) -> None:
        is_folder = os.path.isdir(path)
        with naming(path):
            files = [(file, file.stat().st_size) for file in (self._files_in(path) if is_folder else [path])]
        self._progress.total += sum(size for _, size in files)
        for file, size in files:
            if not file.is_file():
                raise FileProblem(tr("{path} isn't a file.", path=file))
            with naming(file), file.open("rb") as stream:
                self._read(stream, str(file), size, project_of(file), depth=0, is_one_of_many=is_folder)

    def _files_in(self, top: Path) -> Iterator[Path]:
        def fail(error: OSError) -> None:
            raise error

        for folder, inside, names in os.walk(top, onerror=fail):
            inside[:] = sorted(name for name in inside if not _CLUTTER.fullmatch(name))
            self._count(str(top), len(names) + 1, 0)
            yield from filter(os.path.isfile, (Path(folder, n) for n in sorted(names) if not _CLUTTER.fullmatch(n)))

    def _read(
        self, stream: IO[bytes], name: str, size: int, project: str, *, depth: int, is_one_of_many: bool = False
    ) -> None:
        head, suffix = stream.read(HEAD_BYTES), PurePosixPath(name).suffix.lower()
        try:
            if head.startswith(_ZIP) and (suffix == ".zip" or not is_one_of_many):
                self._read_zip(stream, name, size, depth + 1)
                return
            document = Document(head, stream, size, self._progress.advance)
            is_data = document.is_json(may_have_title=suffix in _JSON) and suffix not in _CODE
            if is_one_of_many and not (is_data or suffix in _NOTES):
                return
            self._count(name, 0, 0 if depth else size)
            source = os.path.basename(name)
            for offer in document.offers(is_named_csv=suffix in (".csv", ".tsv")):
                if isinstance(offer, Title):
                    self._titles.append(f"“{stored_form(offer.text)[:80]}” ({source})")
                    continue
                self._add(replace(offer, project=offer.project or project, source=source))
            if document.is_partial:
                self._notes.append(tr("{name} is one page of a longer list. Import its other pages too.", name=source))
        except Unfit as problem:
            if not (is_one_of_many and isinstance(problem, Unknown)):
                raise problem.in_file(name) from None

    def _read_zip(self, stream: IO[bytes], name: str, size: int, depth: int) -> None:
        if depth > limits.ZIP_DEPTH:
            raise Unfit(tr("it is a ZIP inside a ZIP inside a ZIP. Unpack the outer one first."))
        place = ""
        try:
            with zipfile.ZipFile(stream) as archive:
                if {"[Content_Types].xml", "mimetype"}.intersection(archive.namelist()):
                    raise Unknown(tr("it is an office document. Save it as plain text or CSV first."))
                # Python reads no more of a member than its stated size, so these sizes can't lie.
                unpacked = sum(member.file_size for member in archive.infolist())
                self._count(name, len(archive.infolist()), unpacked)
                self._progress.total += unpacked - size
                for member in sorted(archive.infolist(), key=lambda member: member.filename):
                    place = member.filename
                    if not (member.is_dir() or any(map(_CLUTTER.fullmatch, PurePosixPath(place).parts))):
                        self._read_member(archive, member, f"{name}/{place}", depth)
        except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OSError) as error:
            raise Unfit(tr("the ZIP is damaged or cut short ({cause}).", cause=error), place) from error

    def _read_member(self, archive: zipfile.ZipFile, member: zipfile.ZipInfo, name: str, depth: int) -> None:
        if member.flag_bits & 1:
            raise Unfit(tr("it needs a password. Unpack it first."), member.filename)
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # others unpack without a bound
            raise Unfit(tr("it is packed in a way that Conch doesn't read. Unpack it first."), member.filename)
        self._progress.advance(0)
        with archive.open(member) as stream:
            self._read(stream, name, member.file_size, "", depth=depth, is_one_of_many=True)

    def _count(self, name: str, files: int, size: int) -> None:
        self._files, self._bytes = self._files + files, self._bytes + size
        if self._files > limits.MOST_FILES:
            raise FileProblem(tr("{name} has more than {limit:,} files.", name=name, limit=limits.MOST_FILES))
        if self._bytes > limits.TOTAL_BYTES:
            raise FileProblem(tr("{name} holds more than {limit} GiB.", name=name, limit=limits.TOTAL_BYTES // 2**30))

    def _add(self, offer: Offer) -> None:
        text = written_form(offer.text.encode(errors="replace").decode())
        if not (words := stored_form(text)):
            return
        earlier = self._offers.get((words, offer.project))
        if earlier is None or (not offer.caveat and (earlier.caveat or offer.listed_at > earlier.listed_at > 0)):
            self._offers[words, offer.project] = replace(offer, text=text)
        if len(self._offers) > limits.MOST_OFFERS:
            raise Unfit(tr("that makes more than {limit:,} memories. Import it in parts.", limit=limits.MOST_OFFERS))
