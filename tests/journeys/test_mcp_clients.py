"""Both kinds of MCP, a client's roots, and the extension for Claude Desktop, with real processes."""

import asyncio
import json
import shutil
import subprocess
import zipfile

import pytest
from mcp import Client, StdioServerParameters, types

from tests.support import clients
from tests.support.clients.namespace import PROGRAMS
from tests.support.isolation import IN_CI, PATH
from tests.support.process import COMMAND

NOTE = {"text": "The build needs Node 22", "kind": "project"}


def save_a_note(server, **options):
    async def chat():
        async with Client(server, **options) as client:
            await client.list_tools()
            return client.protocol_version, (await client.call_tool("remember", NOTE)).content[0].text

    return asyncio.run(chat())


def projects(app):
    return [memory["project"] for memory in json.loads(app.run("export").stdout)["memories"]]


@pytest.mark.parametrize(("mode", "version"), [("legacy", "2025-11-25"), ("auto", "2026-07-28")])
def test_a_server_started_in_the_home_folder_has_the_clients_root_for_its_project(mode, version, app):
    (project := app.folder / "my café").mkdir()

    async def roots(_):
        return types.ListRootsResult(roots=[types.Root(uri=project.as_uri())])

    server = StdioServerParameters(command=COMMAND, args=["mcp"], env=app.env, cwd=app.folder)
    assert save_a_note(server, mode=mode, list_roots_callback=roots)[0] == version
    assert projects(app) == [str(project)]


@pytest.mark.parametrize(("folder", "has_a_project"), [("{home}/shop", True), ("${workspaceFolder}", False)])
def test_a_client_can_name_the_folder_and_itself_in_its_settings(folder, has_a_project, app):
    arguments = ["mcp", "--client", "zed", "--folder", folder.replace("{home}", str(app.folder))]
    save_a_note(StdioServerParameters(command=COMMAND, args=arguments, env=app.env, cwd=app.folder))
    (memory,) = json.loads(app.run("export").stdout)["memories"]
    assert (memory["assistant"], memory["project"]) == ("zed", str(app.folder / "shop") if has_a_project else None)


def test_the_extension_passes_its_makers_validator_and_reaches_conch(app, tmp_path):
    if reason := clients.missing():
        (pytest.fail if IN_CI else pytest.skip)(f"the validator wasn't run: {reason}")
    assert "conch.mcpb" in app.run("connect", "claude-desktop", "--yes").stdout
    zipfile.ZipFile(app.home / "conch.mcpb").extractall(unpacked := tmp_path / "extension")
    node = shutil.which("node", path=PATH)
    validate = [node, PROGRAMS / "mcpb", "validate", unpacked / "manifest.json"]
    assert subprocess.run(validate, env=app.env, capture_output=True).returncode == 0
    (argument,) = json.loads((unpacked / "manifest.json").read_text())["server"]["mcp_config"]["args"]
    server = StdioServerParameters(
        command=node, args=[argument.replace("${__dirname}", str(unpacked))], cwd="/", env={"HOME": str(app.folder)}
    )
    assert save_a_note(server)[1].startswith("Remembered")
