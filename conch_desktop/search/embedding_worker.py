"""Loads the model and embeds memories on a thread of its own, which sleeps when there is nothing to do."""

import logging
import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue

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
        self._batches: SimpleQueue[list[Memory]] = SimpleQueue()
        self._wake = wake
        self._is_stopped = False
        self._thread = threading.Thread(target=self._run, args=(folder,), daemon=True)
        self._thread.start()

    def embed(self, batch: list[Memory]) -> None:
        self._batches.put(batch)

    def stop(self) -> None:
        """Waits, because onnxruntime aborts the process if it exits in the middle of a run."""
        self._is_stopped = True
        self._batches.put([])
        self._thread.join()

    def _run(self, folder: Path) -> None:
        try:
            embedder = Embedder(folder)
        except ModelError as error:
            self._report(error)
            return
        self._report(embedder)
        if sys.platform == "linux":  # where a priority belongs to one thread
            with suppress(OSError):
                os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), 10)
        while batch := self._batches.get():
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
