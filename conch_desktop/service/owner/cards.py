"""A card, worded for a terminal."""

from collections.abc import Mapping

from msgspec import Struct

from conch_desktop.core.i18n import tr
from conch_desktop.model.memory import Memory
from conch_desktop.service.display import reveal, title_of


class TerminalCard(Struct, frozen=True):
    """Only `title` and the labels are sure to be Conch's own words."""

    id: str
    title: str
    words: str
    why: list[str]
    about: list[tuple[str, str]]  # more to show, each under its label
    answers: dict[str, str]  # the label of each that it takes


def card_for(memory: Memory, quoted: Mapping[str, str], projects: Mapping[str, str]) -> TerminalCard:
    reasons = (each for each in memory.reasons if each.code != "replaces" or each.about in quoted)
    why = list(dict.fromkeys(reason.sentence_quoting(quoted) for reason in reasons))
    title, answers = tr("Remember this?"), {"yes": tr("Remember"), "no": tr("Don't")}
    if memory.is_usable:
        title, answers = tr("Forget this?"), {"yes": tr("Forget"), "no": tr("Keep it")}
        why = [tr("An assistant asked to forget this, and Conch didn't see you ask for that.")]
    elif memory.is_refused:
        title, answers["yes"] = tr("I didn't remember this"), tr("Remember anyway")
    if not (memory.is_usable or memory.held_write):
        answers["edit"] = tr("Edit first")
        answers |= {} if memory.is_refused or memory.trust == "person" else {"mine": tr("This is mine")}
    source = memory.origin.source
    about = [
        *((tr("The other wording"), text) for text in memory.other_wordings),
        *((tr("To be added to"), change.path) for change in memory.file_changes),
        *((tr("These lines would go"), change.removed) for change in memory.file_changes),
        (tr("The passage"), source.passage if source and not memory.is_usable else ""),
        (tr("Assistant"), title_of((memory.forget_asked or memory.origin).client)),
        (tr("Project"), projects.get(memory.project, memory.project)),
    ]
    shown = [(label, reveal(text)[0]) for label, text in about if text]
    return TerminalCard(memory.id, title, reveal(memory.written or memory.text)[0], why, shown, answers)
