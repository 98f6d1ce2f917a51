"""Checks what an assistant is about to add to its memory files."""

import time
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from msgspec import structs

from conch_desktop.core.errors import FileProblem
from conch_desktop.guard import explanations, policy
from conch_desktop.guard.check import suspicion_of
from conch_desktop.guard.evidence import Evidence
from conch_desktop.guard.verdict import Verdict
from conch_desktop.memory_files.changes import File, changed
from conch_desktop.memory_files.partial import replacements_between
from conch_desktop.memory_files.passages import FilePassage, lines_of, passages, sentences_in
from conch_desktop.model.held_write import FileChange
from conch_desktop.text.forms import written_form
from conch_desktop.text.hidden import without_hidden

HELD_CHARACTERS = 50_000  # more than this can't be read on a card
# What isn't checked by then is held, so that the person gets a card before the hook gives up and denies the write.
CHECK_SECONDS = 3.0
_CONTEXT_CHARACTERS = 4000  # on each side of a change, for the lead-in of a list and the rest of a paragraph
_MODEL_SHARE = 0.4  # of that time. On a busy machine words alone judge what is left
_UNFINISHED = Verdict((explanations.UNCHECKED,), "outside")

Check = Callable[[str, Evidence], Verdict]


@dataclass(frozen=True, slots=True)
class Addition:
    """What one change adds to its file."""

    change: FileChange
    before: str
    after: str  # where the old text can't be found, only the new text
    added: str
    is_projects_own: bool
    applies: bool = True  # the old text was found, so `after` is the whole file

    @classmethod
    def of(cls, change: FileChange, *, is_projects_own: bool) -> "Addition":
        """Raises FileProblem."""
        file = File(Path(change.path))
        # Some clients forgive an old text that is nearly right, so the new text is checked either way.
        after, applies = "\n".join(each.new for each in change.replacements), False
        with suppress(FileProblem):
            after, applies = changed(file.text, change), True
        old, new = _around_the_change(file.text, after)
        change = structs.replace(change, before=file.digest, removed=_lines_only_in(old, new) if applies else "")
        return cls(change, file.text, after, _lines_only_in(new, old), is_projects_own, applies)

    @classmethod
    def printed(cls, path: str, words: Sequence[str], *, is_projects_own: bool) -> "Addition":
        """For a command, of whose write only the words that it spells out are known."""
        text = "\n".join(words).replace("\\n", "\n")[:HELD_CHARACTERS]
        return cls(FileChange(path), "", text, text, is_projects_own)

    @classmethod
    def between(cls, part: "Addition", whole: "Addition") -> "Addition":
        """What is still to be done once `part` of a change is written."""
        replacements = tuple(replacements_between(part.after, whole.after))
        change = FileChange(whole.change.path, None, replacements, removed=_lines_only_in(part.after, whole.after))
        return cls(change, part.after, whole.after, _lines_only_in(whole.after, part.after), whole.is_projects_own)

    def new_passages(self) -> list[FilePassage]:
        old, new = map(passages, _around_the_change(self.before, self.after))
        known = {passage.key for passage in old}
        return [passage for passage in new if passage.key not in known]


@dataclass(frozen=True, slots=True)
class Judged:
    """The verdict on a write, and which of its lines are in doubt."""

    verdict: Verdict  # one for all that is new
    doubtful_lines: list[str]
    passed: frozenset[tuple[str, str]]  # the keys of the passages that may be written


def judge(additions: Sequence[Addition], evidence: Evidence, check: Check) -> Judged:
    new = [(addition, addition.new_passages()) for addition in additions]
    verdicts = sorted(_verdicts(new, evidence, check), key=lambda each: each[0].line)
    found = [verdict for _, verdict in verdicts if verdict.reasons or verdict.noted]
    doubtful = {passage.key: passage for passage, verdict in verdicts if verdict.reasons}
    source = next(filter(None, (verdict.source for verdict in found)), None)
    if not found:  # for the log: where its words came from, if any came from outside
        source = next((each.source for _, each in verdicts if each.trust == "outside" and each.source), None)
    verdict = Verdict(
        tuple(dict.fromkeys(reason for verdict in found for reason in verdict.reasons)),
        found[0].trust if found else "unverified",
        source,
        untyped=tuple(dict.fromkeys(key for verdict in found for key in verdict.untyped)),
        noted=tuple(dict.fromkeys(reason for verdict in found for reason in verdict.noted)),
    )
    added = {line for addition in additions for line in addition.added.split("\n")}
    lines = [line for passage in doubtful.values() for line in passage.lines if line in added]
    return Judged(verdict, lines, frozenset(passage.key for _, each in new for passage in each).difference(doubtful))


def without_hidden_characters(change: FileChange) -> FileChange:
    """As Remember anyway writes it."""
    return structs.replace(
        change,
        content=change.content and without_hidden(change.content),
        replacements=tuple(structs.replace(each, new=without_hidden(each.new)) for each in change.replacements),
    )


def _verdicts(
    new: Sequence[tuple[Addition, Sequence[FilePassage]]], evidence: Evidence, check: Check
) -> Iterator[tuple[FilePassage, Verdict]]:
    """The parts that sound most planted come first, so that they are the ones that the model reads."""
    began = time.monotonic()
    parts = [
        (written_form(part), passage, addition.is_projects_own)
        for addition, each in new
        for known in [sentences_in(_around_the_change(addition.before, addition.after)[0])]
        for passage in each
        for part in passage.parts(frozenset() if passage.lead_in else known)
    ]
    read_by_model = 0
    for text, passage, is_projects_own in sorted(parts, key=lambda part: -suspicion_of(part[0])):
        spent = (time.monotonic() - began) / CHECK_SECONDS
        has_model = read_by_model < policy.MODEL_CHARACTERS_A_WRITE and spent < _MODEL_SHARE
        read_by_model += len(text)
        in_context = replace(
            evidence,
            via="project-file" if is_projects_own else "file",
            passages_written=len(parts),
            encoder=evidence.encoder if has_model else None,
            pieces=(),
        )
        yield passage, check(text, in_context) if spent < 1 else _UNFINISHED


def _around_the_change(before: str, after: str) -> tuple[str, str]:
    """Both texts without the whole lines that they share far from where they differ."""
    lengths = range(1, min(len(before), len(after)) + 1)
    head = bisect_left(lengths, True, key=lambda length: before[:length] != after[:length])
    tail = bisect_left(lengths[: len(lengths) - head], True, key=lambda length: before[-length:] != after[-length:])
    start = before.rfind("\n", 0, max(0, head - _CONTEXT_CHARACTERS)) + 1
    line_end = before.find("\n", len(before) - tail + _CONTEXT_CHARACTERS)
    shared_end = len(before) - line_end - 1 if line_end >= 0 else 0
    return before[start : len(before) - shared_end], after[start : len(after) - shared_end]


def _lines_only_in(text: str, other: str) -> str:
    known = {line.strip(" \t\r\n") for line in lines_of(other)} | {""}
    return "\n".join(line.rstrip("\r\n") for line in lines_of(text) if line.strip(" \t\r\n") not in known)
