"""One chat in one assistant, as its hooks describe it. It applies the events that an adapter gives."""

import os
import time
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import msgspec

from conch_desktop.assistants.hooks.events import (
    COMMAND_BODY,
    SCHEDULED,
    SENT_BY_PROGRAM,
    Answered,
    Cleared,
    CommandExpands,
    Event,
    FromSubagent,
    HasTranscript,
    HookRequest,
    NotTyped,
    Read,
    ReadFiles,
    Resumed,
    Runs,
    SubagentsAtWork,
    TimerSet,
    ToolEnded,
    Typed,
    WorksIn,
)
from conch_desktop.assistants.hooks.sources import (
    SAVED_OUTPUT,
    Place,
    downloads_of,
    least_trusted,
    source_of,
)
from conch_desktop.assistants.hooks.state import Prompt, SessionState, digest_of_prompt
from conch_desktop.assistants.hooks.subagents import SUBAGENT_REPORT, SUBAGENT_TASK
from conch_desktop.core.strings import digest
from conch_desktop.core.untrusted import all_text
from conch_desktop.memory.chats import Chats
from conch_desktop.memory.checkouts import working_folder
from conch_desktop.model.sources import Source
from conch_desktop.tool_guard.calls import Tool
from conch_desktop.tool_guard.paths import resolve

UNSEEN = Source("a chat that Conch couldn't see", "app")

_ATTACHED_BYTES = 200_000
_REMEMBERED_PROMPTS, _TIMERS, _DOWNLOADS = 20, 100, 50
_NOWHERE = Place()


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

    def take(self, events: Iterable[Event]) -> HookRequest | None:
        """Returns the one that asks for a reply, if any does."""
        request = None
        for event in events:
            if isinstance(event, HookRequest):
                request = event
            else:
                self._apply(event)
        return request

    def _apply(self, event: Event) -> None:
        state = self.state
        match event:
            case WorksIn():
                self._work_in(event)
            case Runs(is_headless):
                state.is_headless = is_headless
            case HasTranscript(path):
                state.transcript = path
            case Resumed():
                self.note_missing_evidence()
            case Cleared():
                self._chats.get(self.name).forget_given()
            case Typed():
                self._hear(event)
            case NotTyped(prompt, source):
                state.is_unprompted |= source == SCHEDULED and prompt is state.unconfirmed[-1]
                state.unconfirmed.remove(prompt)
                if source:
                    self.read(self._chats.unsay(self.name, prompt.at), source)
            case TimerSet(text):
                state.scheduled = list(dict.fromkeys([*state.scheduled, digest(text.strip())]))[-_TIMERS:]
            case CommandExpands():
                state.expects_command = True
            case Read(text, source):
                state.is_unprompted |= source == SCHEDULED
                self.read(text, source)
            case ReadFiles(paths, given):
                if (content := _start_of(resolve(paths[0], self.folder)) if given is None else given) is not None:
                    self.read(content, least_trusted(paths, self.place))
            case Answered(text) if text.strip() and self.is_attended:
                self._chats.get(self.name).note_answer(text)
            case SubagentsAtWork(count, awaiting):
                state.open_subagents, state.awaiting_their_task = count, awaiting
            case FromSubagent(name):
                self.subagent = name
            case ToolEnded(tool, result):
                self._end_tool(tool, result)

    def _work_in(self, event: WorksIn) -> None:
        """The project is where the chat began: a `cd` doesn't make another folder's files its own."""
        if "\0" in event.folder + event.started_in or not os.path.isabs(event.folder):
            return
        self.state.root = self.root if self.folder else project_folder(event.started_in or event.folder)
        self.state.folder = event.folder

    def _hear(self, typed: Typed) -> None:
        if self.state.expects_command:
            self.state.expects_command = False
            self.read(typed.text, COMMAND_BODY)
        elif typed.text.strip():
            self.state.is_unprompted = False
            if self.is_attended:
                at = self._chats.said(self.name, typed.text, time.time()).at
                prompt = Prompt(typed.prompt_id[:200], digest_of_prompt(typed.whole), at)
                self.state.unconfirmed = [*self.state.unconfirmed, prompt][-_REMEMBERED_PROMPTS:]
            else:
                self.read(typed.text, SENT_BY_PROGRAM)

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

    def _read_as(self, text: str, source: Source) -> None:
        if source.is_outside:
            self.state.latest_outside = source
        if self.subagent:
            self.state.subagents.note_read(self.subagent, source)
        self._chats.read(self.name, text, source.name, source.kind)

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

    def _end_tool(self, tool: Tool, result: str) -> None:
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
