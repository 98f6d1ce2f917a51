"""Tries to get the key, on threads that block neither the service nor the app's exit, and tries again."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from pathlib import Path

from conch_desktop.core.background import in_background
from conch_desktop.core.errors import CannotOpen, Corrupt, Obstacle
from conch_desktop.core.i18n import tr
from conch_desktop.vault import switching
from conch_desktop.vault.database import opening
from conch_desktop.vault.keys import os_keyring
from conch_desktop.vault.keys.key import DataKey
from conch_desktop.vault.keys.key_slots import PASSPHRASE
from conch_desktop.vault.keys.unlock import unlock, unlock_with_recovery_code
from conch_desktop.vault.location import read_location

KEYRING_PATIENCE = 3.0  # a keyring that takes longer is showing its prompt
RETRY_SECONDS = 2.0
_MAY_PASS = (Obstacle.LOCKED, Obstacle.UNREACHABLE, Obstacle.MISSING, Obstacle.UNREADABLE)
_log = logging.getLogger(__name__)

# Takes a key, or why there is none, and answers with why the store is still locked.
TakeKey = Callable[[DataKey | CannotOpen], CannotOpen | None]


def begin_unlocking(home: Path, passphrase: str | None) -> Future[DataKey]:
    """Call it early, from any thread, and hand the result to `Host.start`."""
    return in_background(partial(unlock, home, passphrase))


class Unlocker:
    """Every way to the key. Use it on the service thread."""

    def __init__(self, home: Path, passphrase: str | None, offer: TakeKey) -> None:
        """`passphrase` is the one from the passphrase file, if there is one."""
        self._home, self.passphrase, self._offer = home, passphrase, offer
        self._attempts: set[asyncio.Task[None]] = set()
        self._retrying: asyncio.Task[None] | None = None

    @property
    def has_store(self) -> bool:
        return switching.has_store(self._home)

    @property
    def takes_a_passphrase(self) -> bool:
        return PASSPHRASE in read_location(self._home).slots

    def try_again(self, begun: Future[DataKey] | None = None) -> None:
        """The usual way, which may raise the keyring's prompt."""
        attempt = asyncio.create_task(self._wait_for(begun or begin_unlocking(self._home, self.passphrase)))
        self._attempts.add(attempt)
        attempt.add_done_callback(self._attempts.discard)

    async def use_passphrase(self, passphrase: str) -> None:
        """Raises CannotOpen if it is the wrong one."""
        await self._use(partial(unlock, self._home, passphrase))

    async def use_recovery_code(self, code: str, new_passphrase: str | None) -> None:
        """Raises CannotOpen if it is the wrong one, or the key then has nowhere to go."""
        await self._use(partial(unlock_with_recovery_code, self._home, code, new_passphrase or self.passphrase))

    def start_again(self) -> None:
        """Sets the store aside, and makes a new one. Raises CannotOpen."""
        with opening():
            switching.set_store_aside(self._home)
        self.try_again()

    async def _use(self, get_key: Callable[[], DataKey]) -> None:
        outcome = await _outcome_of(in_background(get_key))
        if isinstance(outcome, CannotOpen):
            raise outcome
        self._take(outcome)

    async def _wait_for(self, key: Future[DataKey]) -> None:
        outcome = asyncio.create_task(_outcome_of(key))
        if not self.passphrase:
            await asyncio.wait([outcome], timeout=KEYRING_PATIENCE)
            if not outcome.done():
                self._take(os_keyring.keyring_locked())
        self._take(await outcome)

    def _take(self, outcome: DataKey | CannotOpen) -> None:
        if self._retrying:
            self._retrying.cancel()
        if self._may_pass(self._offer(outcome)):
            self._retrying = asyncio.create_task(self._keep_looking())

    async def _keep_looking(self) -> None:
        look_quietly = partial(unlock, self._home, self.passphrase, may_prompt=False)
        while True:
            await asyncio.sleep(RETRY_SECONDS)
            if not self._may_pass(self._offer(await _outcome_of(in_background(look_quietly)))):
                return

    def _may_pass(self, problem: CannotOpen | None) -> bool:
        if not problem or problem.obstacle not in _MAY_PASS or isinstance(problem, Corrupt):
            return False
        # With no store yet, a quiet attempt would race the open prompt to make one.
        return bool(self.passphrase or os_keyring.CAN_LOOK_QUIETLY) and self.has_store


async def _outcome_of(attempt: Future[DataKey]) -> DataKey | CannotOpen:
    try:
        return await asyncio.wrap_future(attempt)
    except CannotOpen as problem:
        return problem
    except Exception as error:
        _log.exception("Getting the key failed")
        failure = tr("Conch failed to open its store ({type}).", type=type(error).__name__)
        return CannotOpen(Obstacle.UNREADABLE, failure)
