"""What the person can do, as jobs for the service thread. This is the one file that mints consent.

Each answer is given for the `Memory` that was on screen, so words that changed since are refused.
"""

import logging
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal, Slot

from conch_desktop.core.background import in_background
from conch_desktop.core.errors import ConchError, Damage
from conch_desktop.core.i18n import tr
from conch_desktop.gate.access_log import Showing
from conch_desktop.gate.by_person import import_subject
from conch_desktop.gate.consent import Consent, mint_consent
from conch_desktop.gate.options import Options, option_subject
from conch_desktop.gate.permissions import Permissions, consent_subject
from conch_desktop.gate.preferences import preference_subject
from conch_desktop.memory.questions import Question, questions
from conch_desktop.model.memory import Memory, Wording, new_id
from conch_desktop.rpc.host import Host
from conch_desktop.service.service import Service
from conch_desktop.text.forms import stored_form
from conch_desktop.ui.shell.events import EventSignals
from conch_desktop.vault.keys.key_slots import RECOVERY

PAUSE_SECONDS = 3600
_REFRESH_MS = 100
_MEMORIES_A_MILLISECOND = 100  # listing more takes longer, so it is done less often
_log = logging.getLogger(__name__)

Change = Callable[[Service, Memory, Consent], Memory]


@dataclass(frozen=True, slots=True)
class Reply:
    """Called on the UI thread when a job ends."""

    done: Callable[[Any], object] = lambda _: None
    failed: Callable[[ConchError], object] = lambda _: None


@dataclass(frozen=True, slots=True)
class Overview:
    memories: int = 0
    waiting: list[Memory] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    projects: list[str] = field(default_factory=list)
    options: Options = field(default_factory=Options)
    has_passphrase: bool = False
    damage: Damage = field(default_factory=Damage)
    log_is_intact: bool = True
    unsaved_recovery_code: str | None = None
    findings: int = 0  # in assistants' own files
    expired: int = 0
    check_has_model: bool = False

    @property
    def is_paused(self) -> bool:
        return time.time() < self.options.paused_until


@dataclass(frozen=True, slots=True)
class Settings:
    preferences: dict[str, str] = field(default_factory=dict)
    has_model: bool = False
    backlog: int = 0
    model_problem: str = ""
    second_look_problem: str = ""
    check_has_model: bool = False


@dataclass(frozen=True, slots=True)
class Details:
    memory: Memory
    history: list[Wording]
    showings: dict[str, Showing]


def _overview(service: Service) -> Overview:
    store = service.store
    waiting = store.catalog.awaiting_answer()
    return Overview(
        store.catalog.count_usable(),
        waiting,
        questions(waiting),
        store.catalog.projects(),
        store.settings.now,
        store.has_passphrase,
        store.damage,
        store.log.is_intact,
        store.unsaved_recovery_code,
        service.finding_count,
        len(store.catalog.expired()),
        service.judge.has_model,
    )


def _consent(shown: Memory) -> Consent:
    return mint_consent(shown.id, shown.text)


