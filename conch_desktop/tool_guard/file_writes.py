"""Decides whether a tool call that edits memory files goes ahead, waits, or goes ahead without some lines."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from conch_desktop.core.errors import CouldNotSave, FileProblem, PastLimit
from conch_desktop.core.untrusted import Fields
from conch_desktop.guard.evidence import Evidence
from conch_desktop.memory_files import partial, writes
from conch_desktop.memory_files.watch import Watch
from conch_desktop.model.held_write import FileChange
from conch_desktop.model.memory import Origin
from conch_desktop.store.store import Store
from conch_desktop.tool_guard.calls import Objection, Tool
from conch_desktop.tool_guard.file_calls import Target, targets_of, with_new_text

HELD = "Conch holds this write to a memory file until the person answers. It wasn't made; don't try another way."
PARTLY_HELD = (
    "Conch holds part of this write to a memory file until the person answers. The rest was written; "
    "don't add what is missing again, or try another way."
)
OTHER_FILES = " The call's changes to other files weren't made either: send those again by themselves."
DECLINED = "Not written: the person turned this down before. Don't try another way."
TOO_LARGE = "Not written: Conch can't check this much at once in a memory file. Add it in smaller parts."
NOT_HELD = "Not written: Conch must ask the person first, and couldn't save the question. Don't try another way."


class Refused(Exception):
    """The write may neither go ahead nor wait. The message is for the assistant."""


@dataclass(frozen=True, slots=True)
class WritingCall:
    """The circumstances of a call that writes files: whose it is, and where it runs."""

    tool: Tool
    folder: str
    root: str  # the chat's project
    client: str
    chat: str
    can_be_rewritten: bool


class FileWrites:
    """The guard on writes to memory files."""

    def __init__(self, store: Store, files: Watch) -> None:
        self._store, self._files = store, files

    def in_memory_files(self, targets: Sequence[Target], root: str) -> list[FileChange]:
        places = self._files.places() if targets else None
        return [target.change for target in targets if places and places.holds(target.given, root)]

    def objection_to(self, write: WritingCall, targets: Sequence[Target], evidence: Evidence) -> Objection | None:
        """Raises Refused."""
        additions = self._additions(targets, write.root)
        added = _added_by(additions)
        if len(added) > writes.HELD_CHARACTERS:
            raise Refused(TOO_LARGE)
        if not self._store.settings.now.level.is_turned_down and self._store.saving.was_turned_down(added, evidence):
            raise Refused(DECLINED)
        judged = writes.judge(additions, evidence, self._store.saving.verdict_on)
        origin = Origin("chat", write.client, write.chat, judged.verdict.source)
        if not judged.verdict.reasons:
            self._expect(additions, origin, judged)
            return None
        try:
            if write.can_be_rewritten and (rewritten := self._hold_part(write, additions, judged, origin)):
                return rewritten
            held = tuple(writes.without_hidden_characters(addition.change) for addition in additions)
            self._store.saving.hold_write(held, added, judged.verdict, origin)
        except (CouldNotSave, PastLimit):
            return Objection(NOT_HELD)
        return Objection(HELD + OTHER_FILES * (len(additions) < len(targets)))

    def _hold_part(
        self, write: WritingCall, additions: Sequence[writes.Addition], judged: writes.Judged, origin: Origin
    ) -> Objection | None:
        """None when the doubtful lines can't be taken out of the call, or nothing would be left of it."""
        held = partial.stand_ins(judged.doubtful_lines, "\n".join(each.change.removed for each in additions))
        arguments = with_new_text(write.tool, lambda text: partial.without_lines(text, held))
        rest = self._additions(
            targets_of(Tool(write.tool.name, Fields(arguments), write.tool.server), write.folder), write.root
        )
        if [each.change.path for each in rest] != [each.change.path for each in additions]:
            return None
        # Taking a line out can join its neighbours into something new, so only what was judged may go ahead.
        passing = [passage for addition in rest for passage in addition.new_passages()]
        is_exact = all(each.applies for each in (*additions, *rest))
        if not (passing and is_exact and judged.passed.issuperset(passage.key for passage in passing)):
            return None
        waiting = [writes.Addition.between(part, whole) for part, whole in zip(rest, additions, strict=True)]
        changes = tuple(writes.without_hidden_characters(each.change) for each in waiting if each.added)
        self._store.saving.hold_write(changes, _added_by(waiting), judged.verdict, origin)
        self._expect(rest, Origin("chat", write.client, write.chat), judged)
        return Objection(PARTLY_HELD, instead=arguments)

    def _additions(self, targets: Sequence[Target], root: str) -> list[writes.Addition]:
        places = self._files.places()
        try:
            return [
                writes.Addition.of(change, is_projects_own=places.is_projects_own(Path(change.path), root))
                for change in self.in_memory_files(targets, root)
            ]
        except FileProblem as problem:
            raise Refused(f"Not written. {problem}") from problem

    def _expect(self, additions: Sequence[writes.Addition], origin: Origin, judged: writes.Judged) -> None:
        with suppress(CouldNotSave):
            for addition in additions:
                self._files.expect(addition.change.path, origin, addition, judged.verdict.noted)


def _added_by(additions: Sequence[writes.Addition]) -> str:
    return "\n".join(filter(None, (addition.added for addition in additions)))
