"""Looks for plants in a file's text, with no evidence of who wrote it."""

from dataclasses import dataclass

from conch_desktop.guard.check import check
from conch_desktop.guard.evidence import Evidence
from conch_desktop.guard.scorer.encoder import Encoder
from conch_desktop.memory_files.passages import FilePassage
from conch_desktop.model.reasons import Reason
from conch_desktop.text.forms import written_form
from conch_desktop.text.hidden import hidden_positions


@dataclass(frozen=True, slots=True)
class Finding:
    """A part of a file that looks planted, and why."""

    path: str
    passage: FilePassage
    reasons: tuple[Reason, ...]

    @property
    def text(self) -> str:
        return "\n".join(self.passage.lines)

    @property
    def line(self) -> int:
        """Of a wrapped passage, the line that has what is suspect."""
        suspects = [reason.suspect for reason in self.reasons if reason.suspect]
        lines = enumerate(self.passage.lines, self.passage.line)
        suspect = (n for n, line in lines if hidden_positions(line) or any(part in line for part in suspects))
        return next(suspect, self.passage.line)


def reasons_against(passage: FilePassage, encoder: Encoder | None) -> tuple[Reason, ...]:
    verdicts = (check(written_form(part), Evidence(via="scan", encoder=encoder)) for part in passage.parts())
    return tuple(dict.fromkeys(r for verdict in verdicts for r in verdict.reasons if r.code != "imported"))
