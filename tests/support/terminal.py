"""A real terminal, and a person at it."""

import os
import pty
import select
import subprocess
import time

from tests.support.process import PASSPHRASE, PATIENCE


class Terminal:
    def __init__(self, command, env):
        self._screen, theirs = pty.openpty()
        # setsid makes it the command's controlling terminal, which is where a passphrase is read from.
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
        self.process = subprocess.Popen(["setsid", "--ctty", *map(str, command)], env=env, **streams)
        os.close(theirs)
        self.raw, self._looked_to = b"", 0

    @property
    def shown(self):
        return self.raw.decode(errors="replace").replace("\r", "")

    def wait_for(self, words):
        deadline = time.monotonic() + 2 * PATIENCE
        while (at := self.shown.find(words, self._looked_to)) < 0:
            assert self._read() and time.monotonic() < deadline, f"no {words!r} in:\n{self.shown}"
        self._looked_to = at + len(words)
        return self

    def answer(self, question, line):
        self.wait_for(question)
        os.write(self._screen, f"{line}\n".encode())
        return self

    def sign_in(self, passphrase=PASSPHRASE):
        return self.answer("Passphrase:", passphrase)

    def finish(self, status=0):
        deadline = time.monotonic() + 2 * PATIENCE
        while self._read():
            assert time.monotonic() < deadline, self.shown
        os.close(self._screen)
        assert self.process.wait(PATIENCE) == status, self.shown
        return self.shown

    def _read(self):
        try:
            if select.select([self._screen], [], [], 0.2)[0]:
                self.raw += (data := os.read(self._screen, 65536))
                return bool(data)
        except OSError:
            return False
        return True


def at_a_terminal(app, *arguments):
    return Terminal([app.command, *arguments], app.env)


def without_a_screen(app):
    """Not yet started."""
    del app.env["QT_QPA_PLATFORM"]
    return app
