import io
import json
import sys
import zipfile
from pathlib import Path

from conch_desktop import __version__
from conch_desktop.assistants.assistant import Assistant, Package, applications_folder, folder_from
from conch_desktop.assistants.settings.edits import Edit, JsonServer
from conch_desktop.assistants.settings.files import has_conch
from conch_desktop.assistants.wiring import Wiring
from conch_desktop.bridge.tools import TOOLS
from conch_desktop.core.i18n import tr
from conch_desktop.core.identity import SERVER
from conch_desktop.core.resources import read_resource

# An install from the Microsoft Store sees this folder in place of %APPDATA%.
_STORE_PACKAGE = Path("Packages", "Claude_pzs8sxrjxfjjc", "LocalCache", "Roaming")
_RELAY = "server/index.js"


class ClaudeDesktop(Assistant):
    """Claude Desktop: MCP alone, as an extension. It rewrites its settings file, and loses what is added meanwhile."""

    name = "claude-desktop"
    title = "Claude Desktop"
    mcp_names = ("claude-ai", "claude-desktop", "local-agent-mode")  # the last is Cowork, and its Code tab
    left_to_do = tr("Press Install if Claude Desktop asks, start a new chat, and ask it what it remembers about you.")

    def folder(self) -> Path:
        packaged = folder_from("LOCALAPPDATA", Path.home() / "AppData" / "Local") / _STORE_PACKAGE
        return (packaged if packaged.is_dir() else applications_folder()) / "Claude"

    def edits(self, wiring: Wiring) -> list[Edit]:
        """An entry that is there is kept up. On Linux, where nothing is known to open an extension, one is added."""
        entry = JsonServer(self.folder() / "claude_desktop_config.json", "mcpServers", wiring.server())
        return [entry] if sys.platform == "linux" or has_conch(entry) else []

    def package(self, wiring: Wiring) -> Package:
        relay = read_resource("relay.js").decode().replace("__COMMAND__", json.dumps(wiring.mcp))
        manifest = {
            "manifest_version": "0.3",
            "name": SERVER,
            "display_name": "Conch",
            "version": __version__,
            "description": "One memory for all your AI assistants. It uses the Conch app on this computer.",
            "author": {"name": "Conch Desktop"},
            "license": "MIT",
            "server": {
                "type": "node",  # which comes with Claude Desktop
                "entry_point": _RELAY,
                "mcp_config": {"command": "node", "args": [f"${{__dirname}}/{_RELAY}"]},
            },
            "tools": [{"name": tool["name"], "description": tool["description"]} for tool in TOOLS],
        }
        with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
            for name, text in (("manifest.json", json.dumps(manifest, indent=2)), (_RELAY, relay)):
                archive.writestr(zipfile.ZipInfo(name), text)
        is_installed = any(self.folder().glob(f"Claude Extensions/*.{SERVER}/manifest.json"))
        how_to_remove = tr("Remove the Conch extension under Extensions in Claude Desktop's settings.")
        return Package(Path(wiring.home, "conch.mcpb"), data.getvalue(), is_installed, how_to_remove)
