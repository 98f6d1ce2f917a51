"""The running app's parts, wired together."""

from concurrent.futures import Future
from pathlib import Path
from typing import TYPE_CHECKING

from conch_desktop.app.startup import CannotStart
from conch_desktop.rpc.host import Host
from conch_desktop.ui.shell.events import EventSignals
from conch_desktop.ui.shell.unlocker import Unlocker
from conch_desktop.vault.keys.key import Key
from conch_desktop.vault.keys.unlock import begin_unlocking

if TYPE_CHECKING:
    from conch_desktop.ui.shell.desktop import Desktop

# An assistant may be waiting, and the two threads share one interpreter: the store gets this long a start.
_HEAD_START_SECONDS = 1.0


class Conch:
    """`key` is an attempt that has already begun. Raises CannotStart."""

    def __init__(self, home: Path, passphrase: str | None, *, background: bool, key: Future[Key] | None = None) -> None:
        self.news = EventSignals()
        self.host = Host(home, self.news.post)
        self.opener = Unlocker(home, self.host, self.news, passphrase)
        try:
            self.host.start(self.opener.patience)
        except OSError as error:
            raise CannotStart(f"Conch can't open its socket: {error}.") from error
        try:
            self.opener.wait_for(key or begin_unlocking(home, passphrase))
            self.host.has_tried_to_open.wait(_HEAD_START_SECONDS)
            self.desktop = self._show_desktop(home, background)
        except BaseException:
            self.host.stop()
            raise

    def _show_desktop(self, home: Path, background: bool) -> "Desktop":
        from conch_desktop.assistants.assistant import Wiring
        from conch_desktop.ui.shell.desktop import Desktop

        desktop = Desktop(self.host, self.news, self.opener, Wiring.of_this_conch(str(home)))
        desktop.start(background=background)
        return desktop

    def stop(self) -> None:
        self.desktop.stop()
        self.host.stop()
        self.news.close()
