from pathlib import Path

from conch_desktop.assistants.assistant import Assistant, Wiring
from conch_desktop.assistants.settings.edits import Edit, JsonServer
from conch_desktop.core.i18n import tr


class Cursor(Assistant):
    """Cursor: MCP alone."""

    name = "cursor"
    title = "Cursor"
    mcp_names = ("cursor",)
    program = "cursor"
    left_to_do = tr("Restart Cursor, and turn Conch on under MCP in its settings if it is off.")

    def folder(self) -> Path:
        return Path.home() / ".cursor"

    def edits(self, wiring: Wiring) -> list[Edit]:
        return [JsonServer(self.folder() / "mcp.json", "mcpServers", wiring.server)]
