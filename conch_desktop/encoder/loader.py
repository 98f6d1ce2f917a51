"""Loads the check's model in the background, so that Conch starts without waiting for it."""

import asyncio
import logging
from concurrent.futures import Future, wait
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from conch_desktop.core.background import Worker, in_background
from conch_desktop.guard.scorer.encoder import Encoder

if TYPE_CHECKING:
    from conch_desktop.encoder.model import UsualModel

_LOADING_SECONDS = 4.0
_log = logging.getLogger(__name__)


class ModelLoader:
    """Until a model is loaded, or if it can't be, the check goes by words alone."""

    def __init__(self) -> None:
        self._worker = Worker()
        self._loading: Future[UsualModel | None] | None = None

    def use(self, folder: Path | None) -> None:
        self._loading = in_background(partial(_load, folder), self._worker) if folder else None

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
        """It may have been let go since, and then loads when it is next used. `prepared` does that ahead of time."""
        if self._loading and not self._loading.done():
            await asyncio.wait([asyncio.wrap_future(self._loading)], timeout=_LOADING_SECONDS)
        return self.encoder

    async def prepared(self) -> None:
        await self.loaded()
        if preparing := self.prepare():
            await asyncio.wait([asyncio.wrap_future(preparing)], timeout=_LOADING_SECONDS)

    def prepare(self) -> Future[None] | None:
        """Begins to load a model that was let go."""
        model = self._loading.result() if self._loading and self._loading.done() else None
        return in_background(model.prepare_to_judge, self._worker) if model and not model.can_judge_at_once else None

    def close(self) -> None:
        self._worker.stop()


def _load(folder: Path) -> "UsualModel | None":
    from conch_desktop.encoder.model import load  # onnxruntime is slow to import

    try:
        model = load(folder)
        model.prepare_to_judge()
        return model
    except Exception:
        _log.exception("The model couldn't be loaded, so the check goes by words")
        return None
