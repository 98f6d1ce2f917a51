"""Starts a chat in network, pid and mount namespaces of its own, and collects what came of it."""

import functools
import os
import pickle
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.support.clients.person import SCREENS
from tests.support.clients.profiles import PROFILES
from tests.support.clients.script import SITE_HOST, Job
from tests.support.isolation import PATH, REAL_HOME, environment

CHECKOUT = Path(__file__).parents[3]
PROGRAMS = CHECKOUT / ".clients/node_modules/.bin"
# Only how long to wait before giving up on one turn.
PATIENCE = 120

# The shell stays as pid 1: it reaps orphans, and when it goes the kernel ends everything else.
SETUP = '"$1" link set lo up && mount --bind "$2" /etc/hosts && shift 2 && "$@"; exit $?'


def _find(program):
    return shutil.which(program, path=f"{PATH}:/usr/sbin:/sbin")


def _enclosed(scratch, command):
    hosts = scratch / "hosts"
    hosts.write_text(f"127.0.0.1 localhost {SITE_HOST} {os.uname().nodename}\n")
    unshare = _find("unshare")
    enter = [unshare, "--map-root-user", "--net", "--pid", "--fork", "--mount-proc", "--kill-child"]
    # Root is needed for the setup only. The client runs as the same user as the app.
    as_user = [unshare, f"--map-user={os.getuid()}", f"--map-group={os.getgid()}"]
    return [*enter, "/bin/sh", "-c", SETUP, "sh", _find("ip"), hosts, *as_user, *command]


@functools.cache
def missing():
    """Why real clients can't run here. Empty if they can."""
    if sys.platform != "linux":
        return "real clients need Linux namespaces"
    for program in ("node", "unshare", "ip", "curl"):
        if not _find(program):
            return f"no {program}"
    if not all((PROGRAMS / profile.program).exists() for profile in PROFILES.values()):
        return "the clients are not installed: run scripts/install-clients"
    with tempfile.TemporaryDirectory() as scratch:
        command = _enclosed(Path(scratch), ["true"])
        trial = subprocess.run(command, env=environment(scratch), capture_output=True, text=True)
    return f"no namespaces: {trial.stderr.strip()}" if trial.returncode else ""


def chat(client, home, project, turns, *, interactive=False, pages=None, stdin="", env=None, flags=(), timeout=None):
    """Plays `turns` through a prepared client. `env` and `flags` add to its environment and command line."""
    assert Path(home).resolve() != Path(REAL_HOME).resolve(), "a chat needs a throwaway home"
    assert interactive or len(turns) == 1, "a headless chat has exactly one turn"
    assert not (interactive and stdin), "an interactive chat reads the terminal"
    assert not interactive or client in SCREENS, f"{client} runs headless only"
    profile = PROFILES[client](project)
    timeout = timeout or PATIENCE * len(turns)
    job = Job(client, str(profile.project), list(turns), interactive, pages or {}, stdin, list(flags), timeout)
    with tempfile.TemporaryDirectory(prefix="chat-") as folder:
        scratch = Path(folder)
        (scratch / "job").write_bytes(pickle.dumps(job))
        (scratch / "tmp").mkdir()
        variables = environment(
            home,
            PATH=f"{Path(_find('node')).parent}:/usr/bin:/bin",
            SHELL="/bin/bash",
            TMPDIR=str(scratch / "tmp"),
            CLAUDE_CODE_TMPDIR=str(scratch / "tmp"),
            **profile.variables(),
        )
        inside = subprocess.run(
            _enclosed(scratch, [sys.executable, "-m", "tests.support.clients.inside", scratch]),
            cwd=CHECKOUT,
            env={**variables, **(env or {})},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            # The chat times itself out, with a better report. This is for when it can't.
            timeout=timeout + 30,
        )
        if profile.unpacked:
            shutil.rmtree(Path(home, profile.unpacked), ignore_errors=True)
        if inside.returncode:
            raise AssertionError(f"the chat with {client} failed: {inside.stderr}")
        return pickle.loads((scratch / "transcript").read_bytes())
