"""One chat in one assistant, as its hooks describe it. Adapters report to this, in terms common to them all."""

import os
import re
import time
from collections import deque
from dataclasses import dataclass, replace
from pathlib import Path

from conch_desktop.assistants.hooks.sources import (
    COMMAND_OUTPUT,
    SAVED_OUTPUT,
    Place,
    downloads_of,
    file_source,
    source_of,
)
from conch_desktop.assistants.hooks.subagents import SUBAGENT_REPORT, SUBAGENT_TASK, Subagents
from conch_desktop.core.untrusted import all_text
from conch_desktop.guard.attribution.said import PASTED, Said
from conch_desktop.memory.chats import Chats
from conch_desktop.memory.projects import working_folder
from conch_desktop.model.sources import Source
from conch_desktop.tool_guard.calls import LeakApprovals, Tool
from conch_desktop.tool_guard.paths import resolve

PIPED = Source("text piped into the chat", "pasted")
SCHEDULED = Source("a prompt that the assistant scheduled", "pasted")
SENT_BY_PROGRAM = Source("a prompt that a program sent", "pasted")
COMMAND_BODY = Source("a command's own text", "assistant")

_ATTACHED_BYTES = 200_000
_REMEMBERED_PROMPTS = 20


@dataclass(frozen=True, slots=True)
class Prompt:
    """Counted as typed, until the client shows that it wasn't."""

    id: str
    whole: str
    said: Said


class Session:
    """One chat in one assistant, as its hooks have described it so far."""

    def __init__(self, chats: Chats, name: str, place: Place) -> None:
        self._chats = chats
        self.name = name
        self.place = place
        self.subagents = Subagents()
        self.subagent = ""  # the one whose hook is being taken, if any
        self.scripts_are_own = False
        self.is_headless = False
        self.is_unprompted = False  # this turn was begun by a timer or a program
        self.open_subagents = 0
        self.expects_command = False
        self.transcript = ""
        self.approvals = LeakApprovals()
        self._downloads: deque[tuple[str, Source]] = deque(maxlen=50)  # saved in the project, but not its own
        self._maybe_running = COMMAND_OUTPUT  # the last command that read from outside
        self._latest_outside: Source | None = None
        self.unconfirmed: deque[Prompt] = deque(maxlen=_REMEMBERED_PROMPTS)
        self.scheduled: deque[int] = deque(maxlen=100)  # hashes of the prompts that the model set a timer for

    @property
    def root(self) -> str:
        return self.place.root

    @property
    def folder(self) -> str:
        return self.place.folder

    @property
    def is_attended(self) -> bool:
        return not self.is_unprompted and (self.scripts_are_own or not self.is_headless)

    def work_in(self, folder: str, started_in: str = "") -> None:
        """The project is where the chat began: a `cd` doesn't make another folder's files its own."""
        if "\0" in folder + started_in or not os.path.isabs(folder):
            return
        root = self.root if self.folder else project_folder(started_in or folder)
        self.place = replace(self.place, root=root, folder=folder)

    def hear(self, text: str, prompt_id: str = "", whole: str = "") -> None:
        if not text.strip():
            return
        self.is_unprompted = False
        if self.is_attended:
            self.unconfirmed.append(Prompt(prompt_id, whole[:2000], self._chats.said(self.name, text, time.time())))
        else:
            self.read(text, SENT_BY_PROGRAM)

    def disown(self, prompt: Prompt, source: Source) -> None:
        self._chats.unsay(self.name, prompt.said)
        self.read(prompt.said.text, source)

    def read(self, text: str, source: Source) -> None:
        if source == SUBAGENT_REPORT:
            source = self.subagents.source_of_message(text)
        elif source == SAVED_OUTPUT:
            source = self._latest_outside or source
        self._read_as(text, source)

    def answer(self, text: str) -> None:
        """What the assistant showed the person as its turn ended."""
        if text.strip() and self.is_attended:
            self._chats.get(self.name).note_answer(text)

    def _read_as(self, text: str, source: Source) -> None:
        if source.is_outside:
            self._latest_outside = source
        if self.subagent:
            self.subagents.note_read(self.subagent, source)
        self._chats.read(self.name, text, source.name, source.kind)

    def read_marked(self, text: str, opening: str, closing: str, source: Source = PASTED) -> str:
        """What is left of `text` once its marked part is set apart as read.

        That part runs from the first opening to the last closing, because it may itself contain either.
        """
        start = text.find(opening)
        if start < 0:
            return text
        last = max(re.finditer(re.escape(closing) + r"(?:[^>\n]{0,40}>)?", text), key=re.Match.end, default=None)
        end = last.end() if last and last.start() > text.rfind(opening) else len(text)
        self.read(text[start:end], source)
        return f"{text[:start]}\n\n{text[end:]}"

    def read_attached(self, path: str) -> None:
        """A file named with `@`, whose text no hook will carry."""
        if (text := _start_of(resolve(path, self.folder))) is not None:
            self.read(text, file_source(path, self.place))

    def begin_tool(self, tool: Tool) -> None:
        """A running command can show its output before any hook reports it, so the source counts from now."""
        source = self._source_of(tool)
        if source and source.is_outside:
            self.read("", source)
            if tool.role == "shell":
                self._maybe_running = source
                self._downloads += [(name, source) for name in downloads_of(tool) if source.kind == "web"]
        if tool.role == "agent":
            self.subagents.begin()
            self.read(tool.arguments.text("prompt", "message"), SUBAGENT_TASK)

    def end_tool(self, tool: Tool, result: str) -> None:
        self.approvals.note_that_it_ran(tool)
        if tool.role == "agent":
            self._read_as(result, self.subagents.source_of_result(result))
        elif source := self._source_of(tool):
            self.read(result, source)

    def _source_of(self, tool: Tool) -> Source | None:
        source = self._maybe_running if tool.role == "more output" else source_of(tool, self.place)
        if source and not source.is_outside and self._downloads:
            named = all_text(tool.arguments.untrusted)
            return next((origin for name, origin in self._downloads if name in named), source)
        return source

    def start_afresh(self) -> None:
        """The model's context was cleared or compacted. What the chat read still counts."""
        self._chats.get(self.name).forget_given()


def project_folder(folder: str) -> str:
    """Empty for the home folder and those above it, which are nobody's project."""
    root = working_folder(folder)
    return "" if Path.home().resolve().is_relative_to(root) else str(root)


def _start_of(path: Path) -> str | None:
    try:
        if not path.is_file():
            return None
        with path.open("rb") as file:
            return file.read(_ATTACHED_BYTES).decode(errors="replace")
    except OSError:
        return None
