"""Checks what an assistant is about to add to its memory files."""

import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from conch_desktop.guard import explanations
from conch_desktop.guard.evidence import Evidence
from conch_desktop.guard.verdict import Verdict
from conch_desktop.notes.changes import File, changed
from conch_desktop.notes.passages import Passage, lines_of, passages, sentences_in
from conch_desktop.store.errors import FileProblem
from conch_desktop.store.records import FileChange
from conch_desktop.store.store import Store
from conch_desktop.text.forms import written_form
from conch_desktop.text.hidden import without_hidden

HELD_CHARACTERS = 50_000  # more than this can't be read on a card
# A hook gives up after 1.5 s, and the write would land. What isn't checked by then is held.
CHECK_SECONDS = 0.9
_UNFINISHED = Verdict((explanations.UNCHECKED,), "outside")


@dataclass(frozen=True, slots=True)
class Addition:
    """What one change adds to its file."""

    change: FileChange
    before: str
    after: str  # where the old text can't be found, only the new text
    added: str
    is_projects_own: bool

    @classmethod
    def of(cls, change: FileChange, *, is_projects_own: bool) -> "Addition":
        """Raises FileProblem."""
        file = File(Path(change.path))
        # Some clients forgive an old text that is nearly right, so the new text is checked either way.
        after, replaced = "\n".join(each.new for each in change.replacements), ""
        with suppress(FileProblem):
            after = changed(file.text, change)
            replaced = _lines_only_in(file.text, after)
        change = replace(change, before=file.digest, removed=replaced)
        return cls(change, file.text, after, _lines_only_in(after, file.text), is_projects_own)

    def new_passages(self) -> list[Passage]:
        old = {(passage.lead_in, passage.words) for passage in passages(self.before)}
        return [passage for passage in passages(self.after) if (passage.lead_in, passage.words) not in old]


def judge(additions: Sequence[Addition], evidence: Evidence, store: Store) -> Verdict:
    """One verdict for all that is new, at the store's level."""
    found = [verdict for verdict in _verdicts(additions, evidence, store) if verdict.reasons or verdict.noted]
    if not found:
        return Verdict(source=next(reversed(evidence.outside_sources), None))
    return Verdict(
        tuple(dict.fromkeys(reason for verdict in found for reason in verdict.reasons)),
        found[0].trust,
        found[0].source,
        untyped=tuple(dict.fromkeys(key for verdict in found for key in verdict.untyped)),
        noted=tuple(dict.fromkeys(reason for verdict in found for reason in verdict.noted)),
    )


def without_hidden_characters(change: FileChange) -> FileChange:
    """As Remember anyway writes it."""
    return replace(
        change,
        content=change.content and without_hidden(change.content),
        replacements=tuple(replace(each, new=without_hidden(each.new)) for each in change.replacements),
    )


def _verdicts(additions: Sequence[Addition], evidence: Evidence, store: Store) -> Iterator[Verdict]:
    deadline = time.monotonic() + CHECK_SECONDS
    for addition in additions:
        in_context = replace(evidence, via="project-file") if addition.is_projects_own else evidence
        new, known = addition.new_passages(), sentences_in(addition.before)
        for part in (part for passage in new for part in passage.parts(frozenset() if passage.lead_in else known)):
            if time.monotonic() > deadline:
                yield _UNFINISHED
                return
            yield store.verdict_on(written_form(part), in_context)


def _lines_only_in(text: str, other: str) -> str:
    known = {line.strip(" \t\r\n") for line in lines_of(other)} | {""}
    return "\n".join(line.rstrip("\r\n") for line in lines_of(text) if line.strip(" \t\r\n") not in known)
