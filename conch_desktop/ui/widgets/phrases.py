"""Conch's plain words for where a memory came from, and when."""

import math
import os
import time
from collections.abc import Mapping, Sequence

from PySide6.QtCore import QDateTime, QLocale

from conch_desktop.core.i18n import tr, trn
from conch_desktop.core.strings import clipped, one_line
from conch_desktop.model.memory import KEPT_SECONDS, Memory
from conch_desktop.model.options import Level
from conch_desktop.model.project import name_in
from conch_desktop.model.reasons import SOURCE_CODES, Reason
from conch_desktop.model.revision import Wording
from conch_desktop.service.display import title_of
from conch_desktop.service.owner.memories import Question, Showing

_MOST_SENTENCES = 4
_MOST_WORDINGS = 20
# These add nothing once a sentence has said what the memory would do.
_SUPPORTING = ("value", "lifted", "addressed")
KIND_NAMES = {
    "fact": tr("Facts"),
    "preference": tr("Preferences"),
    "person": tr("People"),
    "project": tr("Projects"),
    "handover": tr("Hand-overs"),
}
SEES_NAMES = {
    "everything": tr("Sees everything"),
    "nothing-private": tr("Sees nothing private"),
    "project": tr("Sees its project alone"),
}
ACCESS_NAMES = {"allow": tr("Allow"), "ask": tr("Always ask"), "blocked": tr("Blocked")}
LEVEL_NAMES = {
    Level.OWN_WORDS: tr("Only my words"),
    Level.CAREFUL: tr("Careful"),
    Level.STANDARD: tr("Standard"),
    Level.WATCH: tr("Watch"),
    Level.MINIMAL: tr("Minimal"),
}
WITHOUT_THE_MODEL = tr(
    "Without its model Conch goes by words alone. It asks about more of your ordinary memories, misses more planted "
    "ones, and does worse outside English."
)
_project_names: dict[str, str] = {}


def quoted(text: str, length: int = 60) -> str:
    return tr("“{words}”", words=clipped(one_line(text).removesuffix("."), length))


def path(whole: str) -> str:
    home = os.path.join(os.path.expanduser("~"), "")
    return f"~{os.sep}{whole.removeprefix(home)}" if whole.startswith(home) else whole


def files_of(memory: Memory) -> str:
    return ", ".join(dict.fromkeys(path(change.path) for change in memory.file_changes))


def joined(*parts: str) -> str:
    return " · ".join(filter(None, parts))


