"""The real app, as a process with a throwaway home."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

from conch_desktop.bridge.client import Client, Unreachable
from tests.support.isolation import UNDER_TEST, environment

COMMAND = UNDER_TEST or str(Path(sys.executable).with_name("conch-desktop"))
PASSPHRASE = "orange kettle window"
# Only how long to wait before giving up. No test asserts on speed.
PATIENCE = 30


def wait_for(condition, what="something"):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.01)
    return result


class App:
    def __init__(self, folder, env=None):
        """Without `env`: offscreen, under a passphrase file."""
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.home = self.folder / "conch"
        if env is None:
            (self.folder / "passphrase").write_text(PASSPHRASE + "\n")
            env = environment(self.folder, CONCH_PASSPHRASE_FILE=str(self.folder / "passphrase"))
        self.env = {**env, "CONCH_HOME": str(self.home)}
        self.command = COMMAND
        self.process = None

    def start(self, *arguments, state="ready"):
        with (self.folder / "output").open("ab") as output:
            self.process = subprocess.Popen(
                [self.command, *arguments], env=self.env, stdin=subprocess.DEVNULL, stdout=output, stderr=output
            )
        self.wait_until(state)
        return self

    def wait_until(self, state):
        def reached():
            assert self.process.poll() is None, self.output
            try:
                return state in (self.call("status")["state"], None)
            except Unreachable:
                return False

        wait_for(reached, f"the app to be {state}")

    @property
    def output(self):
        return (self.folder / "output").read_text()

    def client(self):
        return Client(str(self.home), timeout=PATIENCE)

    def call(self, method, /, **params):
        with self.client() as client:
            return client.call(method, **params)

    def recalled(self, query, **params):
        return [memory["text"] for memory in self.call("recall", query=query, **params)["memories"]]

    def run(self, *arguments, stdin=""):
        return subprocess.run(
            [self.command, *arguments], env=self.env, input=stdin, capture_output=True, text=True, timeout=PATIENCE
        )

    def stop(self):
        self.process.terminate()
        return self.process.wait(PATIENCE)

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()
        if sys.platform == "linux":  # an `mcp` may have started one for this folder
            with socket.socket(socket.AF_UNIX) as connection, suppress(OSError):
                connection.connect(os.path.realpath(self.home / "conch.sock"))
                if (process := connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED)) not in (0, os.getpid()):
                    os.kill(process, signal.SIGKILL)
