"""Loads the model and embeds memories on a thread of its own, which sleeps when there is nothing to do."""

import logging
import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from queue import SimpleQueue

from conch_desktop.core.background import Worker, in_background
from conch_desktop.core.i18n import tr
from conch_desktop.model.memory import Memory
from conch_desktop.search.embedder import Embedder
from conch_desktop.search.models import ModelError
from conch_desktop.search.vectors import pack

Embedded = list[tuple[Memory, bytes | None]]  # None where the model failed on a text

_log = logging.getLogger(__name__)


class EmbeddingWorker:
    """Puts an Embedder or a ModelError in `results`, then one Embedded for each batch, calling `wake` each time."""

    def __init__(self, folder: Path, wake: Callable[[], None]) -> None:
        self.results: SimpleQueue[Embedder | ModelError | Embedded] = SimpleQueue()
        self._wake, self._worker = wake, Worker()
        self._is_stopped = False
        in_background(partial(self._load, folder), self._worker)

    def embed(self, embedder: Embedder, batch: list[Memory]) -> None:
        in_background(partial(self._embed, embedder, batch), self._worker)

    def prepare(self, embedder: Embedder) -> None:
        in_background(partial(self._prepare, embedder), self._worker)

    def stop(self) -> None:
        self._is_stopped = True
        self._worker.stop()

    def _load(self, folder: Path) -> None:
        try:
            self._report(Embedder(folder))
        except ModelError as error:
            self._report(error)
        if sys.platform == "linux":  # where a priority belongs to one thread
            with suppress(OSError):
                os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), 10)

    def _prepare(self, embedder: Embedder) -> None:
        try:
            embedder.prepare()
        except Exception:
            _log.exception("The model wasn't loaded again")
            self._report(ModelError(tr("The model's files have changed, and it can't be used.")))

    def _embed(self, embedder: Embedder, batch: list[Memory]) -> None:
        self._report([(memory, _packed(embedder, memory)) for memory in batch if not self._is_stopped])

    def _report(self, result: Embedder | ModelError | Embedded) -> None:
        self.results.put(result)
        if not self._is_stopped:
            self._wake()


def _packed(embedder: Embedder, memory: Memory) -> bytes | None:
    try:
        return pack(embedder.embed_memory(memory.text))
    except Exception:
        _log.exception("A memory wasn't embedded")
        return None
