from pathlib import Path

from conch_desktop.assistants.assistant import Assistant, Wiring, applications_folder, folder_from
from conch_desktop.assistants.settings.edits import Edit, JsonServer
from conch_desktop.core.i18n import tr

# An install from the Microsoft Store sees this folder in place of %APPDATA%.
_STORE_PACKAGE = Path("Packages", "Claude_pzs8sxrjxfjjc", "LocalCache", "Roaming")


class ClaudeDesktop(Assistant):
    """Claude Desktop: MCP alone."""

    name = "claude-desktop"
    title = "Claude Desktop"
    mcp_names = ("claude-ai", "claude-desktop")
    left_to_do = tr("Quit Claude Desktop fully, and start it again.")

    def folder(self) -> Path:
        packaged = folder_from("LOCALAPPDATA", Path.home() / "AppData" / "Local") / _STORE_PACKAGE
        return (packaged if packaged.is_dir() else applications_folder()) / "Claude"

    def edits(self, wiring: Wiring) -> list[Edit]:
        return [JsonServer(self.folder() / "claude_desktop_config.json", "mcpServers", wiring.server)]
