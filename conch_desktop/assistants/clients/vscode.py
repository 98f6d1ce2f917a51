from pathlib import Path

from conch_desktop.assistants.assistant import Assistant, Wiring, applications_folder
from conch_desktop.assistants.settings.edits import Edit, JsonServer
from conch_desktop.core.i18n import tr


class VsCode(Assistant):
    """VS Code: MCP alone."""

    name = "vscode"
    title = "VS Code"
    mcp_names = ("visual studio code", "vscode")
    program = "code"
    left_to_do = tr("Reload VS Code, and trust the Conch server when it asks.")

    def folder(self) -> Path:
        return applications_folder() / "Code" / "User"

    def edits(self, wiring: Wiring) -> list[Edit]:
        return [JsonServer(self.folder() / "mcp.json", "servers", {"type": "stdio", **wiring.server})]
