"""The one way to run work on another thread."""

import asyncio
import gc
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

Result = TypeVar("Result")

_USUAL_THRESHOLD, _NEVER = gc.get_threshold()[2], 2**30
_long_jobs: list[None] = []  # one entry for each that is running


class Worker:
    """A thread for a model's runs, one at a time. onnxruntime aborts a process that exits in the middle of one."""

    def __init__(self) -> None:
        self.executor = ThreadPoolExecutor(1)

    def stop(self) -> None:
        """Waits for the run in hand, and drops the rest."""
        self.executor.shutdown(cancel_futures=True)


def in_background(work: Callable[[], Result], worker: Worker | None = None) -> Future[Result]:
    """Without a `worker`, on a thread that can't keep the app from quitting: it may be waiting on a prompt."""
    if worker:
        return worker.executor.submit(work)
    outcome: Future[Result] = Future()
    outcome.set_running_or_notify_cancel()

    def run() -> None:
        try:
            outcome.set_result(work())
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return outcome


async def off_thread(work: Callable[[], Result], worker: Worker | None = None) -> Result:
    """`in_background`, for a coroutine."""
    with without_full_collections():
        return await asyncio.wrap_future(in_background(work, worker))


@contextmanager
def without_full_collections() -> Iterator[None]:
    """For a long job. A full garbage collection walks all that the job has built so far, and stops every thread."""
    young, middle, _ = gc.get_threshold()
    _long_jobs.append(None)
    gc.set_threshold(young, middle, _NEVER)
    try:
        yield
    finally:
        _long_jobs.pop()
        if not _long_jobs:
            gc.set_threshold(young, middle, _USUAL_THRESHOLD)
