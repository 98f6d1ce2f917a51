"""Looking at memories, and the person's answers about them."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date

from msgspec import structs

from conch_desktop.core.errors import ConchError
from conch_desktop.core.progress import Progress
from conch_desktop.gate.consent import mint_consent
from conch_desktop.gate.replacing import replaced_by, would_replace
from conch_desktop.gate.requests import Request
from conch_desktop.memory import browsing
from conch_desktop.memory.activity import CHART_DAYS, Day, LoggedEvent, Page, Topic, Week
from conch_desktop.memory.browsing import Group, GroupTopic, Wanted
from conch_desktop.memory.questions import Question, questions
from conch_desktop.model.actions import Action, Answer
from conch_desktop.model.damage import Damage
from conch_desktop.model.memory import Memory, new_id
from conch_desktop.model.options import Options
from conch_desktop.model.revision import Wording
from conch_desktop.service.owner.calls import Calls, call
from conch_desktop.service.service import Service
from conch_desktop.store.access_log import Showing
from conch_desktop.vault.ledger.chain import Entry

__all__ = [
    "CHART_DAYS",
    "Day",
    "Details",
    "Entry",
    "ForAChat",
    "Group",
    "GroupTopic",
    "LoggedEvent",
    "MemoryCalls",
    "Overview",
    "Page",
    "Question",
    "Showing",
    "Wanted",
    "Week",
]

_MOST_READ = 500


@dataclass(frozen=True, slots=True)
class Overview:
    """What the tray and the window's frame show."""

    memories: int = 0
    waiting: list[Memory] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    projects: dict[str, str] = field(default_factory=dict)  # their names, by key
    options: Options = field(default_factory=Options)
    has_passphrase: bool = False
    damage: Damage = field(default_factory=Damage)
    log_is_intact: bool = True
    unsaved_recovery_code: str | None = None
    findings: int = 0  # in assistants' own files
    expired: int = 0
    check_has_model: bool = False
    withheld: int = 0  # removed in a mass on another computer
    sync_needs_code: bool = False
    sync_has_stopped: bool = False  # for that reason or another

    @property
    def is_paused(self) -> bool:
        return time.time() < self.options.paused_until


@dataclass(frozen=True, slots=True)
class Details:
    """What one memory's revisions and access log add to it."""

    memory: Memory
    history: list[Wording]
    tidied_from: list[str]  # the words that Conch merged or shortened into it, while that can be undone
    access_log: dict[str, Showing]
    is_private: bool = False


@dataclass(frozen=True, slots=True)
class ForAChat:
    """Text to paste into a chat in a browser, and what it has. It is empty if there is nothing to give."""

    text: str
    memories: list[Memory]
    private_left_out: int


