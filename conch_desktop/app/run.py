"""`conch-desktop` with no command: one instance for each home folder."""

import gc
import os
import sys
import time
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from conch_desktop.app.startup import (
    CannotStart,
    forbid_core_dumps,
    keep_one_heap,
    passphrase_from_file,
    prepare_home,
    release_stamp,
)
from conch_desktop.bridge.client import CallError, Client, Unreachable
from conch_desktop.bridge.launcher import has_screen, relaunch

if TYPE_CHECKING:
    from filelock import BaseFileLock

_OTHER_INSTANCE_SECONDS = 20
_UPGRADED = 75
_NO_SCREEN = "This session has no screen for Conch's window; `conch-desktop serve` runs Conch without one."
_SERVING = "Conch is running with no screen, so it has no window; `conch-desktop review` shows its cards."


def show_running(home: str, *, background: bool, wants_window: bool) -> bool:
    """False if no instance answers, or one with no screen is making way. Raises CannotStart."""
    try:
        with Client(home) as client:
            face = _face_of(client)
            makes_way = wants_window and face == "standing-in"
            if face != "window" and not (background or makes_way):
                raise CannotStart(_SERVING)
            if makes_way or not background:
                client.call("internal.show", activation_token=os.environ.get("XDG_ACTIVATION_TOKEN", "")[:1000])
    except Unreachable:
        return False
    return not makes_way


def _face_of(client: Client) -> str:
    try:
        return str(client.call("internal.circumstances")["face"])
    except CallError:  # the release before this one is still running
        return "window"


def run(home: str, *, background: bool, serves: bool = False) -> None:
    """Returns when the app quits, or at once if another instance is running. Raises CannotStart."""
    wants_window = has_screen() and not serves
    is_running = partial(show_running, home, background=background, wants_window=wants_window)
    if is_running():
        if serves:
            raise CannotStart("Conch is running already.")
        return
    if not (wants_window or background):
        raise CannotStart(_NO_SCREEN)
    passphrase = passphrase_from_file()
    prepare_home(Path(home))
    forbid_core_dumps()
    keep_one_heap()

    from filelock import FileLock

    # Taken before the socket: a second listener would silently take over the first one's path.
    lock = FileLock(Path(home, "conch.lock"), mode=0o600)
    if not _acquire(lock, home, is_running):
        return
    # numpy's thread pool would spin between searches, and only slows products this small.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # numpy and SQLite give up the interpreter often, and each time wait this long to get it back from a busy thread.
    sys.setswitchinterval(0.0005)
    try:
        if wants_window:
            was_upgraded = _run_with_a_window(Path(home), passphrase, background)
        else:
            from conch_desktop.app.headless import serve

            was_upgraded = serve(Path(home), passphrase, "serving" if serves else "standing-in")
    finally:
        lock.release()
    if was_upgraded:
        relaunch(home, "serve" if serves else "--background")


def _acquire(lock: "BaseFileLock", home: str, is_running: Callable[[], bool]) -> bool:
    """False if another instance, which was still starting, has answered meanwhile."""
    deadline = time.monotonic() + _OTHER_INSTANCE_SECONDS
    while time.monotonic() < deadline:
        try:
            lock.acquire(timeout=0.1)
        except TimeoutError:
            if is_running():
                return False
        except OSError as error:
            raise CannotStart(f"Conch can't write in its folder {home}.") from error
        else:
            return True
    raise CannotStart("Another Conch is using this folder, and doesn't answer.")


def _run_with_a_window(home: Path, passphrase: str | None, background: bool) -> bool:
    """True if it stopped to make way for a newer release."""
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
