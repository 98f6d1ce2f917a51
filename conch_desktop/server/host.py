"""The service thread: the socket and the store's one writer. Other threads reach it only by signals."""

import logging
import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path
from queue import SimpleQueue

from PySide6.QtCore import QObject, Qt, QThread, QTimer, Signal, SignalInstance, Slot

from conch_desktop.memory.chats import Chats
from conch_desktop.memory.service import MemoryService
from conch_desktop.search.models import chosen_folder
from conch_desktop.server import rpc
from conch_desktop.server.listener import Listener
from conch_desktop.server.methods import Methods
from conch_desktop.store.errors import CannotOpen, CouldNotSave, Obstacle, StoreError
from conch_desktop.store.records import Memory
from conch_desktop.store.sealing import Key
from conch_desktop.store.store import Store

_LAG_MS = 1000
_BACKLOG_MS = 20  # for callers who connected while the store was opening
_log = logging.getLogger(__name__)


class News(QObject):
    """The host's signals, sent from the UI thread's event loop: whoever connects before that runs misses none."""

    opened = Signal()
    blocked = Signal(object)  # CannotOpen
    changed = Signal(str, object, object)  # the action, and the memory before and after
    show_requested = Signal()
    review_requested = Signal(str)
    finished = Signal(object, object)  # a job's ticket, and its result or StoreError

    _posted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._posted.connect(self._send, Qt.ConnectionType.QueuedConnection)

    def post(self, signal: SignalInstance, *arguments: object) -> None:
        """From any thread."""
        self._posted.emit(partial(signal.emit, *arguments))

    @Slot(object)
    def _send(self, emit: Callable[[], None]) -> None:
        emit()


class Host(QObject):
    _job_posted = Signal(object, object)
    _outcome_posted = Signal()
    _woken = Signal()

    def __init__(self, home: Path) -> None:
        super().__init__()
        self._home = home
        self._chats = Chats()
        self.news = news = News()
        self.has_tried_to_open = threading.Event()
        show, review = partial(news.post, news.show_requested), partial(news.post, news.review_requested)
        self._methods = Methods(home, self._chats, show, review)
        self._outcomes: SimpleQueue[Key | CannotOpen] = SimpleQueue()
        self._has_outcome = threading.Event()
        self._listening: SimpleQueue[OSError | None] = SimpleQueue()
        self._patience: float | None = 0
        self._thread = _ServiceThread(self._serve)
        self.moveToThread(self._thread)
        self._job_posted.connect(self._run_job)
        self._outcome_posted.connect(self._take_outcomes)
        self._woken.connect(self._work_soon)

    # These four are for other threads.

    def start(self, patience: float | None) -> None:
        """Callers wait up to `patience` seconds for the first key before they hear "locked". Raises OSError."""
        self._patience = patience
        self._thread.start()
        if error := self._listening.get():
            self._thread.wait()
            raise error

    def offer(self, outcome: Key | CannotOpen) -> None:
        """The result of an attempt to get the key."""
        self._outcomes.put(outcome)
        self._has_outcome.set()
        self._outcome_posted.emit()

    def post(self, job: Callable[[MemoryService], object], ticket: object) -> None:
        self._job_posted.emit(job, ticket)

    def stop(self) -> None:
        self._has_outcome.set()
        self._thread.quit()
        self._thread.wait()

    def _serve(self) -> None:
        try:
            listener = Listener(str(self._home), self._answer)
        except OSError as error:
            self._listening.put(error)
            return
        self._listening.put(None)
        self._indexing = QTimer(interval=0)
        self._indexing.timeout.connect(self._index_some)
        self._lag = QTimer(singleShot=True, interval=_LAG_MS)
        self._lag.timeout.connect(self._catch_up)
        self._has_outcome.wait(self._patience)
        self._take_outcomes()
        self._thread.exec()
        self._indexing.stop()
        self._lag.stop()
        listener.close()
        if self._methods.service:
            self._methods.service.close()

    def _answer(self, line: bytes) -> bytes | None:
        reply = rpc.answer(line, self._methods.table)
        if self._chats.has_unindexed:
            self._indexing.start()
        if self._methods.service and self._methods.service.store.showings.has_unsaved:
            self._catch_up_soon()
        return reply

    @Slot()
    def _index_some(self) -> None:
        self._chats.index_some()
        has_more = self._methods.service is not None and self._methods.service.finder.work()
        if not (has_more or self._chats.has_unindexed):
            self._indexing.stop()

    @Slot()
    def _work_soon(self) -> None:
        self._indexing.start()

    @Slot()
    def _take_outcomes(self) -> None:
        while not self._outcomes.empty() and self._methods.service is None:
            outcome = self._outcomes.get()
            problem = self._open(outcome) if isinstance(outcome, Key) else outcome
            if problem:
                self._methods.why_locked = str(problem)
                self.news.post(self.news.blocked, problem)
            else:
                self.news.post(self.news.opened)
            QTimer.singleShot(_BACKLOG_MS, self.has_tried_to_open.set)

    def _open(self, key: Key) -> CannotOpen | None:
        try:
            store = Store(self._home, key)
        except CannotOpen as problem:
            return problem
        except CouldNotSave as error:
            return CannotOpen(Obstacle.UNREADABLE, f"Conch can't mend its store: {error.__cause__}.")
        self._methods.service = MemoryService(store, self._chats, wake=self._woken.emit)
        self._methods.service.finder.use_model(chosen_folder(self._home))
        store.watchers.append(self._announce)
        return None

    def _announce(self, action: str, before: Memory | None, after: Memory) -> None:
        self._catch_up_soon()
        self.news.post(self.news.changed, action, before, after)

    def _catch_up_soon(self) -> None:
        if not self._lag.isActive():
            self._lag.start()

    @Slot()
    def _catch_up(self) -> None:
        if self._methods.service:
            self._methods.service.store.catch_up()

    @Slot(object, object)
    def _run_job(self, job: Callable[[MemoryService], object], ticket: object) -> None:
        result: object = StoreError(self._methods.why_locked)
        try:
            if self._methods.service:
                result = job(self._methods.service)
        except StoreError as error:
            result = error
        except Exception:
            _log.exception("A job from the window failed")
            result = StoreError("Conch failed to do that; its log file has the place.")
        self.news.post(self.news.finished, ticket, result)


class _ServiceThread(QThread):
    def __init__(self, serve: Callable[[], None]) -> None:
        super().__init__()
        self._serve = serve

    def run(self) -> None:
        self._serve()
