"""The service thread, on which the socket is answered and the store is written."""

import asyncio
import gc
import logging
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, Literal, Protocol

from conch_desktop.core.errors import Cancelled, CannotOpen, ConchError, Corrupt, CouldNotSave, Obstacle
from conch_desktop.core.i18n import tr
from conch_desktop.core.listeners import Listeners
from conch_desktop.memory.chats import Chats
from conch_desktop.model.events import Event, MemoryChanged, Opened, StillLocked
from conch_desktop.service.scheduler import Scheduler
from conch_desktop.service.service import Service
from conch_desktop.service.unlocker import Unlocker
from conch_desktop.store.store import Store
from conch_desktop.vault.keys.key import DataKey

_LAG_SECONDS = 1.0
_BACKLOG_SECONDS = 0.02  # for callers who connected while the store was opening
_log = logging.getLogger(__name__)

# With no screen it is "serving" if the person asked for that, and "standing-in" until a desktop starts Conch.
Face = Literal["window", "serving", "standing-in"]


class Server(Protocol):
    """The socket. Callers can connect once it is made, and are answered once `accept` has run."""

    async def accept(self) -> None: ...

    def close(self) -> None: ...


class Host:
    """Owns the thread and the open store. `start`, `submit` and `stop` are for other threads, and the rest for its own.

    Listeners to `events` are called on the service thread, and must be added before it starts.
    """

    def __init__(self, home: Path, passphrase: str | None = None, face: Face = "window") -> None:
        self.face = face
        self.home, self.chats, self.events = home, Chats(), Listeners[Event]()
        self.service: Service | None = None
        self.unlocker = Unlocker(home, passphrase, self.offer)
        self.has_tried_to_open = threading.Event()
        self._why_locked = CannotOpen(Obstacle.LOCKED, tr("Conch is still opening its store."))
        self._loop = asyncio.new_event_loop()
        self._loop.set_exception_handler(lambda _, about: _log.error("A task failed", exc_info=about.get("exception")))
        self._has_outcome, self._is_stopping = asyncio.Event(), asyncio.Event()
        self._indexing: asyncio.Handle | None = None
        self._catching_up: asyncio.Handle | None = None
        self._tasks: set[asyncio.Task[None]] = set()

    def start(self, make_server: Callable[[], Server], key: Future[DataKey] | None = None) -> None:
        """`key` is an attempt to unlock that has already begun. Raises OSError if there can be no socket."""
        listening: Future[None] = Future()
        serving = self._serve(make_server, key, listening)
        self._thread = threading.Thread(target=self._loop.run_until_complete, args=[serving])
        self._thread.start()
        listening.result()

    def submit(self, job: Callable[[], object]) -> Future[Any]:
        """A long job returns a coroutine, and takes turns with other callers. The future fails only with ConchError."""
        outcome: Future[Any] = Future()
        self._soon(lambda: self._begin(self._run(job, outcome)))
        return outcome

    def stop(self) -> None:
        self._soon(self._is_stopping.set)
        self._soon(self._has_outcome.set)
        self._thread.join()
        self._loop.close()

    @property
    def why_locked(self) -> str:
        return "" if self.service else str(self._why_locked)

    def opened(self) -> Service:
        """Raises CannotOpen while the store is locked."""
        if self.service is None:
            raise CannotOpen(self._why_locked.obstacle, str(self._why_locked))
        return self.service

    def offer(self, outcome: DataKey | CannotOpen) -> CannotOpen | None:
        """Takes the result of an attempt to get the key. Returns why the store is still locked, if it is."""
        self._has_outcome.set()
        if self.service or self._is_stopping.is_set():
            return None
        problem = self._open(outcome) if isinstance(outcome, DataKey) else outcome
        self._why_locked = problem or self._why_locked
        self.events.tell(StillLocked(problem) if problem else Opened())
        return problem

    def close_store(self) -> None:
        """Also cancels every other job, since each may be using it."""
        for task in self._tasks - {asyncio.current_task()}:
            task.cancel()
        service, self.service = self.service, None
        if service:
            service.close()

    def follow_up(self) -> None:
        """After a call: schedules what it has left to index or to write."""
        if self.chats.has_work:
            self._index_soon()
        if self.service and self.service.store.access_log.has_unsaved:
            self._catch_up_soon()

    async def _serve(
        self, make_server: Callable[[], Server], key: Future[DataKey] | None, listening: Future[None]
    ) -> None:
        try:
            server = make_server()
        except OSError as error:
            listening.set_exception(error)
            return
        listening.set_result(None)
        try:
            self.unlocker.try_again(key)
            await self._has_outcome.wait()
            try:
                await server.accept()
            except OSError:  # on Windows the pipe is made only now, and another account may have taken its name
                _log.exception("The socket couldn't be opened")
                self.close_store()
                self.offer(CannotOpen(Obstacle.UNREADABLE, tr("Another program has taken Conch's socket.")))
            self._loop.call_later(_BACKLOG_SECONDS, self.has_tried_to_open.set)
            await self._is_stopping.wait()
        finally:
            server.close()
            unfinished = asyncio.all_tasks() - {asyncio.current_task()}
            for task in unfinished:
                task.cancel()
            await asyncio.gather(*unfinished, return_exceptions=True)
            self.close_store()
            await asyncio.sleep(0)  # for the connections to finish closing

    def _open(self, key: DataKey) -> CannotOpen | None:
        try:
            store = Store(self.home, key)
        except CannotOpen as problem:
            return problem
        except CouldNotSave as error:
            return CannotOpen(Obstacle.UNREADABLE, tr("Conch can't mend its store: {cause}.", cause=error.__cause__))
        except Exception as error:  # a damaged file can fail in any way, and the person still needs a way forward
            _log.exception("Opening the store failed")
            return Corrupt(Obstacle.UNREADABLE, tr("Conch can't read its store ({type}).", type=type(error).__name__))
        self.service = Service(self.home, store, self.chats, wake=partial(self._soon, self._index_soon))
        self.service.has_window = self.face == "window"
        self.service.use_models(self.home)
        self.service.file_changes.add(self.events.tell)
        self.service.sync_changes.add(self.events.tell)
        store.changes.add(self._announce)
        self._begin(Scheduler(self.service).run())
        gc.freeze()  # or each full collection would walk every memory, and stall the window
        return None

    def _announce(self, change: MemoryChanged) -> None:
        self._catch_up_soon()
        self.events.tell(change)

    def _index_soon(self) -> None:
        self._indexing = self._indexing or self._loop.call_soon(self._index_some)

    def _index_some(self) -> None:
        self._indexing = None
        self.chats.work()
        has_more = self.service is not None and self.service.finder.work()
        if has_more or self.chats.has_work:
            self._index_soon()

    def _catch_up_soon(self) -> None:
        self._catching_up = self._catching_up or self._loop.call_later(_LAG_SECONDS, self._catch_up)

    def _catch_up(self) -> None:
        self._catching_up = None
        if self.service:
            self.service.store.catch_up()

    def _soon(self, action: Callable[[], object]) -> None:
        with suppress(RuntimeError):  # a worker may finish after the app has begun to quit
            self._loop.call_soon_threadsafe(action)

    def _begin(self, work: Coroutine[None, None, None]) -> None:
        self._tasks.add(task := self._loop.create_task(work))
        task.add_done_callback(self._tasks.discard)

    async def _run(self, job: Callable[[], object], outcome: Future[Any]) -> None:
        try:
            result = job()
            outcome.set_result(await result if isinstance(result, Coroutine) else result)
        except ConchError as error:
            outcome.set_exception(error)
        except asyncio.CancelledError:
            outcome.set_exception(Cancelled())
        except Exception:
            _log.exception("A call from the window failed")
            outcome.set_exception(ConchError(tr("Conch failed to do that; its log file has the place.")))
