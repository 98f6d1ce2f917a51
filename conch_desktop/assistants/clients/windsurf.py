from pathlib import Path

from conch_desktop.assistants.assistant import Assistant
from conch_desktop.assistants.settings.edits import Edit, JsonServer
from conch_desktop.assistants.wiring import Wiring
from conch_desktop.core.i18n import tr


class Windsurf(Assistant):
    """Windsurf, also called Devin Desktop: MCP alone."""

    name = "windsurf"
    title = "Windsurf"
    mcp_names = ("windsurf", "devin")
    program = "windsurf"
    left_to_do = tr("Refresh the MCP servers in Windsurf, and ask it what it remembers about you.")
    project_places = (".windsurfrules", ".windsurf/rules/", ".devin/rules/")

    def folder(self) -> Path:
        return Path.home() / ".codeium" / "windsurf"

    def memory_places(self) -> list[Path]:
        return [self.folder() / "memories"]

    def edits(self, wiring: Wiring) -> list[Edit]:
        return [JsonServer(self.folder() / "mcp_config.json", "mcpServers", wiring.server("--client", self.name))]
