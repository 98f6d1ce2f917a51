"""The service thread: the socket and the store's one writer. It never calls Qt; `news.py` says why."""

import asyncio
import gc
import logging
import threading
import time
from collections.abc import Awaitable, Callable, Coroutine
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from pathlib import Path

from conch_desktop.core.errors import Cancelled, CannotOpen, ConchError, Corrupt, CouldNotSave, Obstacle
from conch_desktop.core.i18n import tr
from conch_desktop.gate.store import Store
from conch_desktop.memory.chats import Chats
from conch_desktop.model.memory import Memory
from conch_desktop.rpc import protocol
from conch_desktop.rpc.listener import Listener
from conch_desktop.rpc.methods import Methods
from conch_desktop.service.scheduler import Chores
from conch_desktop.service.service import Service
from conch_desktop.vault.database import opening, set_store_aside
from conch_desktop.vault.keys.key import Key

_LAG_SECONDS = 1.0
_BACKLOG_SECONDS = 0.02  # for callers who connected while the store was opening
_log = logging.getLogger(__name__)


class Host:
    """Its public methods are for other threads. `tell` is `EventSignals.post`."""

    def __init__(self, home: Path, tell: Callable[..., None]) -> None:
        self._home = home
        self._tell = tell
        self._chats = Chats()
        self._methods = Methods(home, self._chats, tell)
        self._loop = asyncio.new_event_loop()
        self._loop.set_exception_handler(lambda _, about: _log.error("A task failed", exc_info=about.get("exception")))
        self._has_outcome, self._is_stopping = asyncio.Event(), asyncio.Event()
        self._indexing: asyncio.Handle | None = None
        self._catching_up: asyncio.Handle | None = None
        self._tasks: set[asyncio.Task[None]] = set()
        self.has_tried_to_open = threading.Event()

    def start(self, patience: float | None) -> None:
        """Callers wait up to `patience` seconds for the first key before they hear "locked". Raises OSError."""
        listening: Future[None] = Future()
        self._thread = threading.Thread(target=self._loop.run_until_complete, args=[self._serve(patience, listening)])
        self._thread.start()
        listening.result()

    def offer(self, outcome: Key | CannotOpen) -> None:
        """The result of an attempt to get the key."""
        self._soon(self._take_outcome, outcome)

    def post(self, job: Callable[[Service], object], ticket: object) -> None:
        """A long job returns a coroutine, and takes turns with the socket's callers."""
        self._soon(lambda: self._begin(self._run_job(job, ticket)))

    def replace_store(self, staged: Path, key: Key) -> None:
        """Sets the present store aside, and opens the one that a restore has built."""
        self._soon(self._replace_store, staged, key)

    def stop(self) -> None:
        self._soon(self._is_stopping.set)
        self._soon(self._has_outcome.set)
        self._thread.join()
        self._loop.close()

    def _soon(self, action: Callable[..., object], *arguments: object) -> None:
        with suppress(RuntimeError):  # a keyring prompt may be answered after the app has begun to quit
            self._loop.call_soon_threadsafe(action, *arguments)

    async def _serve(self, patience: float | None, listening: Future[None]) -> None:
        try:
            listener = Listener(str(self._home), self._answer)
        except OSError as error:
            listening.set_exception(error)
            return
        listening.set_result(None)
        try:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._has_outcome.wait(), patience)
            await listener.accept()
            self._loop.call_later(_BACKLOG_SECONDS, self.has_tried_to_open.set)
            await self._is_stopping.wait()
        finally:
            listener.close()
            unfinished = asyncio.all_tasks() - {asyncio.current_task()}
            for call in unfinished:
                call.cancel()
            await asyncio.gather(*unfinished, return_exceptions=True)
            service, self._methods.service = self._methods.service, None
            if service:
                service.close()
            await asyncio.sleep(0)  # for the connections to finish closing

    def _answer(self, line: bytes) -> protocol.Answer:
        if self._methods.service:
            self._methods.service.note_call()
        reply = protocol.answer(line, self._methods.table)
        if not isinstance(reply, bytes):
            return self._tidy_after(reply)
        self._tidy()
        return reply

    async def _tidy_after(self, reply: Awaitable[bytes]) -> bytes:
        try:
            return await reply
        finally:
            self._tidy()

    def _tidy(self) -> None:
        if self._chats.has_unindexed:
            self._index_soon()
        if self._methods.service and self._methods.service.store.showings.has_unsaved:
            self._catch_up_soon()

    def _index_soon(self) -> None:
        self._indexing = self._indexing or self._loop.call_soon(self._index_some)

    def _index_some(self) -> None:
        self._indexing = None
        self._chats.index_some()
        has_more = self._methods.service is not None and self._methods.service.finder.work()
        if has_more or self._chats.has_unindexed:
            self._index_soon()

    def _take_outcome(self, outcome: Key | CannotOpen) -> None:
        self._has_outcome.set()
        if self._methods.service or self._is_stopping.is_set():
            return
        if problem := self._open(outcome) if isinstance(outcome, Key) else outcome:
            self._methods.why_locked = str(problem)
            self._tell("blocked", problem)
        else:
            self._tell("opened")

    def _replace_store(self, staged: Path, key: Key) -> None:
        for task in self._tasks:
            task.cancel()
        service, self._methods.service = self._methods.service, None
        if service:
            service.close()
        try:
            with opening():
                set_store_aside(self._home, staged)
        except CannotOpen as problem:
            self._take_outcome(problem)
        else:
            self._take_outcome(key)

    def _store(self, key: Key) -> Store:
        try:
            return Store(self._home, key)
        except Corrupt:
            from conch_desktop.gate.restoring import mend_database

            if not mend_database(self._home, key, time.time()):
                raise
            return Store(self._home, key)

    def _open(self, key: Key) -> CannotOpen | None:
        try:
            store = self._store(key)
        except CannotOpen as problem:
            return problem
        except CouldNotSave as error:
            return CannotOpen(Obstacle.UNREADABLE, tr("Conch can't mend its store: {cause}.", cause=error.__cause__))
        except Exception as error:  # a damaged file can fail in any way, and the person still needs a way forward
            _log.exception("Opening the store failed")
            return Corrupt(Obstacle.UNREADABLE, tr("Conch can't read its store ({type}).", type=type(error).__name__))
        self._methods.service = Service(
            self._home, store, self._chats, wake=partial(self._soon, self._index_soon), tell=self._tell
        )
        self._methods.service.use_models(self._home)
        store.watchers.append(self._announce)
        self._begin(Chores(self._methods.service).run())
        gc.freeze()  # or each full collection would walk every memory, and stall the window
        return None

    def _announce(self, action: str, before: Memory | None, after: Memory) -> None:
        self._catch_up_soon()
        self._tell("changed", action, before, after)

    def _catch_up_soon(self) -> None:
        self._catching_up = self._catching_up or self._loop.call_later(_LAG_SECONDS, self._catch_up)

    def _catch_up(self) -> None:
        self._catching_up = None
        if self._methods.service:
            self._methods.service.store.catch_up()

    def _begin(self, work: Coroutine[None, None, None]) -> None:
        self._tasks.add(task := self._loop.create_task(work))
        task.add_done_callback(self._tasks.discard)

    async def _run_job(self, job: Callable[[Service], object], ticket: object) -> None:
        result: object = ConchError(self._methods.why_locked)
        try:
            if self._methods.service:
                result = job(self._methods.service)
                result = await result if isinstance(result, Coroutine) else result
        except ConchError as error:
            result = error
        except asyncio.CancelledError:
            result = Cancelled()
        except Exception:
            _log.exception("A job from the window failed")
            result = ConchError(tr("Conch failed to do that; its log file has the place."))
        self._tell("finished", ticket, result)