class MemoryCalls(Calls):
    """Each answer is given for the memory that was on screen, so words that have changed since are refused."""

    @call
    def overview(self) -> Overview:
        service = self._service
        store, waiting = service.store, service.store.catalog.awaiting_answer()
        return Overview(
            store.catalog.count_usable(),
            waiting,
            questions(waiting, _quoted_by(waiting, service)),
            service.projects.names(),
            _without_keys(store.settings.now),
            store.vault.has_passphrase,
            store.vault.damage,
            store.log.is_intact,
            store.vault.unsaved_recovery_code,
            service.finding_count,
            len(store.catalog.expired()),
            service.judge.has_model,
            len(store.catalog.withheld()),
            store.sync.link.needs_code,
            bool(service.sync_problem),
        )

    @call
    async def find(self, wanted: Wanted) -> list[Memory]:
        if wanted.query:
            await self._service.search_is_ready()
        return browsing.find(self._service, wanted)

    @call
    def groups(self) -> list[Group]:
        return browsing.groups(self._service)

    @call
    def private_ids(self) -> set[str]:
        return self._service.finder.private_ids()

    @call
    def may_be_private(self, memories: Sequence[Memory]) -> bool:
        """Whether any is. Too many to read at once count as private."""
        return len(memories) > _MOST_READ or any(map(self._service.finder.is_private, memories))

    @call
    def is_reading(self) -> bool:
        """Whether some memories aren't yet known to be rules, or private."""
        return self._service.finder.is_reading

    @call
    def learned_from(self, wanted: Wanted) -> list[Memory]:
        """With those that still wait."""
        return browsing.learned_from(self._service, wanted)

    @call
    def clients(self) -> list[str]:
        return browsing.clients(self._service)

    @call
    def expired(self) -> list[Memory]:
        return self._service.store.catalog.expired()

    @call
    def restorable(self) -> list[Memory]:
        return self._service.store.catalog.restorable()

    @call
    def details(self, shown: Memory) -> Details:
        store = self._service.store
        action, parts = store.catalog.cleaned_up_from(shown)
        tidied_from = (
            [part.text for part in parts] if action in (Action.MERGE, Action.ACCEPT_MERGE, Action.SHORTEN) else []
        )
        is_private = self._service.finder.is_private(shown)
        return Details(shown, store.catalog.history(shown), tidied_from, store.access_log.of(shown.id), is_private)

    @call
    def preview_block(self, project: str) -> str:
        return self._service.giving.preview(project)

    @call
    async def for_a_chat(self, query: str, *, with_private: bool) -> ForAChat:
        await self._service.search_is_ready()
        giving, finder = self._service.giving, self._service.finder
        given, whole = (giving.for_pasting(query, with_private=each) for each in (with_private, True))
        left_out = 0 if with_private else sum(map(finder.is_private, whole.memories))
        return ForAChat(given.block, given.memories, left_out)

    @call
    def activity(self, topic: Topic, before: int | None) -> Page:
        return self._service.activity.page(topic, before)

    @call
    def activity_by_day(self, today: date) -> list[Day] | None:
        """None while it is still counting: ask again."""
        return self._service.activity.days(today)

    @call
    async def week(self, today: date) -> Week:
        """Ask once `activity_by_day` has counted."""
        return await self._service.activity.week(today)

    @call
    def add(self, text: str, *, anyway: bool = False) -> Memory:
        return answer_with_consent(self._service, Request(Action.ADD_OWN, Memory(new_id()), text, anyway=anyway))

    @call
    def edit(self, shown: Memory, text: str, *, anyway: bool = False) -> Memory:
        return answer_with_consent(self._service, Request(Action.EDIT, shown, text, anyway=anyway))

    @call
    async def answer(self, shown: Memory, answer: Answer) -> Memory:
        (result,) = await answer_each(self._service, [(shown, answer)])
        if isinstance(result, ConchError):
            raise result
        return result

    @call
    async def answer_each(self, answers: Sequence[tuple[Memory, Answer]]) -> list[Memory | ConchError]:
        return await answer_each(self._service, answers)

    @call
    def dismiss_damage(self) -> None:
        self._service.store.vault.dismiss_damage()


async def answer_each(service: Service, answers: Sequence[tuple[Memory, Answer]]) -> list[Memory | ConchError]:
    """One failure doesn't stop the rest."""
    progress, results = Progress(), list[Memory | ConchError]()
    erased = [shown for shown, answer in answers if answer.action is Action.ERASE]
    quotations = await service.store.quotations_of(erased, progress) if erased else None
    for shown, answer in answers:
        request = Request(
            answer.action,
            shown,
            others=answer.others,
            project=answer.project,
            until=answer.until,
            brings_back=answer.brings_back,
        )
        if quotations and answer.action is Action.ERASE:
            request = replace(request, quoted_by=quotations.quoting(shown))
        try:
            results.append(answer_with_consent(service, request))
        except ConchError as error:
            results.append(error)
        await progress.yield_to_loop()
    return results


def answer_with_consent(service: Service, request: Request) -> Memory:
    consent, catalog = mint_consent(request.scope), service.store.catalog
    if request.action is Action.LET_WRITE:
        return service.files.perform(request, consent)
    # What the person takes back, the tidy-up doesn't do again.
    undone = catalog.cleaned_up_from(request.memory)[1] if request.action is Action.UNDO_CLEANUP else []
    if request.action is Action.UNDO and (replaced := replaced_by(request.memory, catalog)):
        undone = [request.memory, *replaced]
    (memory,) = service.store.answer(request, consent)
    if undone:
        service.tidy.leave_alone(undone)
    return memory


def _without_keys(options: Options) -> Options:
    """Where there is no keyring, a server's setting has its key. The window learns only that there is one."""
    second_look, push = (
        {name: "" if name == "key" else value for name, value in setting.items()}
        for setting in (options.second_look, options.push)
    )
    return structs.replace(options, second_look=second_look, push=push)


def _quoted_by(waiting: Sequence[Memory], service: Service) -> dict[str, str]:
    """By id: the words of the memories that their reasons are about, as far as those still apply."""
    catalog, quoted = service.store.catalog, dict[str, str]()
    for memory in waiting:
        for reason in memory.reasons:
            other = would_replace(memory, catalog) if reason.code == "replaces" else catalog.get(reason.about)
            if other and other.text:
                quoted[other.id] = other.text
    return quoted
