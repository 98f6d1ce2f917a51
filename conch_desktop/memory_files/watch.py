"""The record beside the memory files: who wrote each, what changed with no record, and what looks planted."""

import asyncio
import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from conch_desktop.core.errors import FileProblem
from conch_desktop.core.i18n import tr
from conch_desktop.core.listeners import Listeners
from conch_desktop.core.progress import Progress
from conch_desktop.encoder.loader import ModelLoader
from conch_desktop.gate.consent import Consent, Scope, spend_consent
from conch_desktop.gate.requests import Request
from conch_desktop.guard.scorer.encoder import Encoder
from conch_desktop.memory_files.changes import File, perform
from conch_desktop.memory_files.passages import FilePassage, lines_of, passages
from conch_desktop.memory_files.places import Places, real_path
from conch_desktop.memory_files.scan import Finding, reasons_against
from conch_desktop.memory_files.writes import Addition
from conch_desktop.model.events import FilesChanged
from conch_desktop.model.memory import Memory, Origin
from conch_desktop.model.reasons import Reason
from conch_desktop.store.store import Store

_MOST_PROJECTS = 200
_MOST_EXPECTED = 100
_EXPECTED_SECONDS = 600  # the client may be asking the person whether to run the call


@dataclass(frozen=True, slots=True)
class FileRecord:
    """What Conch keeps about one memory file."""

    path: str
    digest: str = ""
    writer: str = ""  # an assistant, or empty for the person in Conch's window
    written_at: float = 0.0
    changed_at: float = 0.0  # when a change with no record was noticed
    accepted: tuple[str, ...] = ()  # keyed hashes of passages that passed with evidence, or that the person left in
    reported: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class FileState:
    """What Conch knows of one memory file now."""

    record: FileRecord
    findings: tuple[Finding, ...] = ()
    problem: str = ""


@dataclass(frozen=True, slots=True)
class Removal:
    """A finding that was taken out of its file, with what it takes to put it back."""

    finding: Finding
    before: bytes | None
    digest_after: str


@dataclass(frozen=True, slots=True)
class _Expected:
    origin: Origin
    at: float
    text: str = ""
    passed: Sequence[FilePassage] = ()
    noted: Sequence[Reason] = ()


@dataclass(slots=True)
class _Looked:
    stamp: tuple[int, ...] = ()
    reasons: dict[str, tuple[Reason, ...]] = field(default_factory=dict)  # by a passage's mark
    findings: tuple[Finding, ...] = ()
    problem: str = ""


def line_scope(action: Literal["leave", "remove", "put back"], finding: Finding) -> Scope:
    return Scope(f"{action} a line", finding.path, finding.text)


