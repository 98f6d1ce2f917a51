"""The log as the window shows it. Each call reads a bounded part, so that assistants are served in between."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Literal

from conch_desktop.core.progress import Progress
from conch_desktop.model.memory import Memory
from conch_desktop.store.store import Store
from conch_desktop.vault.ledger.chain import MEMORIES, Entry

Topic = Literal["", "saved", "held", "answered", "forgotten", "changed", "files", "settings"]

CHART_DAYS, WEEK_DAYS = 14, 7
_READ_AT_ONCE = 500
_PAGE = 100
_TOPICS: dict[str, Topic] = {
    **dict.fromkeys(("add-own", "import", "settle", "said-again"), "saved"),
    **dict.fromkeys(("hold-again", "hold-write"), "held"),
    **dict.fromkeys(("file-written", "file-changed", "file-finding", "line-left", "line-removed"), "files"),
    **dict.fromkeys(("line-put-back", "write-refused", "own-files-denied"), "files"),
    **dict.fromkeys(("leak-hinted", "leak-seen", "leak-asked", "leak-denied"), "files"),
    **dict.fromkeys(("keep", "keep-anyway", "claim", "decline", "not-forgotten", "let-write"), "answered"),
    **dict.fromkeys(("forget", "erase", "erase-overdue", "expire", "unimport"), "forgotten"),
    **dict.fromkeys(
        (
            "history-erased",
            "quote-erased",
            "set-aside",
            "merged",
            "unmerged",
            "learned-again",
            "reseal",
            "relink",
            "project-seen",
            "sync-noted",
            "row-restored",
        ),
        "",
    ),
}
_SAYING_NO = ("decline", "not-forgotten")
_ANSWERS = (*_SAYING_NO, "keep", "keep-anyway", "claim", "let-write")
_ANSWERS_IF_NONE_OTHER = ("edit", "forget")  # Edit first, and Forget on a card
_UNDOABLE = ("add", "add-own", "replace", "edit", "keep", "keep-anyway", "decline", "forget", "ask-to-forget")


@dataclass(frozen=True, slots=True)
class LoggedEvent:
    """One entry of the log, with the present words of the memory that it concerns."""

    id: int
    entry: Entry
    words: str  # empty where there were none, or they are gone
    undoable: Memory | None


@dataclass(frozen=True, slots=True)
class Page:
    """A run of log entries, and where the next run begins."""

    events: list[LoggedEvent]
    goes_on_before: int | None


@dataclass(frozen=True, slots=True)
class Day:
    """How many memories were saved and held on one day."""

    date: date
    saved: int
    held: int


@dataclass(frozen=True, slots=True)
class Week:
    """How today and the six days before it went. Each figure counts memories."""

    saved: int = 0
    given: int = 0
    asked: int = 0
    agreed: int = 0
    refused: int = 0
    unanswered: int = 0


def topic_of(entry: Entry) -> Topic:
    """Empty for an entry that is only part of another's work."""
    action, state = entry["action"], entry.get("state")
    if action == "add":
        return "saved" if state == "usable" else "held"
    if action == "ask-to-forget":
        return "held" if state == "usable" else "forgotten"
    return _TOPICS.get(action, "changed" if entry["row"].startswith(MEMORIES) else "settings")


class Activity:
    """Reads the log for the window."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._counts: Counter[tuple[date, Topic]] = Counter()
        self._asked_about: defaultdict[date, set[str]] = defaultdict(set)  # memories' ids
        self._answers: dict[str, tuple[bool, int, str]] = {}  # by id: the action of the entry that counts most
        self._counted_to = self._counting_from = 0
        self._cursor: int | None = None

    def page(self, topic: Topic, before: int | None) -> Page:
        events = []
        entries = self._store.log.entries(_READ_AT_ONCE if topic else _PAGE, before=before)
        for entry in entries:
            if (found := topic_of(entry)) and topic in ("", found):
                events.append(self._event(entry))
            if len(events) == _PAGE:
                return Page(events, entry["seq"])
        return Page(events, entries[-1]["seq"] if entries else None)

    def days(self, today: date) -> list[Day] | None:
        """Oldest first. None while it is still counting: ask again."""
        first = today - timedelta(CHART_DAYS - 1)
        entries = self._store.log.entries(_READ_AT_ONCE, before=self._cursor)
        if self._cursor is None and entries:
            self._counting_from = entries[0]["seq"]
        for entry in entries:
            if entry["seq"] <= self._counted_to or (day := date.fromtimestamp(entry["at"])) < first:
                break
            self._counts[day, topic := topic_of(entry)] += 1
            if topic == "held":
                self._asked_about[day].add(_memory_id(entry))
            elif (action := entry["action"]) in _ANSWERS + _ANSWERS_IF_NONE_OTHER:
                answer = (action in _ANSWERS, entry["seq"], action)
                self._answers[_memory_id(entry)] = max(answer, self._answers.get(_memory_id(entry), answer))
        else:
            if entries:
                self._cursor = entries[-1]["seq"]
                return None
        self._cursor, self._counted_to = None, self._counting_from
        dates = (first + timedelta(number) for number in range(CHART_DAYS))
        return [Day(day, self._counts[day, "saved"], self._counts[day, "held"]) for day in dates]

    async def week(self, today: date) -> Week:
        """As far as `days` has counted."""
        dates, progress = [today - timedelta(number) for number in range(WEEK_DAYS)], Progress()
        asked = {memory_id for day in dates for memory_id in self._asked_about[day]}
        waiting = asked.intersection(memory.id for memory in self._store.catalog.awaiting_answer())
        said_no = Counter(self._answers[each][-1] in _SAYING_NO for each in (asked - waiting) & self._answers.keys())
        given = 0
        for _ in self._store.access_log.shown_since(datetime.combine(dates[-1], time()).timestamp()):
            given += 1
            await progress.yield_to_loop()
        saved = sum(self._counts[day, "saved"] for day in dates)
        return Week(saved, given, len(asked), said_no[False], said_no[True], len(waiting))

    def _event(self, entry: Entry) -> LoggedEvent:
        memory = self._store.catalog.get(_memory_id(entry))
        if memory is None:
            return LoggedEvent(entry["seq"], entry, "", None)
        is_latest = memory.updated == entry["at"] and (memory.is_usable or memory.is_restorable)
        can_undo = is_latest and entry["action"] in _UNDOABLE and not memory.awaits_answer
        texts = {revision.memory.text for revision in self._store.catalog.revisions(memory.id)}
        words = next((text for text in texts if self._store.log.mark_of(text) == entry.get("words")), "")
        return LoggedEvent(entry["seq"], entry, words, memory if can_undo else None)


def _memory_id(entry: Entry) -> str:
    return str(entry["row"]).removeprefix(f"{MEMORIES}/")
