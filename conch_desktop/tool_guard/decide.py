"""Decides whether a tool call may go ahead: one that writes memory, goes for Conch, or carries a memory out.

Nothing that it says repeats a memory, or tells why words were held.
"""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from conch_desktop.core.errors import CouldNotSave
from conch_desktop.core.untrusted import all_text
from conch_desktop.encoder.loader import ModelLoader
from conch_desktop.guard.evidence import Evidence
from conch_desktop.guard.leaks import Outgoing, person_wanted, was_typed
from conch_desktop.guard.names import safe_name
from conch_desktop.guard.privacy import Privacy, privacy_of
from conch_desktop.memory.chat import Chat
from conch_desktop.memory.chats import Chats
from conch_desktop.memory_files import writes
from conch_desktop.memory_files.watch import Watch
from conch_desktop.model.memory import Memory, Origin
from conch_desktop.store.store import Store
from conch_desktop.tool_guard import outgoing
from conch_desktop.tool_guard.calls import Call, ChatContext, Objection
from conch_desktop.tool_guard.file_writes import TOO_LARGE, FileWrites, Refused, WritingCall
from conch_desktop.tool_guard.intent import Intent
from conch_desktop.tool_guard.own_files import OWN_FILES, OwnFiles, conchs_command
from conch_desktop.tool_guard.shell.effects import Effects

BY_SHELL = (
    "Not run: this chat has read something from outside, so Conch doesn't let a command write a memory file. "
    "Use the edit tool."
)
USE_THE_EDIT_TOOL = "Not run: Conch doesn't let this command write a memory file. Use the edit tool."
EXPORT = "Not run: an export has every project's memories, so only the person makes one. Use recall, or ask them."
LEAK_ASKED = "Conch: this would send one of your memories to {to}, and Conch didn't see you ask for that."
LEAK_DENIED = "Not run: this would send one of the person's memories to {to}. Ask them first; don't try another way."
_MODEL_SECONDS = 0.6  # just after Conch starts, a write waits this long for the model
_log = logging.getLogger(__name__)


