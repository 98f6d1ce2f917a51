"""Starts VS Code in the namespaces that the other clients get, and collects what came of its chats."""

import pickle
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.support.clients.namespace import CHECKOUT, _enclosed, _find
from tests.support.isolation import REAL_HOME, WITH_VS_CODE, environment
from tests.support.vscode.profile import CODE_SERVER, NODE, PLAYWRIGHT

# Only how long to wait before giving up.
PATIENCE = 270


def missing():
    """Why VS Code can't run here. Empty if it can."""
    if sys.platform != "linux":
        return "it needs Linux namespaces"
    if not WITH_VS_CODE:
        return "it takes minutes: set CONCH_TEST_VSCODE=1"
    if not all(path.exists() for path in (NODE, CODE_SERVER, PLAYWRIGHT)):
        return "it is not installed: run scripts/install-vscode"
    for program in ("chromium", "unshare", "ip", "curl"):
        if not _find(program):
            return f"no {program}"
    with tempfile.TemporaryDirectory() as scratch:
        command = _enclosed(Path(scratch), ["true"])
        trial = subprocess.run(command, env=environment(scratch), capture_output=True, text=True)
    return f"no namespaces: {trial.stderr.strip()}" if trial.returncode else ""


def play(home, project, chats, pages, pictures):
    """Plays each list of turns as a new chat in one window, and returns a transcript for each.

    The folder `pictures` gets a screenshot of each chat, as it ended or failed.
    """
    assert Path(home).resolve() != Path(REAL_HOME).resolve(), "a chat needs a throwaway home"
    with tempfile.TemporaryDirectory(prefix="chat-") as folder:
        scratch = Path(folder)
        (scratch / "job").write_bytes(pickle.dumps((project, chats, pages, pictures)))
        (scratch / "tmp").mkdir()
        inside = subprocess.run(
            _enclosed(scratch, [sys.executable, "-m", "tests.support.vscode.inside", scratch, _find("chromium")]),
            cwd=CHECKOUT,
            env=environment(home, PATH=f"{NODE.parent}:/usr/bin:/bin", SHELL="/bin/bash", TMPDIR=str(scratch / "tmp")),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=PATIENCE,
        )
        assert inside.returncode == 0, f"the chat with VS Code failed: {inside.stderr}"
        return pickle.loads((scratch / "transcripts").read_bytes())
