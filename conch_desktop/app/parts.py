"""The running app's parts, wired together."""

from pathlib import Path

from conch_desktop.app.startup import CannotStart
from conch_desktop.assistants.assistant import Wiring
from conch_desktop.server.host import Host
from conch_desktop.server.opener import Opener
from conch_desktop.ui.desktop import Desktop


class Conch:
    def __init__(self, home: Path, passphrase: str | None) -> None:
        self.host = Host(home)
        self.opener = Opener(home, self.host, passphrase)
        self.desktop = Desktop(self.host, self.opener, Wiring.of_this_conch(str(home)))

    def start(self, *, background: bool) -> None:
        try:
            self.host.start(self.opener.patience)
        except OSError as error:
            raise CannotStart(f"Conch can't open its socket: {error}.") from error
        self.opener.try_again()
        self.desktop.start(background=background)

    def stop(self) -> None:
        self.desktop.window.settings_page.model.cancel()
        self.host.stop()
        self.desktop.tray.hide()
