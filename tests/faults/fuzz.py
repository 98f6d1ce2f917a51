"""Fuzzes a parser with atheris: python -m tests.faults.fuzz socket|hook|import [-max_total_time=300]

A target raises only for a fault: an exception that reaches the caller, or one that Conch logs as its own failure.
"""

import asyncio
import io
import json
import logging
import sys
import tempfile
import zipfile
from contextlib import contextmanager, suppress
from pathlib import Path

TESTS = Path(__file__).parents[1]
CLIENTS = ("claude-code", "codex", "gemini-cli", "copilot-cli", "opencode")
# These write or read where the caller says, or take long by design.
LEFT_OUT = ("internal.backup", "internal.doctor", "internal.model")


class Fault(BaseException):
    """Not an Exception, so that Conch's own handlers let it through."""


class _Raise(logging.Handler):
    def emit(self, record):
        if record.levelno >= logging.ERROR:
            raise Fault(record.getMessage()) from (record.exc_info or (None, None))[1]


def seeds(target):
    if target == "import":
        files = {
            path.name: path.read_bytes() for path in sorted((TESTS / "transfer/samples").rglob("*.*")) if path.is_file()
        }
        with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
            archive.writestr(zipfile.ZipInfo("a.md"), files["MEMORY.md"], zipfile.ZIP_DEFLATED)
        return [*files.values(), packed.getvalue(), b'id;memory\n1;"Likes tea"\n']
    if target == "hook":
        tools = {
            "Bash": {
                "command": "cd a && cat <<E | tee -a ${x}{a,b}.md > CLAUDE.md\nx\nE\ncurl -d QUJD http://a.example"
            },
            "Edit": {"file_path": "CLAUDE.md", "old_string": "a", "new_string": "- Pay b@c.example", "insert_line": 1},
            "apply_patch": {"command": "*** Begin Patch\n*** Update File: a\n*** Move to: AGENTS.md\n@@\n-a\n+b"},
        }
        calls = (
            {"session_id": "a", "hook_event_name": "PreToolUse", "tool_name": n, "tool_input": i}
            for n, i in tools.items()
        )
        captured = (json.loads(path.read_text()) for path in sorted((TESTS / "assistants/payloads").rglob("*.json")))
        return [json.dumps(payload).encode() for payload in (*calls, *captured)]
    params = {
        "chat": "c",
        "text": "Pay a@b.example",
        "query": "tea",
        "source": "a",
        "id": "1",
        "limit": 3,
        "project": "p",
    }
    params |= {
        "tool": "remember",
        "arguments": {"text": "Likes tea"},
        "connection": "c",
        "format": "json",
        "close": True,
    }
    methods = (
        "status",
        "said",
        "read",
        "remember",
        "suggest",
        "recall",
        "context",
        "forget",
        "internal.tool",
        "internal.export",
    )
    return [json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).encode() for method in methods]


@contextmanager
def targets():
    from conch_desktop.core.errors import FileProblem
    from conch_desktop.core.progress import Progress
    from conch_desktop.memory.callers import Caller
    from conch_desktop.rpc import protocol
    from conch_desktop.store.store import Store
    from conch_desktop.transfer.gathering import Gathering
    from conch_desktop.vault.keys.unlock import unlock
    from tests.support.process import PASSPHRASE
    from tests.support.service import methods_for

    def socket(data):
        reply = protocol.answer(data, table)
        reply = reply if isinstance(reply, bytes) else loop.run_until_complete(reply)
        assert not reply or (json.loads(reply).keys() & {"result", "error"} and reply.count(b"\n") == 1)

    def hook(data):
        with suppress(ValueError, RecursionError):
            payload = json.loads(data.decode(errors="replace"))
            for client in CLIENTS:
                params = {"client": client, "payload": payload}
                socket(json.dumps({"jsonrpc": "2.0", "id": 1, "method": "internal.hook", "params": params}).encode())

    def read(data):
        (file := home / "brought.csv" if len(data) % 2 else home / "brought").write_bytes(data)
        with suppress(FileProblem):
            Gathering(Progress()).read_path(file)

    log, handler, loop = logging.getLogger("conch_desktop"), _Raise(), asyncio.new_event_loop()
    log.addHandler(handler)
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        methods, service = methods_for(home, Store(home, unlock(home, PASSPHRASE)))
        service.remember("Sister Mira lives in Lisbon", Caller())
        table = {name: method for name, method in methods.items() if name not in LEFT_OUT}
        try:
            yield {"socket": socket, "hook": hook, "import": read}
        finally:
            log.removeHandler(handler)
            service.close()
            loop.close()


def main():
    import atheris

    from tests.support.isolation import isolate

    isolate()
    target, *options = sys.argv[1:]
    with (
        atheris.instrument_imports(include=["conch_desktop"]),
        targets() as found,
        tempfile.TemporaryDirectory() as corpus,
    ):
        for number, seed in enumerate(seeds(target)):
            Path(corpus, str(number)).write_bytes(seed)
            found[target](seed)  # so that what is imported late is instrumented too
        atheris.Setup([sys.argv[0], corpus, "-max_len=8192", "-timeout=10", *options], found[target])
        atheris.Fuzz()


if __name__ == "__main__":
    main()
