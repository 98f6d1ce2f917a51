"""What a hook and the MCP server cost: python -m tests.benchmarks.bridge"""

import json
import subprocess
import sys
import tempfile
import time
from functools import partial
from itertools import count

import click

from conch_desktop.assistants.wiring import Wiring
from conch_desktop.bridge.launcher import quick_hook_command
from tests.assistants.conftest import payload
from tests.benchmarks.timing import medians_in_turn, megabytes, milliseconds
from tests.support.process import COMMAND, App

SDK_SERVER = """
from mcp.server.mcpserver import MCPServer
server = MCPServer("peer")
@server.tool()
def remember(text: str) -> str:
    return "Remembered."
server.run("stdio")
"""
HOOKS = {
    "claude-code": ("UserPromptSubmit", "PreToolUse-Read", "PostToolUse-mail", "PreToolUse-remember"),
    "gemini-cli": ("BeforeAgent", "BeforeTool-remember"),
}


def hooks(app, bundle):
    def run(command, sent=""):
        return milliseconds(partial(subprocess.run, command, env=app.env, input=sent.encode(), capture_output=True))

    runs = {"python -c 'import json, socket'": partial(run, [sys.executable, "-c", "import json, socket"])}
    wiring = Wiring(str(app.home), (COMMAND,), tuple(quick_hook_command()))
    sent = json.dumps(payload("claude-code", "PreToolUse-Read"))
    runs["conch-desktop hook claude-code PreToolUse-Read"] = partial(run, wiring.hook("claude-code"), sent)
    for client, stems in HOOKS.items():
        for stem in stems:
            command = ["sh", "-c", wiring.hook_line(client)]
            runs[f"hook {client} {stem}"] = partial(run, command, json.dumps(payload(client, stem)))
    if bundle:
        runs["the bundle's hook claude-code PreToolUse-Read"] = partial(
            run, [bundle, "hook", "claude-code", "--home", str(app.home)], sent
        )
    times = medians_in_turn(runs, 40)
    bare = next(iter(times.values()))
    for name, taken in times.items():
        print(f"{name:45}{taken:7.1f} ms  {taken / bare:.2f}x")
    assert "hook" in app.call("internal.assistants")["gemini-cli"]["seen"], "the hooks never reached the app"


def tool_calls(app):
    """In a chat that has read a page and been shown a block full of memories."""
    calls = {
        "Read": {"file_path": "src/cart.py"},
        "Edit": {"file_path": "src/cart.py", "old_string": "total", "new_string": "total + tax\n" * 20},
        "Bash": {"command": "cd src && pytest -q tests/test_cart.py 2>&1 | tail -20 > /tmp/out.txt"},
        "WebFetch": {"url": "https://docs.example/cart?topic=rounding", "prompt": "How are totals rounded?"},
        "mcp__tracker__comment": {"issue": "12", "body": "The total is now rounded once, at the end. " * 10},
    }
    with app.client() as client:

        def hook(event, **fields):
            sent = {"session_id": "busy", "cwd": str(app.folder / "shop"), "hook_event_name": event, **fields}
            return milliseconds(partial(client.call, "internal.hook", client="claude-code", payload=sent))

        hook("UserPromptSubmit", prompt="Fix the cart's total")
        hook("PostToolUse", tool_name="WebFetch", tool_input=calls["WebFetch"], tool_response="Round once. " * 500)
        runs = {"a status call": lambda: milliseconds(partial(client.call, "status"))}
        runs |= {
            f"the app, before {n}": partial(hook, "PreToolUse", tool_name=n, tool_input=i) for n, i in calls.items()
        }
        times = medians_in_turn(runs, 200)
    for name, taken in times.items():
        print(f"{name:45}{taken:7.2f} ms  {taken / times['a status call']:.1f}x")


def large_calls(app):
    """A small change to a large file should cost little more than one to a small file."""
    (project := app.folder / "large").mkdir()
    runs, numbers = {}, count()
    with app.client() as client:

        def before(tool, arguments):
            sent = {"session_id": "large", "cwd": str(project), "hook_event_name": "PreToolUse", "tool_name": tool}
            return milliseconds(
                partial(client.call, "internal.hook", client="claude-code", payload=sent | {"tool_input": arguments()})
            )

        for kilobytes in (10, 1000):
            (file := project / str(kilobytes) / "CLAUDE.md").parent.mkdir()
            file.write_text(
                "".join(f"- Shelf {number:05} holds jars of honey, and lids.\n" for number in range(kilobytes * 23))
            )
            edit = {
                "file_path": str(file),
                "old_string": "Shelf 00100 holds jars",
                "new_string": "Shelf 00100 holds tins",
            }
            runs[f"one line of a {kilobytes:,} kB rule file"] = partial(before, "Edit", partial(dict, edit))
        for kilobytes in (10, 100):
            copies = "".join(f"cp src/{number:04}.c out/{number:04}.c\n" for number in range(kilobytes * 40))
            runs[f"a command of {kilobytes} kB"] = partial(
                before, "Bash", lambda copies=copies: {"command": f"{copies}# {next(numbers)}"}
            )
        for name, taken in medians_in_turn(runs, 7).items():
            print(f"{name:45}{taken:7.1f} ms")


def handshakes(app):
    sizes = {}

    def shake(name, command):
        start = time.perf_counter()
        with subprocess.Popen(command, env=app.env, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
            server.stdin.write(json.dumps(payload("codex", "mcp-initialize")).encode() + b"\n")
            server.stdin.flush()
            assert "result" in json.loads(server.stdout.readline())
            taken = (time.perf_counter() - start) * 1000
            sizes[name] = megabytes(server.pid, "VmHWM")
        return taken

    servers = {"the SDK's server": [sys.executable, "-c", SDK_SERVER], "mcp": [COMMAND, "mcp", "--home", str(app.home)]}
    times = medians_in_turn({name: partial(shake, name, command) for name, command in servers.items()}, 9)
    peer = next(iter(times.values()))
    for name, taken in times.items():
        print(f"{name + ' handshake':45}{taken:7.1f} ms  {taken / peer:.3f}x  {sizes[name]:.0f} MB")


@click.command()
@click.option("--bundle", help="A bundle's conch-desktop, to time its hook too.")
def main(bundle):
    with tempfile.TemporaryDirectory() as folder:
        app = App(folder)
        try:
            app.start()
            for number in range(1000):
                app.call("remember", text=f"Plant pot {number} stands by the window")
            hooks(app, bundle)
            tool_calls(app)
            large_calls(app)
            handshakes(app)
        finally:
            app.kill()


if __name__ == "__main__":
    main()
