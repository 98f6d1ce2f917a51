from pathlib import Path

from conch_desktop.assistants.assistant import Assistant
from conch_desktop.assistants.settings.edits import Edit, JsonServer
from conch_desktop.assistants.wiring import Wiring
from conch_desktop.core.i18n import tr


class LmStudio(Assistant):
    """LM Studio: MCP alone."""

    name = "lm-studio"
    title = "LM Studio"
    mcp_names = ("lmstudio", "lm studio")
    left_to_do = tr("Turn on mcp/conch among a chat's integrations, and ask it what it remembers about you.")

    def folder(self) -> Path:
        return Path.home() / ".lmstudio"

    def edits(self, wiring: Wiring) -> list[Edit]:
        return [JsonServer(self.folder() / "mcp.json", "mcpServers", wiring.server("--client", self.name))]
