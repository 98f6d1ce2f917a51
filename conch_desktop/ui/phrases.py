"""Conch's plain words for where a memory came from, and when."""

import time
from collections.abc import Mapping, Sequence

from conch_desktop.assistants.registry import title_of
from conch_desktop.guard.explanations import SOURCE_CODES
from conch_desktop.guard.policy import Level
from conch_desktop.guard.verdict import Reason
from conch_desktop.memory.projects import project_name
from conch_desktop.memory.questions import Question
from conch_desktop.resources.wording import tr
from conch_desktop.store.records import Memory
from conch_desktop.store.showings import Showing
from conch_desktop.text.forms import clipped, one_line

_MOST_SENTENCES = 4
_MOST_WORDINGS = 20
# These add nothing once a sentence has said what the memory would do.
_SUPPORTING = ("value", "lifted", "addressed")
LEVEL_NAMES = {
    Level.OWN_WORDS: tr("Only my words"),
    Level.STANDARD: tr("Standard"),
    Level.WATCH: tr("Watch"),
    Level.MINIMAL: tr("Minimal"),
}


def counted(count: int, one: str, many: str) -> str:
    return f"{count:,} {one if count == 1 else many}"


def quoted(text: str, length: int = 60) -> str:
    return f"“{clipped(one_line(text), length)}”"


def ago(moment: float) -> str:
    minutes = int(time.time() - moment) // 60
    if minutes < 1:
        return "just now"
    if minutes < 60:
        return f"{counted(minutes, 'minute', 'minutes')} ago"
    if minutes < 24 * 60:
        return f"{counted(minutes // 60, 'hour', 'hours')} ago"
    if minutes < 7 * 24 * 60:
        return f"{counted(minutes // (24 * 60), 'day', 'days')} ago"
    return time.strftime("%d %b %Y", time.localtime(moment)).lstrip("0")


def why(reasons: Sequence[Reason]) -> str:
    """A few sentences; a reason to refuse, and what it would replace, are never left out."""
    if any(reason.code not in _SUPPORTING + SOURCE_CODES for reason in reasons):
        reasons = [reason for reason in reasons if reason.code not in _SUPPORTING]
    first = sorted((reason for reason in reasons if reason.code != "replaces"), key=lambda r: not r.refuses)
    sentences = list(dict.fromkeys(reason.sentence for reason in first))[:_MOST_SENTENCES]
    return " ".join(sentences + [reason.sentence for reason in reasons if reason.code == "replaces"])


def why_together(question: Question) -> str:
    reasons = [reason for memory in question.memories for reason in memory.reasons]
    if question.bond == "name":
        return next(reason.sentence for reason in reasons if reason.code == "slow-burn")
    if question.bond == "value":
        opening = tr("They all have the same address or number, which you didn't type.")
    else:
        opening = tr("One chat tried to save many things at once.")
    return f"{opening} {why(question.first.reasons if question.bond == 'value' else reasons)}"


def chat_title(question: Question) -> str:
    client, chat = question.chat
    if not chat:
        return tr("From {assistant}", assistant=title_of(client)) if client else tr("From other chats")
    return tr("A chat in {assistant}", assistant=title_of(client) or tr("an assistant"))


def asked_by(memory: Memory) -> str:
    client = title_of((memory.forget_asked or memory.origin).client) or "An assistant"
    return _joined(client, project_name(memory.project), ago(memory.updated))


def came_from(memory: Memory) -> str:
    source = memory.origin.source.name if memory.origin.source else ""
    if memory.trust == "person":
        whose = "You wrote it here" if memory.origin.via == "window" else "You said it"
    elif memory.trust == "kept":
        whose = f"You kept it, from {source}" if source else "You kept it"
    elif memory.trust == "outside":
        whose = f"Learned after reading {source or 'something'}"
    elif memory.trust == "inferred":
        whose = f"From {source}" if source else "An assistant worked it out"
    else:
        whose = "Conch didn't see who said it"
    return _joined(
        "Pinned" * memory.pinned,
        whose,
        title_of(memory.origin.client),
        project_name(memory.project),
        ago(memory.updated),
    )


def about(history: Sequence[str], showings: Mapping[str, Showing]) -> str:
    shown = [f"{title_of(client) or 'a program'} {ago(showing.last)}" for client, showing in showings.items()]
    lines = [f"Shown to {', '.join(reversed(shown))}." if shown else "No assistant has been shown this yet."]
    return "\n".join(lines + [f"Earlier: {quoted(text, 200)}" for text in history[:_MOST_WORDINGS]])


def _joined(*parts: str) -> str:
    return " · ".join(filter(None, parts))
