"""The running app's parts, wired together."""

from concurrent.futures import Future
from pathlib import Path

from conch_desktop.app.listening import listen
from conch_desktop.service.host import Host
from conch_desktop.service.owner_api import OwnerApi
from conch_desktop.ui.shell.events import EventSignals
from conch_desktop.vault.keys.key import DataKey

# An assistant may be waiting, and the two threads share one interpreter: the store gets this long a start.
_HEAD_START_SECONDS = 1.0


class Conch:
    """The service, with the socket on its assistants' API and the desktop on its owner's."""

    def __init__(
        self, home: Path, passphrase: str | None, *, background: bool, key: Future[DataKey] | None = None
    ) -> None:
        """`key` is an attempt to unlock that has already begun. Raises CannotStart."""
        self.host = Host(home, passphrase)
        self.signals = EventSignals(self.host.events)
        listen(self.host, key)
        try:
            self.host.has_tried_to_open.wait(_HEAD_START_SECONDS)
            from conch_desktop.ui.shell.desktop import Desktop

            self.desktop = Desktop(OwnerApi(self.host), self.signals)
            self.desktop.start(background=background)
        except BaseException:
            self.host.stop()
            raise

    def stop(self) -> None:
        self.desktop.stop()
        self.host.stop()
        self.signals.close()
