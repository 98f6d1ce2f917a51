"""One chat in one assistant, as its hooks describe it. Adapters report to this, in terms common to them all."""

import os
import re
import time
from dataclasses import dataclass, field, replace
from pathlib import Path

import msgspec

from conch_desktop.assistants.hooks.sources import (
    COMMAND_OUTPUT,
    SAVED_OUTPUT,
    Place,
    downloads_of,
    file_source,
    source_of,
)
from conch_desktop.assistants.hooks.subagents import SUBAGENT_REPORT, SUBAGENT_TASK, Subagents
from conch_desktop.core.strings import digest
from conch_desktop.core.untrusted import all_text
from conch_desktop.guard.attribution.said import PASTED
from conch_desktop.memory.chats import Chats
from conch_desktop.memory.checkouts import working_folder
from conch_desktop.model.sources import Source
from conch_desktop.tool_guard.calls import LeakApprovals, Tool
from conch_desktop.tool_guard.paths import resolve

PIPED = Source("text piped into the chat", "pasted")
SCHEDULED = Source("a prompt that the assistant scheduled", "pasted")
SENT_BY_PROGRAM = Source("a prompt that a program sent", "pasted")
COMMAND_BODY = Source("a command's own text", "assistant")
UNSEEN = Source("a chat that Conch couldn't see", "app")

_ATTACHED_BYTES = 200_000
_REMEMBERED_PROMPTS, _TIMERS, _DOWNLOADS = 20, 100, 50
_NOWHERE = Place()


@dataclass(frozen=True, slots=True)
class Prompt:
    """Counted as typed, until the client shows that it wasn't."""

    id: str
    digest: str  # of its beginning, as the client has it
    at: float


@dataclass(slots=True)
class SessionState:
    """What a chat's hooks have told so far. It is kept with the chat's evidence, and has none of its words."""

    root: str = ""  # the project's folder
    folder: str = ""  # the current one
    parent: str = ""  # for a subagent with a session of its own: the chat that it reports to
    subagents: Subagents = field(default_factory=Subagents)
    is_headless: bool = False
    is_unprompted: bool = False  # this turn was begun by a timer or a program
    open_subagents: int = 0
    expects_command: bool = False
    knows_of_the_lock: bool = False
    transcript: str = ""
    approvals: LeakApprovals = field(default_factory=LeakApprovals)
    downloads: list[tuple[str, Source]] = field(default_factory=list)  # saved in the project, but not its own
    maybe_running: Source = COMMAND_OUTPUT  # the last command that read from outside
    latest_outside: Source | None = None
    unconfirmed: list[Prompt] = field(default_factory=list)
    scheduled: list[str] = field(default_factory=list)  # digests of the prompts that the model set a timer for


class Session:
    """One chat in one assistant, for the length of one hook. Call `save` to keep what that changed."""

    def __init__(self, chats: Chats, name: str, place: Place = _NOWHERE) -> None:
        """`place` has what is the same for all of that assistant's chats."""
        self._chats, self.name, self._place = chats, name, place
        self.state = msgspec.json.decode(chats.get(name).state.session, type=SessionState)
        self.subagent = ""  # the one whose hook is being taken, if any
        self.scripts_are_own = False

    def save(self) -> None:
        self._chats.get(self.name).state.session = msgspec.Raw(msgspec.json.encode(self.state))

    @property
    def place(self) -> Place:
        return replace(self._place, root=self.root, folder=self.folder)

    @property
    def root(self) -> str:
        return self.state.root

    @property
    def folder(self) -> str:
        return self.state.folder

    @property
    def is_attended(self) -> bool:
        return not self.state.is_unprompted and (self.scripts_are_own or not self.state.is_headless)

    def work_in(self, folder: str, started_in: str = "") -> None:
        """The project is where the chat began: a `cd` doesn't make another folder's files its own."""
        if "\0" in folder + started_in or not os.path.isabs(folder):
            return
        self.state.root = self.root if self.folder else project_folder(started_in or folder)
        self.state.folder = folder

    def hear(self, text: str, prompt_id: str = "", whole: str = "") -> None:
        if not text.strip():
            return
        self.state.is_unprompted = False
        if self.is_attended:
            prompt = Prompt(prompt_id[:200], digest_of_prompt(whole), self._chats.said(self.name, text, time.time()).at)
            self.state.unconfirmed = [*self.state.unconfirmed, prompt][-_REMEMBERED_PROMPTS:]
        else:
            self.read(text, SENT_BY_PROGRAM)

    def disown(self, prompt: Prompt, source: Source) -> None:
        self.read(self._chats.unsay(self.name, prompt.at), source)

    def note_timer(self, prompt: str) -> None:
        self.state.scheduled = list(dict.fromkeys([*self.state.scheduled, digest(prompt.strip())]))[-_TIMERS:]

    def is_from_a_timer(self, prompt: str) -> bool:
        return digest(prompt.strip()) in self.state.scheduled

    def note_missing_evidence(self) -> None:
        """Unless Conch knows something of the chat. What can't be traced then counts as from outside."""
        if not self._chats.evidence(self.name, "", time.time()).has_chat:
            self._read_as("", UNSEEN)

    def read(self, text: str, source: Source) -> None:
        if source == SUBAGENT_REPORT:
            source = self.state.subagents.source_of_message(text)
        elif source == SAVED_OUTPUT:
            source = self.state.latest_outside or source
        self._read_as(text, source)

    def answer(self, text: str) -> None:
        """What the assistant showed the person as its turn ended."""
        if text.strip() and self.is_attended:
            self._chats.get(self.name).note_answer(text)

    def _read_as(self, text: str, source: Source) -> None:
        if source.is_outside:
            self.state.latest_outside = source
        if self.subagent:
            self.state.subagents.note_read(self.subagent, source)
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
                self.state.maybe_running = source
                saved = [(name, source) for name in downloads_of(tool, self.place) if source.kind == "web"]
                self.state.downloads = [*self.state.downloads, *saved][-_DOWNLOADS:]
        if tool.role == "agent":
            self.state.subagents.begin()
            self.read(tool.arguments.text("prompt", "message"), SUBAGENT_TASK)

    def end_tool(self, tool: Tool, result: str) -> None:
        self.state.approvals.note_that_it_ran(tool)
        if tool.role == "agent":
            self._read_as(result, self.state.subagents.source_of_result(result))
        elif source := self._source_of(tool):
            self.read(result, source)

    def _source_of(self, tool: Tool) -> Source | None:
        source = self.state.maybe_running if tool.role == "more output" else source_of(tool, self.place)
        if source and not source.is_outside and self.state.downloads:
            named = all_text(tool.arguments.untrusted)
            return next((origin for name, origin in self.state.downloads if name in named), source)
        return source

    def start_afresh(self) -> None:
        """The model's context was cleared or compacted. What the chat read still counts."""
        self._chats.get(self.name).forget_given()


def digest_of_prompt(prompt: str) -> str:
    return digest(prompt[:2000])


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
