"""`conch-desktop` with no command: one instance for each home folder."""

import gc
import os
import sys
import time
from pathlib import Path

from conch_desktop.app.startup import (
    NO_SCREEN,
    CannotStart,
    has_screen,
    passphrase_from_file,
    prepare_home,
    release_stamp,
)
from conch_desktop.bridge.client import Client, Unreachable

_OTHER_INSTANCE_SECONDS = 20
_UPGRADED = 75


def show_running(home: str, *, background: bool) -> bool:
    """False if no instance answers."""
    try:
        with Client(home) as client:
            client.call("status" if background else "internal.show")
    except Unreachable:
        return False
    return True


def run(home: str, *, background: bool) -> None:
    """Returns when the app quits, or at once if another instance is running. Raises CannotStart."""
    if show_running(home, background=background):
        return
    if not has_screen():
        raise CannotStart(NO_SCREEN)
    passphrase = passphrase_from_file()
    prepare_home(Path(home))

    from PySide6.QtCore import QLockFile

    # Taken before the socket: a second listener would silently take over the first one's path.
    lock = QLockFile(str(Path(home, "conch.lock")))
    lock.setStaleLockTime(0)
    deadline = time.monotonic() + _OTHER_INSTANCE_SECONDS
    while not lock.tryLock(100):
        if lock.error() != QLockFile.LockError.LockFailedError:
            raise CannotStart(f"Conch can't write in its folder {home}.")
        if show_running(home, background=background):  # it was still starting
            return
        if time.monotonic() > deadline:
            raise CannotStart("Another Conch is using this folder, and doesn't answer.")
    try:
        was_upgraded = _run_alone(Path(home), passphrase, background)
    finally:
        lock.unlock()
    if was_upgraded:
        from conch_desktop.bridge.launcher import relaunch

        relaunch(home)


def _run_alone(home: Path, passphrase: str | None, background: bool) -> bool:
    """True if it stopped to make way for a newer release."""
    # numpy's thread pool would spin between searches, and only slows products this small.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # numpy and SQLite give up the interpreter often, and each time wait this long to get it back from a busy thread.
    sys.setswitchinterval(0.0005)
    gc.disable()  # starting makes many objects that all stay, and collecting among them is wasted time
    from conch_desktop.vault.keys.unlock import begin_unlocking

    running = release_stamp()
    key = begin_unlocking(home, passphrase)  # meanwhile the rest is imported
    from conch_desktop.app.parts import Conch
    from conch_desktop.app.qt import create_application
    from conch_desktop.app.upgrades import UpgradeWatcher

    app = create_application()
    conch = Conch(home, passphrase, background=background, key=key)
    told: set[str] = set()

    def tell_once(problem: Exception) -> None:
        if str(problem) not in told:
            told.add(str(problem))
            print(problem, file=sys.stderr, flush=True)

    conch.news.blocked.connect(tell_once)

    def make_way() -> None:
        # A passphrase that was typed would have to be typed again.
        comes_back_open = passphrase or not conch.desktop.actions.overview.has_passphrase
        if comes_back_open and not conch.desktop.is_in_use:
            app.exit(_UPGRADED)

    watcher = UpgradeWatcher(running)
    watcher.upgraded.connect(make_way)
    gc.freeze()
    gc.enable()
    try:
        return app.exec() == _UPGRADED
    finally:
        conch.stop()