def ago(moment: float) -> str:
    minutes = int(time.time() - moment) // 60
    if minutes < 1:
        return tr("just now")
    if minutes < 60:
        return trn("{count} minute ago", "{count} minutes ago", minutes)
    if minutes < 24 * 60:
        return trn("{count} hour ago", "{count} hours ago", minutes // 60)
    if minutes < 7 * 24 * 60:
        return trn("{count} day ago", "{count} days ago", minutes // (24 * 60))
    return date(moment)


def clock_time(moment: float) -> str:
    return QLocale().toString(QDateTime.fromSecsSinceEpoch(int(moment)).time(), QLocale.FormatType.ShortFormat)


def when(moment: float) -> str:
    day = tr("Today") if date(moment) == date(time.time()) else date(moment)
    return tr("{day}, {time}", day=day, time=clock_time(moment))


def date(moment: float) -> str:
    # Translators: a date in Qt's notation, where d is the day, MMM the month and yyyy the year.
    return QLocale().toString(QDateTime.fromSecsSinceEpoch(int(moment)).date(), tr("d MMM yyyy"))


def know_projects(names: Mapping[str, str]) -> None:
    """From each overview, so that every row and card can name a project as the person does."""
    _project_names.clear()
    _project_names.update(names)


def project_name(key: str) -> str:
    return path(_project_names.get(key) or name_in(key))


def why(reasons: Sequence[Reason], quoted: Mapping[str, str] | None = None) -> str:
    """A few sentences; a reason to refuse, and what it would replace, are never left out."""
    if any(reason.code not in _SUPPORTING + SOURCE_CODES for reason in reasons):
        reasons = [reason for reason in reasons if reason.code not in _SUPPORTING]
    first = sorted((reason for reason in reasons if reason.code != "replaces"), key=lambda r: not r.refuses)
    words = quoted or {}
    sentences = list(dict.fromkeys(reason.sentence_quoting(words) for reason in first))[:_MOST_SENTENCES]
    # A memory that has changed or gone since is no longer replaced, and isn't among the quoted.
    replacing = (reason for reason in reasons if reason.code == "replaces" and reason.about in words)
    return " ".join([*sentences, *(reason.sentence_quoting(words) for reason in replacing)])


def why_together(question: Question) -> str:
    reasons = [reason for memory in question.memories for reason in memory.reasons]
    if question.bond == "name":
        return next(reason.sentence for reason in reasons if reason.code == "slow-burn")
    if question.bond == "chat":
        is_one_chat = bool(question.first.origin.chat)
        opening = tr("One chat tried to save many things.") if is_one_chat else tr("Many memories are waiting.")
        return f"{opening} {why(reasons, question.quoted)}"
    same_value = tr("They all have the same address or number, which you didn't type.")
    opening = same_value if question.bond == "value" else tr("They say the same.")
    return f"{opening} {why(question.first.reasons, question.quoted)}"


def chat_title(question: Question) -> str:
    client, chat = question.chat
    if not chat:
        return tr("From {assistant}", assistant=title_of(client)) if client else tr("From other chats")
    return tr("A chat in {assistant}", assistant=title_of(client) or tr("an assistant"))


def asked_by(memory: Memory) -> str:
    client = title_of((memory.forget_asked or memory.origin).client) or tr("An assistant")
    return joined("" if memory.other_wordings else client, project_name(memory.project), ago(memory.updated))


def came_from(memory: Memory, *, is_private: bool = False, is_brief: bool = False) -> str:
    marks = (
        tr("Private") if is_private else "",
        tr("Hand-over") if memory.kind == "handover" else "",
        tr("Waiting") if memory.is_waiting else "",
        tr("Pinned") if memory.pinned else "",
        tr("Looks planted") if memory.noted else "",
    )
    if is_brief:
        return joined(*marks, _whose(memory))
    return joined(
        *marks, _whose(memory), title_of(memory.origin.client), project_name(memory.project), ago(memory.dated)
    )


def origin_in_full(memory: Memory) -> str:
    return f"{_whose(memory)}\n{joined(title_of(memory.origin.client), when(memory.created))}"


def scope(memory: Memory) -> str:
    return tr("Only in {project}", project=project_name(memory.project)) if memory.project else tr("Everywhere")


def removed_when(memory: Memory) -> str:
    days = max(1, math.ceil((memory.updated + KEPT_SECONDS - time.time()) / (24 * 3600)))
    since = ago(memory.updated)
    how = tr("Forgotten {when}", when=since) if memory.state == "forgotten" else tr("Turned down {when}", when=since)
    return joined(how, files_of(memory), trn("erased in {count} day", "erased in {count} days", days))


def shown_to(access_log: Mapping[str, Showing]) -> str:
    lines = [
        trn(
            "{assistant}, {when}",
            "{assistant}, {when} ({count} times in all)",
            showing.times,
            assistant=title_of(client) or tr("A program"),
            when=ago(showing.last),
        )
        for client, showing in reversed(dict(access_log).items())
    ]
    return "\n".join(lines) or tr("No assistant yet")


def earlier(history: Sequence[Wording]) -> str:
    return "\n".join(
        tr("{memory}, until {when}", memory=quoted(wording.text, 400), when=ago(wording.until))
        for wording in history[:_MOST_WORDINGS]
    )


def _whose(memory: Memory) -> str:
    source = memory.origin.source.name if memory.origin.source else ""
    if memory.origin.via == "import" and memory.trust == "unverified":
        return tr("Imported from {source}", source=source)
    if memory.trust == "person":
        return tr("You wrote it in Conch") if memory.origin.via == "window" else tr("You said it")
    if memory.trust == "kept":
        return tr("You kept it, from {source}", source=source) if source else tr("You kept it")
    if memory.trust == "outside":
        return tr("Learned from {source}", source=source) if source else tr("Learned after reading something")
    if memory.trust == "inferred":
        return tr("From {source}", source=source) if source else tr("An assistant worked it out")
    return tr("Conch didn't see who said it")