class Watch:
    """Keeps a record of each memory file, and scans those that have changed."""

    def __init__(
        self,
        store: Store,
        places: Callable[[], Places],
        clock: Callable[[], float],
        judge: ModelLoader | None = None,
    ) -> None:
        self._judge = judge or ModelLoader()
        self._store, self._clock = store, clock
        self.changes = Listeners[FilesChanged]()
        self.places = places
        self._records = {row["path"]: FileRecord(**row) for row in store.memory_files.load_all()}
        self._looked: dict[str, _Looked] = {}
        self._expected: dict[str, _Expected] = {}
        self._projects: dict[str, None] = {}
        self._looking = asyncio.Lock()
        self._encoder: Encoder | None = None
        self._unlisted = ""  # why the last look may have missed some files

    @property
    def states(self) -> list[FileState]:
        """Those that need the person come first."""
        states = [
            FileState(self._records.get(path, FileRecord(path)), self._unanswered(path), looked.problem)
            for path, looked in self._looked.items()
        ]
        states += [FileState(FileRecord(""), problem=self._unlisted)] if self._unlisted else []
        return sorted(states, key=lambda state: (not state.findings, not state.problem, state.record.path))

    @property
    def finding_count(self) -> int:
        return sum(len(self._unanswered(path)) for path, looked in self._looked.items() if looked.findings)

    def note_project(self, root: str) -> None:
        _put_last(self._projects, root, None, _MOST_PROJECTS)

    def expect(self, path: str, origin: Origin, addition: Addition | None = None, noted: Sequence[Reason] = ()) -> None:
        """Before a write that may go ahead. Without `addition` it is a command's, whose words aren't known."""
        with suppress(FileProblem):
            self._note(File(Path(path)))
        expected = _Expected(origin, self._clock(), noted=noted)
        if addition:
            expected = replace(expected, text=addition.added, passed=() if noted else addition.new_passages())
        _put_last(self._expected, path, expected, _MOST_EXPECTED)

    def settle(self, chat: str) -> None:
        """After a chat's tool call: records the writes that have landed."""
        for path in [path for path, expected in self._expected.items() if expected.origin.chat == chat]:
            with suppress(FileProblem):
                self._note(File(Path(path)))

    def perform(self, request: Request, consent: Consent) -> Memory:
        """The person's Remember on a held write. Raises FileProblem."""

        held = self._store.catalog.get(request.memory.id) or request.memory

        def write() -> None:
            for change in held.file_changes:
                self.expect(change.path, held.origin, Addition.of(change, is_projects_own=False))
            try:
                perform(held.file_changes, held.text)
            except FileProblem:
                self._expected = {p: e for p, e in self._expected.items() if e.origin is not held.origin}
                raise

        (written,) = self._store.answer(replace(request, write_files=write), consent)
        self.settle(held.origin.chat)
        return written

    async def look(self, progress: Progress, projects: Iterable[str] = ()) -> list[FileState]:
        """Reads each file that changed since the last look, and checks its new passages."""
        async with self._looking:
            if (encoder := await self._judge.loaded()) is not self._encoder:  # another judge may find other lines
                self._encoder = encoder
                self._looked = {path: _Looked(findings=looked.findings) for path, looked in self._looked.items()}
            paths = dict.fromkeys(self._records)
            self._unlisted = ""
            try:
                known = [self._store.projects.get(key).folder for key in self._store.catalog.projects()]
                for found in self.places().files([*self._projects, *known, *projects]):
                    paths[str(real_path(found))] = None
                    await progress.yield_to_loop()
            except OSError as error:
                self._unlisted = tr("Some memory files aren't watched: {cause}.", cause=error.strerror)
            progress.total = len(paths)
            for path in paths:
                await self._look_at(path, progress)
                await progress.yield_to_loop(1)
        return self.states

    def leave_in(self, finding: Finding, consent: Consent) -> None:
        spend_consent(consent, line_scope("leave", finding))
        record = self._records[finding.path]
        self._store.log.note("line-left", path=finding.path)
        self._save(replace(record, accepted=(*record.accepted, self._mark(finding.passage))))

    def remove(self, finding: Finding, consent: Consent) -> Removal:
        """Raises FileProblem."""
        spend_consent(consent, line_scope("remove", finding))
        file = File(Path(finding.path))
        self._note(file)
        same = [passage for passage in passages(file.text) if passage.lines == finding.passage.lines]
        if not same:
            raise FileProblem(tr("That line is no longer in {path}.", path=finding.path))
        start = min(same, key=lambda passage: abs(passage.line - finding.passage.line)).line - 1
        lines = lines_of(file.text)
        del lines[start : start + len(finding.passage.lines)]
        return Removal(finding, file.data, self._rewrite(file, file.encoded("".join(lines)), "line-removed"))

    def put_back(self, removal: Removal, consent: Consent) -> None:
        """Raises FileProblem."""
        spend_consent(consent, line_scope("put back", removal.finding))
        file = File(Path(removal.finding.path))
        if file.digest != removal.digest_after:
            raise FileProblem(tr("{path} has changed since, so nothing was written.", path=file.path))
        self._rewrite(file, removal.before, "line-put-back")

    def _rewrite(self, file: File, data: bytes | None, action: str) -> str:
        file.write(data)
        path, digest = str(file.path), File(file.path).digest
        self._store.log.note(action, path=path, file=digest)
        self._save(replace(self._records[path], digest=digest, writer="", written_at=self._clock(), changed_at=0.0))
        return digest

    async def _look_at(self, path: str, progress: Progress) -> None:
        stamp, before = _stamp(path), self._looked.get(path, _Looked())
        if not stamp:
            self._looked.pop(path, None)
            if self._records.pop(path, None):
                self._store.memory_files.save_many({path: None})
                self.changes.tell(FilesChanged())
            return
        if stamp == before.stamp:
            return
        try:
            file = File(Path(path))
        except FileProblem as problem:
            self._looked[path] = _Looked(stamp, problem=str(problem))
            return
        self._note(file)
        looked, findings = _Looked(stamp), []
        for passage in passages(file.text):
            mark = self._mark(passage)
            looked.reasons[mark] = (
                before.reasons[mark] if mark in before.reasons else reasons_against(passage, self._encoder)
            )
            findings += [Finding(path, passage, looked.reasons[mark])] if looked.reasons[mark] else []
            await progress.yield_to_loop()
        looked.findings, self._looked[path] = tuple(findings), looked
        record = self._records[path]
        if record.digest == file.digest and not looked.reasons.keys() >= set(record.accepted):
            self._save(record := replace(record, accepted=tuple(looked.reasons.keys() & record.accepted)))
        marks = tuple(self._mark(finding.passage) for finding in self._unanswered(path))
        if is_news := not set(marks).issubset(record.reported):
            self._store.log.note("file-finding", path=path)
            self._save(replace(record, reported=marks))
        self.changes.tell(FilesChanged(is_news))

    def _note(self, file: File) -> None:
        """Brings the file's record up to date."""
        path, now = str(file.path), self._clock()
        known = self._records.get(path)
        if known and known.digest == file.digest:
            return
        record = replace(known or FileRecord(path), digest=file.digest)
        expected = self._expected.pop(path, None)
        accepted = set(record.accepted)
        if expected and now - expected.at < _EXPECTED_SECONDS:
            origin = expected.origin
            accepted.update(map(self._mark, expected.passed))
            record = replace(record, writer=origin.client, written_at=now, changed_at=0.0)
            self._store.log.note(
                "file-written",
                path=path,
                client=origin.client,
                chat=origin.chat,
                source=origin.source.name if origin.source else "",
                words=self._store.log.mark_of(expected.text),
                file=file.digest,
                reasons=sorted({reason.code for reason in expected.noted}),
            )
        elif known:
            record = replace(record, changed_at=now)
            self._store.log.note("file-changed", path=path, file=file.digest)
        self._save(replace(record, accepted=tuple(accepted)))

    def _save(self, record: FileRecord) -> None:
        self._records[record.path] = record
        self._store.memory_files.save(record.path, asdict(record))
        self.changes.tell(FilesChanged())

    def _unanswered(self, path: str) -> tuple[Finding, ...]:
        accepted = self._records.get(path, FileRecord(path)).accepted
        return tuple(finding for finding in self._looked[path].findings if self._mark(finding.passage) not in accepted)

    def _mark(self, passage: FilePassage) -> str:
        return self._store.log.mark_of(f"{passage.lead_in}\n{passage.words}")


def _stamp(path: str) -> tuple[int, ...]:
    """Empty for a file that is gone."""
    try:
        found = os.stat(path)
    except (FileNotFoundError, NotADirectoryError):
        return ()
    except OSError as error:
        return (error.errno or 0,)
    return found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns


def _put_last(ordered: dict[str, Any], key: str, value: object, most: int) -> None:
    ordered.pop(key, None)
    ordered[key] = value
    if len(ordered) > most:
        del ordered[next(iter(ordered))]