class Actions(QObject):
    refreshed = Signal(object)  # Overview

    def __init__(self, host: Host, news: EventSignals) -> None:
        super().__init__()
        self._host, self._post = host, news.post
        self.overview = Overview()
        self._refresh_soon = QTimer(self, singleShot=True, interval=_REFRESH_MS)
        self._refresh_soon.timeout.connect(self.refresh)
        # Looked at each minute, since a timer stands still while the computer sleeps.
        self._pause_ends = QTimer(self, singleShot=True)
        self._pause_ends.timeout.connect(self.refresh)
        self.push_problem = ""  # why the latest notice didn't reach the phone
        news.finished.connect(self._finish)
        news.changed.connect(self._note_change)
        news.files_changed.connect(self._note_change)
        news.opened.connect(self.refresh)

    @Slot()
    def refresh(self, then: Callable[[], object] = lambda: None) -> None:
        def publish(overview: Overview) -> None:
            self.overview = overview
            if overview.is_paused:
                self._pause_ends.start(int(min(overview.options.paused_until - time.time(), 60) * 1000) + 50)
            self.refreshed.emit(overview)
            then()

        self._host.post(_overview, Reply(publish))

    def ask(self, question: Callable[[Service], object], reply: Reply) -> None:
        """For a job that changes nothing."""
        self._host.post(question, reply)

    def tidy(self, job: Callable[[Service], object], reply: Reply) -> None:
        """For a job that changes something other than a memory. The reply comes with the overview up to date."""
        self._host.post(job, Reply(lambda result: self.refresh(partial(reply.done, result)), reply.failed))

    def note(self, action: str, **details: object) -> None:
        """Logs what was done outside the store."""
        self.tidy(lambda service: service.store.log.note(action, **details), Reply())

    def add(self, text: str, anyway: bool, reply: Reply) -> None:
        memory_id = new_id()
        consent = mint_consent(memory_id, stored_form(text))
        self._host.post(lambda service: service.store.add_own(memory_id, text, consent, anyway=anyway), reply)

    def edit(self, shown: Memory, text: str, anyway: bool, reply: Reply) -> None:
        consent = mint_consent(shown.id, stored_form(text))
        self._host.post(lambda service: service.store.edit(shown.id, shown.text, text, consent, anyway=anyway), reply)

    def change(self, change: Change, shown: Memory, reply: Reply) -> None:
        consent = _consent(shown)
        self._host.post(lambda service: change(service, shown, consent), reply)

    def change_each(self, change: Change, shown: Sequence[Memory], reply: Reply) -> None:
        """Replies with a Memory or a ConchError for each."""
        consents = list(map(_consent, shown))

        def attempt(service: Service, memory: Memory, consent: Consent) -> Memory | ConchError:
            try:
                return change(service, memory, consent)
            except ConchError as error:
                return error

        self._host.post(lambda service: list(map(partial(attempt, service), shown, consents)), reply)

    def import_memories(self, ticked: Sequence[Memory], reply: Reply) -> None:
        consent = mint_consent(*import_subject(ticked))
        self._host.post(lambda service: service.store.import_memories(ticked, consent), reply)

    def answer(self, subject: str, words: str, job: Callable[[Service, Consent], object], reply: Reply) -> None:
        """For an answer about something other than a memory. `words` are those that were on screen."""
        consent = mint_consent(subject, words)
        self.tidy(lambda service: job(service, consent), reply)

    def set_option(self, name: str, value: object, reply: Reply) -> None:
        self.answer(*option_subject(name, value), lambda s, yes: s.set_option(name, value, yes), reply)

    def pause_or_resume(self, reply: Reply) -> None:
        self.set_option("paused_until", 0.0 if self.overview.is_paused else time.time() + PAUSE_SECONDS, reply)

    def replace_recovery_code(self, code: str, reply: Reply) -> None:
        self.answer(RECOVERY, code, lambda service, yes: service.replace_recovery_code(code, yes), reply)

    def in_background(self, work: Callable[[], object], reply: Reply) -> None:
        """For what waits on a keyring or a network. It may raise ConchError."""

        def report(outcome: Future[object]) -> None:
            error = outcome.exception()
            if error and not isinstance(error, ConchError):
                _log.error("A job from the window failed", exc_info=error)
                error = ConchError(tr("Conch failed to do that; its log file has the place."))
            self._post("finished", reply, error or outcome.result())

        in_background(work).add_done_callback(report)

    def read_details(self, shown: Memory, reply: Reply) -> None:
        self._host.post(lambda s: Details(shown, s.store.catalog.history(shown), s.store.showings.of(shown.id)), reply)

    def read_settings(self, reply: Reply) -> None:
        def job(service: Service) -> Settings:
            finder = service.finder
            return Settings(
                service.store.preferences.current(),
                finder.has_model,
                finder.backlog,
                finder.problem,
                service.advisers.second_look_problem,
                service.judge.has_model,
            )

        self._host.post(job, reply)

    def prefer(self, name: str, value: str, reply: Reply) -> None:
        consent = mint_consent(*preference_subject(name, value))
        self._host.post(lambda service: service.store.preferences.choose(name, value, consent), reply)

    def list_assistants(self, names: list[str], reply: Reply) -> None:
        def job(service: Service) -> object:
            records = service.store.assistants
            return {name: (records.permissions(name), records.last_seen(name)) for name in names}

        self._host.post(job, reply)

    def permit(self, name: str, permissions: Permissions, reply: Reply) -> None:
        consent = mint_consent(*consent_subject(name, permissions))
        self._host.post(lambda service: service.store.assistants.permit(name, permissions, consent), reply)

    @Slot()
    def _note_change(self) -> None:
        if not self._refresh_soon.isActive():
            self._refresh_soon.start(_REFRESH_MS + self.overview.memories // _MEMORIES_A_MILLISECOND)

    @Slot(object, object)
    def _finish(self, reply: Reply, result: object) -> None:
        if isinstance(result, ConchError):
            reply.failed(result)
        else:
            reply.done(result)
