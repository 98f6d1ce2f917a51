import sys
from pathlib import Path

from conch_desktop.assistants.assistant import Assistant, applications_folder
from conch_desktop.assistants.settings.edits import Edit, JsonServer
from conch_desktop.assistants.wiring import Wiring
from conch_desktop.core.i18n import tr


class Zed(Assistant):
    """Zed: MCP alone."""

    name = "zed"
    title = "Zed"
    mcp_names = ("zed",)
    left_to_do = tr("Open Zed's agent panel, and ask it what it remembers about you.")

    def folder(self) -> Path:
        if sys.platform == "darwin":
            return Path.home() / ".config" / "zed"
        return applications_folder() / ("Zed" if sys.platform == "win32" else "zed")

    def edits(self, wiring: Wiring) -> list[Edit]:
        return [JsonServer(self.folder() / "settings.json", "context_servers", wiring.server("--client", self.name))]
