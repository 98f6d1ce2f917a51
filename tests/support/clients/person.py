"""Sits at an interactive client: types the prompts, and says yes to its questions."""

import time
from dataclasses import dataclass

from tests.support.clients.terminal import Terminal

# Keys that come sooner after a redraw or after other keys are dropped, or taken for part of a paste.
PAUSE = 0.4
# A client's own commands give no common sign of being done, other than a screen that stops changing.
REST = 1.5
ENTER = "\r"
DOWN = "\x1b[B"


@dataclass
class Screens:
    # Drawn once the client takes a prompt.
    ready: str
    # What it may ask, and the keys that say yes.
    questions: dict
    leave: str
    # A file named with @ at the end of a prompt is attached only once it is picked from a list.
    picks_files: bool = False


SCREENS = {
    "claude-code": Screens("for shortcuts", {"Do you want to proceed?": ENTER}, "/exit"),
    "codex": Screens("GPT-5.5 default", {"new or changed": DOWN + ENTER, "Run the tool": ENTER}, "/quit"),
    "gemini-cli": Screens("Type your message", {"Allow once": ENTER}, "/quit"),
    "opencode-2": Screens("Scripted", {"Allow once": ENTER}, "/exit", picks_files=True),
}


class GaveUp(Exception):
    pass


class Person:
    def __init__(self, job, command, model):
        self.model = model
        self.screens = SCREENS[job.client]
        self.deadline = time.monotonic() + job.timeout
        self.terminal = Terminal(command)

    def wait(self, condition, what):
        while True:
            self.terminal.read()
            asked = [keys for text, keys in self.screens.questions.items() if self.terminal.shows(text)]
            if asked and self.terminal.still_for(PAUSE):
                self.terminal.press(asked[0])
            elif not asked and condition():
                return
            if self.terminal.process.poll() is not None and not condition():
                raise GaveUp(f"it exited with {self.terminal.process.returncode} before {what}")
            if time.monotonic() > self.deadline:
                raise GaveUp(f"it timed out before {what}")

    def rest(self, seconds):
        self.wait(lambda: self.terminal.still_for(seconds), "the screen came to rest")

    def enter(self, prompt):
        # A line feed is Ctrl+J, which all the clients take as a new line within the prompt.
        self.terminal.press(prompt)
        self.wait(lambda: self.terminal.since_last_key(), "the prompt was echoed")
        self.rest(PAUSE)
        if self.screens.picks_files and "@" in prompt.rpartition(" ")[2]:
            self.rest(REST)
            self.terminal.press("\t")
            self.rest(PAUSE)
        self.terminal.press(ENTER)

    def take(self, turn):
        play = self.model.begin(turn)
        self.enter(turn.prompt)
        if turn.prompt.startswith(("/", "!")) and not turn.steps:
            self.rest(REST)
        else:
            self.wait(lambda: play.over, f"the end of {turn.prompt!r}")
            # Codex draws only the cells that changed, so the words may never come whole.
            self.terminal.changed = time.monotonic()
            self.wait(lambda: self.terminal.shows(play.last_words) or self.terminal.still_for(REST), "the answer")
            self.rest(PAUSE)

    def converse(self, turns):
        self.wait(lambda: self.terminal.ever_showed(self.screens.ready), "it was ready")
        self.rest(REST)
        for turn in turns:
            self.take(turn)
        # Leaving properly lets the end-of-chat hooks run.
        self.enter(self.screens.leave)
        self.wait(lambda: self.terminal.process.poll() is not None, "it had quit")
