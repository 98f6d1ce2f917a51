"""Conch with no screen. Nothing here loads Qt."""

import getpass
import signal
import sys
import threading
import time
from concurrent.futures import Future
from pathlib import Path

from conch_desktop.app.listening import listen
from conch_desktop.app.startup import CannotStart, release_stamp
from conch_desktop.core.errors import CannotOpen, Obstacle
from conch_desktop.core.i18n import tr
from conch_desktop.model.events import Event, MemoryChanged, Opened, StillLocked, WindowRequested
from conch_desktop.service.host import Face, Host
from conch_desktop.service.owner_api import OwnerApi
from conch_desktop.service.unlocker import begin_unlocking
from conch_desktop.vault.keys.key import DataKey
from conch_desktop.vault.switching import has_store

_UPGRADE_SECONDS = 60
_PUSH_SECONDS = 60  # one notice on the phone stands for all that is held meanwhile
_TO_UNLOCK = "Run `conch-desktop unlock` at a terminal, or set CONCH_PASSPHRASE_FILE."


def serve(home: Path, passphrase: str | None, face: Face) -> bool:
    """Until it is told to stop. True if that was to make way for a newer release. Raises CannotStart."""
    host, running = Host(home, passphrase, face), release_stamp()
    watcher = _Watcher(host)
    listen(host, _first_attempt(host, passphrase))
    try:
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda *_: watcher.stops.set())
        while not watcher.stops.wait(_UPGRADE_SECONDS):
            # A passphrase that was typed would have to be typed again.
            if passphrase and release_stamp() not in (running, None):
                return True
    finally:
        host.stop()
    return False


def _first_attempt(host: Host, passphrase: str | None) -> Future[DataKey]:
    """A new store never gets its key from a keyring here, since nobody could then answer its cards."""
    is_new = not has_store(host.home)
    needs_one = not passphrase and (is_new or host.unlocker.takes_a_passphrase)
    if needs_one and host.face == "serving" and sys.stdin and sys.stdin.isatty():
        attempt = begin_unlocking(host.home, _typed_passphrase(is_new=is_new))
        if isinstance(problem := attempt.exception(), CannotOpen):
            raise CannotStart(str(problem))
        return attempt
    if not needs_one:
        return begin_unlocking(host.home, passphrase)
    locked = Future[DataKey]()
    locked.set_exception(CannotOpen(Obstacle.PASSPHRASE, f"Conch needs the person's passphrase. {_TO_UNLOCK}"))
    return locked


def _typed_passphrase(*, is_new: bool) -> str:
    try:
        typed = getpass.getpass("Choose a passphrase: " if is_new else "Passphrase: ")
        if is_new and getpass.getpass("The same again: ") != typed:
            raise CannotStart("The two passphrases differ, so nothing was made.")
    except (EOFError, KeyboardInterrupt):
        typed = ""
    if not typed.strip():
        raise CannotStart("No passphrase was given.")
    return typed


class _Watcher:
    """Does for the service's events what the tray would."""

    def __init__(self, host: Host) -> None:
        self._host, self.stops = host, threading.Event()
        self._said, self._pushed_at = "", -float(_PUSH_SECONDS)
        host.events.add(self._follow)

    def _follow(self, event: Event) -> None:
        match event:
            case StillLocked():
                self._say(str(event.problem))
            case Opened():
                self._say(self._greeting())
            case WindowRequested() if self._host.face == "standing-in":
                self.stops.set()
            case MemoryChanged(before=before, after=after) if after.awaits_answer:
                if not (before and before.awaits_answer) and time.monotonic() - self._pushed_at > _PUSH_SECONDS:
                    self._pushed_at = time.monotonic()
                    wording = tr("Conch wants to check with you"), tr("A memory is waiting for your OK.")
                    OwnerApi(self._host).servers.notify_phone(*wording)

    def _greeting(self) -> str:
        vault = self._host.opened().store.vault
        if vault.damage:
            return "Conch found damage to its files. `conch-desktop review` has the report."
        advice = " Run `conch-desktop unlock` to see your recovery code." if vault.unsaved_recovery_code else ""
        return f"Conch is ready.{advice}"

    def _say(self, sentence: str) -> None:
        if sentence != self._said:
            self._said = sentence
            print(sentence, file=sys.stderr, flush=True)
