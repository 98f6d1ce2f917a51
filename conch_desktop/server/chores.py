"""What Conch does by itself, and how often."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from conch_desktop.memory.progress import Progress
from conch_desktop.server.service import Service
from conch_desktop.store.errors import StoreError

FIRST_SECONDS = 2.0  # whoever started Conch is served first
_ERASED_AT_ONCE = 10
_log = logging.getLogger(__name__)


async def run(service: Service) -> None:
    """Until it is cancelled."""
    await asyncio.sleep(FIRST_SECONDS)
    await asyncio.gather(
        _every(3600, _erase_overdue, service),
        _every(60, lambda service: service.files.look(Progress()), service),
    )


async def _every(seconds: float, chore: Callable[[Service], Awaitable[object]], service: Service) -> None:
    while True:
        try:
            await chore(service)
        except StoreError as error:
            _log.warning("A chore is put off: %s", type(error).__name__)
        except Exception:
            _log.exception("A chore failed")
        await asyncio.sleep(seconds)


async def _erase_overdue(service: Service) -> None:
    progress = Progress()
    while service.store.erase_overdue(_ERASED_AT_ONCE):
        await progress.breathe()
