"""Tries to get the key, on threads that block neither the window nor the app's exit, and tries again."""

import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Slot

from conch_desktop.core.errors import CannotOpen, Corrupt, Obstacle
from conch_desktop.core.i18n import tr
from conch_desktop.core.progress import Progress
from conch_desktop.gate.snapshot import Snapshot
from conch_desktop.rpc.host import Host
from conch_desktop.ui.shell.events import EventSignals
from conch_desktop.vault.database import opening, set_store_aside, store_exists
from conch_desktop.vault.keys import os_keyring, unlock
from conch_desktop.vault.keys.key import Key

if TYPE_CHECKING:
    from conch_desktop.gate.restoring import Preview

# A keyring that takes longer than this is showing its prompt.
KEYRING_PATIENCE = 3.0
_RETRY_MS = 2000
_MAY_PASS = (Obstacle.LOCKED, Obstacle.UNREACHABLE, Obstacle.MISSING, Obstacle.UNREADABLE)
_log = logging.getLogger(__name__)


class Unlocker(QObject):
    def __init__(self, home: Path, host: Host, news: EventSignals, passphrase: str | None = None) -> None:
        super().__init__()
        self._home = home
        self._host = host
        self.refused = news.refused
        self._refuse = partial(news.post, "refused")
        self._passphrase = passphrase
        self._quiet_attempt: threading.Thread | None = None
        self._prompt_showing = QTimer(self, singleShot=True, interval=int(KEYRING_PATIENCE * 1000))
        self._prompt_showing.timeout.connect(self._report_prompt)
        self._retry = QTimer(self, interval=_RETRY_MS)
        self._retry.timeout.connect(self._look_quietly)
        news.opened.connect(self._settle)
        news.blocked.connect(self._note_blocked)

    @property
    def patience(self) -> float | None:
        """How long the first attempt may keep callers waiting."""
        return None if self._passphrase else KEYRING_PATIENCE

    @property
    def has_store(self) -> bool:
        return store_exists(self._home)

    def try_again(self) -> None:
        self.wait_for(unlock.begin_unlocking(self._home, self._passphrase))

    def wait_for(self, key: Future[Key]) -> None:
        if not self._passphrase:
            self._prompt_showing.start()
        self._attempt(key.result, self._host.offer)

    def use_passphrase(self, passphrase: str) -> None:
        self._attempt(partial(unlock.unlock_with_passphrase, self._home, passphrase), self._refuse)

    def check_passphrase(self, passphrase: str) -> None:
        """Blocks. Raises CannotOpen."""
        unlock.unlock_with_passphrase(self._home, passphrase)

    def use_recovery_code(self, code: str, new_passphrase: str | None) -> None:
        passphrase = new_passphrase or self._passphrase
        self._attempt(partial(unlock.unlock_with_recovery_code, self._home, code, passphrase), self._refuse)

    def stage_backup(
        self, backup: "Preview", present: Snapshot | None, passphrase: str | None, progress: Progress
    ) -> Path:
        """Blocks. Raises ConchError: with no keyring, a CannotOpen that asks for `passphrase`."""
        from conch_desktop.gate.restoring import stage

        has_its_key = present and present.key.secret == backup.key.secret
        slots = (
            present.slots
            if present and has_its_key
            else unlock.new_home_for(backup.key, passphrase or self._passphrase)
        )
        progress.total = backup.records
        return stage(self._home, backup, slots, present, time.time(), progress.advance)

    def switch_to(self, staged: Path, backup: "Preview") -> None:
        self._host.replace_store(staged, backup.key)

    def start_again(self) -> None:
        """Sets the store aside, and makes a new one."""
        try:
            with opening():
                set_store_aside(self._home)
        except CannotOpen as problem:
            self._refuse(problem)
        else:
            self.try_again()

    def _attempt(self, get_key: Callable[[], Key], failed: Callable[[CannotOpen], None]) -> threading.Thread:
        def run() -> None:
            try:
                self._host.offer(get_key())
            except CannotOpen as problem:
                failed(problem)
            except Exception as error:
                _log.exception("Getting the key failed")
                failed(
                    CannotOpen(
                        Obstacle.UNREADABLE, tr("Conch failed to open its store ({type}).", type=type(error).__name__)
                    )
                )

        thread = threading.Thread(target=run, daemon=True)
        thread.start()
        return thread

    @Slot()
    def _look_quietly(self) -> None:
        if not (self._quiet_attempt and self._quiet_attempt.is_alive()):
            look: Callable[[], Key] = partial(unlock.unlock_with_keyring, self._home, may_prompt=False)
            if self._passphrase:
                look = partial(unlock.unlock_with_passphrase, self._home, self._passphrase)
            self._quiet_attempt = self._attempt(look, self._host.offer)

    @Slot()
    def _report_prompt(self) -> None:
        self._host.offer(os_keyring.keyring_locked())

    @Slot(object)
    def _note_blocked(self, problem: CannotOpen) -> None:
        self._settle()
        # With no store yet, a quiet attempt would race the open prompt to make one.
        may_pass = problem.obstacle in _MAY_PASS and not isinstance(problem, Corrupt)
        if may_pass and (self._passphrase or os_keyring.CAN_LOOK_QUIETLY) and self.has_store:
            self._retry.start()

    @Slot()
    def _settle(self) -> None:
        self._prompt_showing.stop()
        self._retry.stop()
