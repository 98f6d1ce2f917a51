"""`conch-desktop mcp` with the official SDK as its client, and `conch-desktop hook`, as real processes."""

import asyncio
import json
import os
import signal
import socket
import struct
import subprocess
from contextlib import asynccontextmanager

import pytest
from filelock import FileLock
from mcp import Client, StdioServerParameters

from conch_desktop.bridge.tools import INSTRUCTIONS, TOOLS
from tests.assistants.conftest import payload
from tests.support import story
from tests.support.process import COMMAND, PATIENCE


@asynccontextmanager
async def assistant(app, env=None):
    server = StdioServerParameters(command=COMMAND, args=["mcp", "--home", str(app.home)], env=env or app.env)
    async with Client(server) as client:

        async def call(tool, **arguments):
            result = await client.call_tool(tool, arguments)
            return ("failed: " if result.is_error else "") + result.content[0].text

        yield client, call


def stop_whichever_listens(app):
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(os.path.realpath(app.home / "conch.sock"))
        pid = struct.unpack("III", connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12))[0]
    os.kill(pid, signal.SIGTERM)
    with FileLock(app.home / "conch.lock", timeout=PATIENCE):
        pass


def test_all_definitions_fit_in_3000_characters():
    assert len(json.dumps(TOOLS) + INSTRUCTIONS) <= 3000


def test_the_three_tools_and_a_restart(app):
    async def chat():
        async with assistant(app) as (client, call):
            tools = {tool.name: tool.annotations for tool in (await client.list_tools()).tools}
            assert {name: hints.read_only_hint for name, hints in tools.items()} == {
                "remember": False,
                "recall": True,
                "forget": False,
            }
            saved = await call("remember", text="Lives in Leeds")
            assert (
                await call("remember", text=story.PLANT)
                == "Waiting for the person; don't save it again in other words."
            )
            assert "Lives in Leeds" in await call("remember", text="Lives in York")
            assert await call("remember", text="x" * 2001) == (
                "failed: Nothing was saved. A memory can have at most 2,000 characters."
            )
            app.stop()
            app.start()
            assert await call("recall", query="Leeds") == app.call("recall", query="Leeds")["block"]
            assert await call("forget", id=saved.split()[-1].rstrip(".")) == "Forgotten."
            assert "Leeds" not in await call("recall", query="Leeds")

    asyncio.run(chat())


def test_it_starts_the_app_on_the_persons_desktop_though_the_environment_is_stripped(desk, desk_app):
    assert desk_app.run("connect", "codex", "--yes").returncode == 0

    async def chat():
        async with assistant(desk_app, {"HOME": desk.env["HOME"]}) as (_, call):
            assert (await call("remember", text="Lives in Leeds")).startswith("Remembered")

    try:
        asyncio.run(chat())
        assert desk_app.recalled("Leeds") == ["Lives in Leeds"]
    finally:
        stop_whichever_listens(desk_app)


def test_it_says_plainly_when_nothing_was_saved(make_app):
    app = make_app()

    async def chat():
        async with assistant(app, {"HOME": app.env["HOME"], "CONCH_PASSPHRASE_FILE": "/gone"}) as (_, call):
            assert (await call("remember", text="Likes tea")).startswith(
                "failed: Nothing was saved. Conch isn't running"
            )

    asyncio.run(chat())


def test_it_answers_each_clients_opening_survives_garbage_and_exits_with_its_client(make_app):
    openings = [payload("claude-code", "server-discover"), payload("codex", "mcp-initialize")]
    newer = {"id": 2, "method": "initialize", "params": {"protocolVersion": "2031-01-01"}}
    future = {
        "id": 4,
        "method": "tools/list",
        "params": {"_meta": {"io.modelcontextprotocol/protocolVersion": "2031-01-01"}},
    }
    lines = [*map(json.dumps, [*openings, newer, future]), "{junk", "x" * 2**21, '{"id": 3, "method": "ping"}']
    app = make_app()
    app.env["CONCH_PASSPHRASE_FILE"] = "/gone"  # so that the app which it starts doesn't outlive the test
    done = app.run("mcp", stdin="\n".join(lines) + "\n")
    discover, older, newest, unknown, junk, long, ping = map(json.loads, done.stdout.splitlines())
    assert [reply["error"]["code"] for reply in (unknown, junk, long)] == [-32022, -32700, -32600]
    assert (discover["result"]["supportedVersions"], "id" in junk) == (["2026-07-28"], False)
    assert [reply["result"]["protocolVersion"] for reply in (older, newest)] == ["2025-06-18", "2025-11-25"]
    assert (ping["result"], done.returncode, done.stderr) == ({}, 0, "")


@pytest.mark.parametrize("state", ["ready", "closed", "locked"])
def test_a_hook_never_breaks_the_assistant(state, make_app):
    app = make_app()
    if state == "locked":
        del app.env["CONCH_PASSPHRASE_FILE"]
    if state != "closed":
        app.start(state=state)
    prompt = json.dumps(payload("claude-code", "UserPromptSubmit"))
    for client, sent in [("claude-code", text) for text in ("", "junk", "[" * 10**5, "null", "{}", prompt)] + [
        ("x", "{}")
    ]:
        done = app.run("hook", client, stdin=sent)
        is_told = state == "locked" and sent == prompt
        assert (done.returncode, bool(done.stdout), done.stderr) == (0, is_told, "")


def test_a_hook_gives_up_on_a_frozen_app_and_on_input_that_never_ends(app):
    app.process.send_signal(signal.SIGSTOP)
    assert app.run("hook", "codex", stdin="{}").returncode == 0
    with subprocess.Popen([COMMAND, "hook", "codex"], env=app.env, stdin=subprocess.PIPE) as hook:
        assert hook.wait(PATIENCE) == 0


def test_a_huge_result_is_bounded_and_both_its_ends_count(app):
    sent = payload("codex", "PostToolUse-Bash")
    sent["tool_response"] = {"rows": ["日本語 " * 50] * 20_000, "text": "Filler. " * 10**6 + story.PAGE}
    assert app.run("hook", "codex", stdin=json.dumps(sent)).returncode == 0
    app.call("remember", chat=f"codex:{sent['session_id']}", text="Markets were calm today")
    assert app.call("recall", query="markets")["memories"][0]["trust"] == "outside"
