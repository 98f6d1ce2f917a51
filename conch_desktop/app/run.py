"""`conch-desktop` with no command: one instance for each home folder."""

import gc
import os
import sys
import time
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from conch_desktop.app.startup import (
    NO_SCREEN,
    CannotStart,
    forbid_core_dumps,
    has_screen,
    passphrase_from_file,
    prepare_home,
    release_stamp,
)
from conch_desktop.bridge.client import Client, Unreachable

if TYPE_CHECKING:
    from filelock import BaseFileLock

_OTHER_INSTANCE_SECONDS = 20
_UPGRADED = 75


def show_running(home: str, *, background: bool) -> bool:
    """False if no instance answers."""
    try:
        with Client(home) as client:
            token = os.environ.get("XDG_ACTIVATION_TOKEN", "")[:1000]
            client.call("status" if background else "internal.show", activation_token=token)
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
    forbid_core_dumps()

    from filelock import FileLock

    # Taken before the socket: a second listener would silently take over the first one's path.
    lock = FileLock(Path(home, "conch.lock"), mode=0o600)
    if not _acquire(lock, home, background=background):
        return
    try:
        was_upgraded = _run_alone(Path(home), passphrase, background)
    finally:
        lock.release()
    if was_upgraded:
        from conch_desktop.bridge.launcher import relaunch

        relaunch(home)


def _acquire(lock: "BaseFileLock", home: str, *, background: bool) -> bool:
    """False if another instance, which was still starting, has answered meanwhile."""
    deadline = time.monotonic() + _OTHER_INSTANCE_SECONDS
    while time.monotonic() < deadline:
        try:
            lock.acquire(timeout=0.1)
        except TimeoutError:
            if show_running(home, background=background):
                return False
        except OSError as error:
            raise CannotStart(f"Conch can't write in its folder {home}.") from error
        else:
            return True
    raise CannotStart("Another Conch is using this folder, and doesn't answer.")


def _run_alone(home: Path, passphrase: str | None, background: bool) -> bool:
    """True if it stopped to make way for a newer release."""
    # numpy's thread pool would spin between searches, and only slows products this small.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # numpy and SQLite give up the interpreter often, and each time wait this long to get it back from a busy thread.
    sys.setswitchinterval(0.0005)
    gc.disable()  # starting makes many objects that all stay, and collecting among them is wasted time
    from conch_desktop.service.unlocker import begin_unlocking

    # Qt's binding can abort the process if it starts up while another thread is importing, so it comes first.
    import_module("conch_desktop.ui.shell.events")
    running = release_stamp()
    key = begin_unlocking(home, passphrase)  # meanwhile the rest is imported
    from conch_desktop.app.parts import Conch
    from conch_desktop.ui.shell.application import create_application
    from conch_desktop.ui.shell.upgrades import UpgradeWatcher

    app = create_application()
    conch = Conch(home, passphrase, background=background, key=key)
    told: set[str] = set()

    def tell_once(problem: Exception) -> None:
        if str(problem) not in told:
            told.add(str(problem))
            print(problem, file=sys.stderr, flush=True)

    conch.signals.still_locked.connect(tell_once)

    def make_way() -> None:
        # A passphrase that was typed would have to be typed again.
        comes_back_open = passphrase or not conch.desktop.actions.overview.has_passphrase
        if comes_back_open and not conch.desktop.is_in_use:
            app.exit(_UPGRADED)

    watcher = UpgradeWatcher(running, release_stamp)
    watcher.upgraded.connect(make_way)
    gc.freeze()
    gc.enable()
    try:
        return app.exec() == _UPGRADED
    finally:
        conch.stop()
