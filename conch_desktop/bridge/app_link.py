"""The MCP server's way to the app, which it starts if need be."""

from __future__ import annotations

import time

from conch_desktop.bridge.client import CallError, Client, NotRunning, Unreachable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from subprocess import Popen

START_SECONDS = 20
NOT_DONE = {"remember": "Nothing was saved.", "recall": "Nothing was recalled.", "forget": "Nothing was forgotten."}


class AppLink:
    """Each call has its own connection, so a restart of the app goes unnoticed."""

    def __init__(self, home: str) -> None:
        self._home = home
        self._started: Popen[bytes] | None = None

    def call(self, tool: str, **params: object) -> tuple[str, bool]:
        """What to tell the model, and whether the call failed."""
        try:
            app = self._connect()
        except Unreachable:
            return f"{NOT_DONE[tool]} Conch isn't running and couldn't be started; tell the user.", True
        try:
            with app:
                return app.call("internal.tool", tool=tool, **params), False
        except CallError as error:
            return str(error) if str(error).startswith("Not saved") else f"{NOT_DONE[tool]} {error}", True
        except Unreachable as error:
            return f"{error} The call may not have been carried out; it is safe to repeat.", True

    def _connect(self) -> Client:
        self.start_if_absent()
        deadline = time.monotonic() + START_SECONDS
        while True:
            has_ended = self._started is None or self._started.poll() is not None
            try:
                return Client(self._home)
            except NotRunning:
                if has_ended or time.monotonic() > deadline:
                    raise
                time.sleep(0.05)

    def start_if_absent(self) -> None:
        if self._started and self._started.poll() is None:
            return
        try:
            Client(self._home, 1).close()
        except Unreachable:
            from conch_desktop.bridge.launcher import launch

            try:
                self._started = launch(self._home)
            except OSError:
                self._started = None
