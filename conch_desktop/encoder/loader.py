"""Loads the check's model in the background, so that Conch starts without waiting for it."""

import asyncio
import logging
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path

from conch_desktop.guard.scorer.encoder import Encoder

_LOADING_SECONDS = 4.0
_log = logging.getLogger(__name__)


class ModelLoader:
    """Until a model is loaded, or if it can't be, the check goes by words alone."""

    def __init__(self) -> None:
        self._worker = ThreadPoolExecutor(1)
        self._loading: Future[Encoder | None] | None = None

    def use(self, folder: Path | None) -> None:
        self._loading = self._worker.submit(_load, folder) if folder else None

    @property
    def has_model(self) -> bool:
        """Whether one is loaded, or on its way."""
        return self._loading is not None and (not self._loading.done() or self._loading.result() is not None)

    @property
    def encoder(self) -> Encoder | None:
        return self._loading.result() if self._loading and self._loading.done() else None

    def encoder_within(self, seconds: float) -> Encoder | None:
        """Blocks."""
        wait([self._loading] if self._loading else [], seconds)
        return self.encoder

    async def loaded(self) -> Encoder | None:
        if self._loading and not self._loading.done():
            await asyncio.wait([asyncio.wrap_future(self._loading)], timeout=_LOADING_SECONDS)
        return self.encoder

    def close(self) -> None:
        """Waits, because onnxruntime aborts the process if it exits in the middle of its work."""
        self._worker.shutdown()


def _load(folder: Path) -> Encoder | None:
    from conch_desktop.encoder.model import load  # onnxruntime is slow to import

    try:
        return load(folder)
    except Exception:
        _log.exception("The model couldn't be loaded, so the check goes by words")
        return None
