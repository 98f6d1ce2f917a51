import sys
from pathlib import Path

from conch_desktop.assistants.assistant import Assistant, applications_folder, folder_from
from conch_desktop.assistants.settings.edits import Edit
from conch_desktop.assistants.settings.yaml_server import YamlServer
from conch_desktop.assistants.wiring import Wiring
from conch_desktop.core.i18n import tr
from conch_desktop.core.identity import SERVER


class Goose(Assistant):
    """Goose: MCP alone. Another program has its command's name, so only its folder shows that it is here."""

    name = "goose"
    title = "Goose"
    mcp_names = ("goose",)
    left_to_do = tr("Start a new session in Goose, and ask it what it remembers about you.")

    def folder(self) -> Path:
        if sys.platform == "win32":
            return applications_folder() / "Block" / "goose" / "config"
        return folder_from("XDG_CONFIG_HOME", Path.home() / ".config") / "goose"

    def edits(self, wiring: Wiring) -> list[Edit]:
        command, *arguments = (*wiring.mcp, "--client", self.name)
        entry = {"enabled": True, "type": "stdio", "name": SERVER, "cmd": command, "args": arguments, "timeout": 60}
        return [YamlServer(self.folder() / "config.yaml", "extensions", entry)]
