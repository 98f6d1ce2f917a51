from pathlib import Path

from conch_desktop.assistants.assistant import Assistant, folder_from
from conch_desktop.assistants.settings.edits import Edit, JsonServer
from conch_desktop.assistants.wiring import Wiring
from conch_desktop.core.i18n import tr


class Cline(Assistant):
    """Cline: MCP alone."""

    name = "cline"
    title = "Cline"
    mcp_names = ("cline", "@cline/")
    program = "cline"
    left_to_do = tr("Start a new task in Cline, and ask it what it remembers about you.")
    project_places = (".clinerules", ".clinerules/", ".cline/rules/", "memory-bank/")

    def folder(self) -> Path:
        return folder_from("CLINE_DIR", Path.home() / ".cline")

    def memory_places(self) -> list[Path]:
        return [Path.home() / "Documents" / "Cline" / "Rules", self.folder() / "rules"]

    def edits(self, wiring: Wiring) -> list[Edit]:
        settings = self.folder() / "data" / "settings" / "cline_mcp_settings.json"
        return [JsonServer(settings, "mcpServers", wiring.server("--client", self.name))]
