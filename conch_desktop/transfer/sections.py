"""Follows the headings of a document, so that each item knows what it stands under."""

import re
from dataclasses import dataclass

from conch_desktop.transfer import subjects
from conch_desktop.transfer.dates import heading_without_date

BOLD_LEVEL, ITALIC_LEVEL = 7, 8  # labels, which are below every heading
NEGATIVE = r"(?:never|don['’]?ts?|do not|must not|avoid)"
FORBIDS = re.compile(
    rf"\W{{0,4}}(?:(?:you must |you |please )?{NEGATIVE}(?: do| ever| use)?(?: this| these| the following)?"
    rf"|(?:[\w\-]+ ){{1,3}}(?:to avoid|not to do|to never do|(?:must |should )?never do)|anti-?patterns"
    r"|(?:forbidden|prohibited|banned|not allowed)(?: \w+)?|dislikes)\W{0,4}",
    re.IGNORECASE,
)
_ORNAMENT = re.compile(r"^(?:\d{1,2}(?:\.\d{1,2})*[.)] |[^\w`\"“'(\[./@$~<]+)+")


@dataclass(frozen=True, slots=True)
class _Section:
    level: int
    subject: str
    forbidding: str
    created: float


class Sections:
    """The headings that are open at one place in a document."""

    def __init__(self) -> None:
        self._open: list[_Section] = []

    def enter(self, heading: str, level: int, *, is_subject: bool) -> None:
        self.leave(level)
        heading, created = heading_without_date(heading[: subjects.LENGTH])
        heading = _ORNAMENT.sub("", heading).rstrip(": ")
        if subjects.is_the_person(heading):
            self._open = [_Section(each.level, "", each.forbidding, each.created) for each in self._open]
        forbidding = re.sub(r"^\W+|\W+$", "", heading) if FORBIDS.fullmatch(heading) else ""
        is_subject = is_subject and not forbidding and not subjects.only_files(heading)
        self._open.append(_Section(level, heading if is_subject else "", forbidding, created))

    def leave(self, level: int) -> None:
        self._open = [section for section in self._open if section.level < level]

    @property
    def subjects(self) -> list[str]:
        return [section.subject for section in self._open if section.subject]

    @property
    def forbidding(self) -> str:
        """Under "Never", an item that stood alone would say the opposite."""
        return next((section.forbidding for section in reversed(self._open) if section.forbidding), "")

    @property
    def created(self) -> float:
        return next((section.created for section in reversed(self._open) if section.created), 0.0)
