"""What a hook and the MCP server cost: python -m tests.benchmarks.bridge"""

import json
import subprocess
import sys
import tempfile
import time
from functools import partial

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


def hooks(app):
    def run(command, sent=""):
        return milliseconds(partial(subprocess.run, command, env=app.env, input=sent.encode(), capture_output=True))

    runs = {"python -c 'import json, socket'": partial(run, [sys.executable, "-c", "import json, socket"])}
    for client, stems in HOOKS.items():
        for stem in stems:
            command = [COMMAND, "hook", client, "--home", str(app.home)]
            runs[f"hook {client} {stem}"] = partial(run, command, json.dumps(payload(client, stem)))
    times = medians_in_turn(runs, 40)
    bare = next(iter(times.values()))
    for name, taken in times.items():
        print(f"{name:45}{taken:7.1f} ms  {taken / bare:.2f}x")
    assert "hook" in app.call("internal.assistants")["gemini-cli"]["seen"], "the hooks never reached the app"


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


def main():
    with tempfile.TemporaryDirectory() as folder:
        app = App(folder)
        try:
            app.start()
            for number in range(1000):
                app.call("remember", text=f"Plant pot {number} stands by the window")
            hooks(app)
            handshakes(app)
        finally:
            app.kill()


if __name__ == "__main__":
    main()
