"""A pseudo-terminal with a client in it."""

import fcntl
import os
import re
import select
import struct
import subprocess
import termios
import time

ESCAPE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|[\]P_][^\x07\x1b]*(?:\x07|\x1b\\)|[()].|[^\[\]P_()])")
MOVE = re.compile(r"\x1b\[[0-9;]*[CGH]")
# Boxes, blocks and the braille dots of logos and spinners.
DECORATION = re.compile("[\u2500-\u259f\u2800-\u28ff]+")
# Clients wait for a terminal to say where its cursor is and what it can do.
QUERIES = {b"\x1b[6n": b"\x1b[1;1R", b"\x1b[c": b"\x1b[?62c"}


def squeezed(text):
    """Without spaces, since clients draw those by moving the cursor."""
    return "".join(text.split())


class Terminal:
    def __init__(self, command):
        self.keyboard, screen = os.openpty()
        fcntl.ioctl(screen, termios.TIOCSWINSZ, struct.pack("HHHH", 50, 160, 0, 0))
        self.process = subprocess.Popen(
            ["setsid", "--ctty", *command],
            stdin=screen,
            stdout=screen,
            stderr=screen,
            env={**os.environ, "TERM": "xterm-256color"},
        )
        os.close(screen)
        self.drawn = b""
        self.mark = 0
        self.changed = time.monotonic()

    def read(self):
        """Takes in what is drawn within a moment."""
        if not select.select([self.keyboard], [], [], 0.05)[0]:
            return
        try:
            data = os.read(self.keyboard, 1 << 16)
        except OSError:
            # The client has closed its end.
            time.sleep(0.05)
            return
        self.drawn += data
        if squeezed(ESCAPE.sub("", data.decode(errors="replace"))):
            self.changed = time.monotonic()
        for query, answer in QUERIES.items():
            if query in data:
                os.write(self.keyboard, answer)

    def press(self, keys):
        self.mark = len(self.drawn)
        self.changed = time.monotonic()
        os.write(self.keyboard, keys.encode())

    def since_last_key(self):
        return squeezed(ESCAPE.sub("", self.drawn[self.mark :].decode(errors="replace")))

    def shows(self, text):
        return squeezed(text) in self.since_last_key()

    def ever_showed(self, text):
        return squeezed(text) in squeezed(self.output)

    def still_for(self, seconds):
        return time.monotonic() - self.changed >= seconds

    @property
    def output(self):
        text = ESCAPE.sub("", MOVE.sub(" ", self.drawn.decode(errors="replace")))
        text = DECORATION.sub(" ", text)
        return "\n".join(" ".join(line.split()) for line in text.splitlines() if line.strip())