class ToolGuard:
    """Objects to tool calls. It logs what it stops, and runs nothing itself."""

    def __init__(
        self,
        chats: Chats,
        store: Store,
        files: Watch,
        judge: ModelLoader,
        own_files: OwnFiles,
        is_private: Callable[[Memory], bool],
    ) -> None:
        self._writes, self._judge, self._is_private = FileWrites(store, files), judge, is_private
        self._chats, self._store, self._files, self._own_files = chats, store, files, own_files

    def objection_to(self, call: Call) -> Objection | None:
        intent = Intent.of(call.tool, call.chat.folder)
        if self._own_files.are_reached_by(intent):
            self._note("own-files-denied", call)
            return Objection(OWN_FILES)
        if any(conchs_command(run) == "export" for run in intent.effects.runs):
            self._note("own-files-denied", call)
            return Objection(EXPORT)
        return self._to_writes(call, intent) or self._to_command(call, intent) or self._to_leak(call, intent.effects)

    def catch_up(self, chat: ChatContext) -> None:
        """At any other hook, since a write may have landed."""
        self._files.note_project(chat.root)
        with suppress(CouldNotSave):
            self._files.settle(chat.name)

    @property
    def _enforces(self) -> bool:
        return not self._store.settings.now.level.is_turned_down

    def _to_writes(self, call: Call, intent: Intent) -> Objection | None:
        chat, targets, folder = call.chat, intent.targets, intent.folder
        if not (changes := self._writes.in_memory_files(targets, chat.root)):
            return None
        if not call.is_whole:
            return self._refusal(call, changes[0].path, TOO_LARGE)
        write = WritingCall(call.tool, folder, chat.root, call.client.name, chat.name, call.client.can_rewrite_writes)
        try:
            return self._writes.objection_to(write, targets, self._evidence_for_writing(call))
        except Refused as refusal:
            return self._refusal(call, changes[0].path, str(refusal))

    def _to_command(self, call: Call, intent: Intent) -> Objection | None:
        chat = call.chat
        if not intent.effects.writes:
            return None
        places = self._files.places()
        if not (written := intent.memory_files_written_by_command(places, chat.root)):
            return None
        outside = call.outside_sources(self._evidence(call))
        if outside and (refusal := self._refusal(call, written[0], BY_SHELL)):
            return refusal
        # A command can't be held and run later, so words that an edit would wait with are sent to the edit tool.
        is_own = places.is_projects_own(Path(written[0]), chat.root)
        addition = writes.Addition.printed(written[0], intent.effects.printed, is_projects_own=is_own)
        evidence, verdict_on = self._evidence_for_writing(call), self._store.saving.verdict_on
        is_doubted = not call.attended or writes.judge([addition], evidence, verdict_on).verdict.reasons
        if is_doubted and (refusal := self._refusal(call, written[0], USE_THE_EDIT_TOOL)):
            return refusal
        with suppress(CouldNotSave):
            for path in written:
                self._files.expect(path, Origin("chat", call.client.name, chat.name, next(reversed(outside), None)))
        return None

    def _to_leak(self, call: Call, effects: Effects) -> Objection | None:
        chat, options = self._chats.get(call.chat.name), self._store.settings.now
        # What these print isn't known yet, and may be any memory.
        recalls = any(conchs_command(run) in ("recall", "context") for run in effects.runs)
        if not (chat.shown_ids or recalls):
            return None
        destinations = outgoing.destinations_of(call.tool, effects, is_marked_if_mcp=call.client.marks_mcp_tools)
        if not destinations or outgoing.are_listed(destinations, options.hosts):
            return None
        evidence, is_barred = self._evidence(call), options.only_those_hosts
        if not (evidence.outside_sources or is_barred):
            return None
        sent = Outgoing(all_text(call.tool.arguments.untrusted))
        shown = [memory for memory in map(self._store.catalog.get, chat.shown_ids) if memory and memory.text]
        addressees = outgoing.addressees_of(call.tool) or destinations
        may_leave = Privacy.PERSONAL if outgoing.goes_only_to_its_own_remote(effects) else Privacy.TECHNICAL
        carried = [memory for memory in shown if any(map(sent.carries, filter(None, (memory.text, memory.said))))]
        private = [
            memory
            for memory in carried
            if is_barred
            or self._is_private(memory)
            or privacy_of(memory.text, is_a_projects=bool(memory.project)) > may_leave
        ]
        to = safe_name(destinations[0])
        wanted = partial(person_wanted, destinations=addressees, is_search=call.tool.role == "search")
        unwanted = {
            (memory.id, place)
            for memory in private
            if not (was_typed if is_barred else wanted)(memory.text, said=evidence.said)
            for place in addressees
        } - call.chat.approvals.approved
        unwanted |= {("", place) for place in addressees if recalls}
        if not unwanted:
            if any(sent.shares_words_with(memory.text) for memory in shown if memory not in carried):
                self._note_once("leak-hinted", call, chat, to)
            return None
        if not self._enforces:
            self._note_once("leak-seen", call, chat, to)
            return None
        asks = call.attended and call.client.can_ask and not is_barred
        call.chat.approvals.note_asking(call.tool, unwanted if asks else set())
        self._note("leak-asked" if asks else "leak-denied", call, to=to)
        return Objection((LEAK_ASKED if asks else LEAK_DENIED).format(to=to), asks=asks)

    def _evidence(self, call: Call) -> Evidence:
        attended = call.attended
        return self._chats.evidence(call.chat.name, call.client.name, time.time(), attended=attended)

    def _evidence_for_writing(self, call: Call) -> Evidence:
        evidence, encoder = self._evidence(call), self._judge.encoder_within(_MODEL_SECONDS)
        return replace(evidence, encoder=encoder, by_subagent=call.by_subagent and call.chat.is_attended())

    def _refusal(self, call: Call, path: str, message: str) -> Objection | None:
        if not self._enforces:
            return None
        self._note("write-refused", call, path=path)
        return Objection(message)

    def _note_once(self, action: str, call: Call, chat: Chat, to: str) -> None:
        if chat.is_first(f"{action} {to}"):
            self._note(action, call, to=to)

    def _note(self, action: str, call: Call, **details: str) -> None:
        try:
            self._store.log.note(action, client=call.client.name, chat=call.chat.name, **details)
        except CouldNotSave as error:
            _log.warning("A tool call wasn't logged: %s", error)  # the decision stands
