"""Takes what hooks report, and says which chat an MCP request belongs to."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import cast

from conch_desktop.assistants.assistant import HookedAssistant, HookReply
from conch_desktop.assistants.hooks.announcements import Announcement, Announcements, digest_of
from conch_desktop.assistants.hooks.events import (
    CallsConch,
    UsesTool,
    WantsContext,
)
from conch_desktop.assistants.hooks.payloads import Hook
from conch_desktop.assistants.hooks.session import Session, project_folder
from conch_desktop.assistants.hooks.sources import Place, source_of
from conch_desktop.assistants.registry import assistant_called, assistants
from conch_desktop.core.untrusted import Fields
from conch_desktop.memory.callers import Caller
from conch_desktop.memory.chats import Chats
from conch_desktop.memory.service import MemoryService
from conch_desktop.tool_guard.calls import Call, CallingClient, ChatContext, command_of, folder_of
from conch_desktop.tool_guard.decide import ToolGuard
from conch_desktop.tool_guard.locked import LockedGuard
from conch_desktop.tool_guard.own_files import conchs_command
from conch_desktop.tool_guard.shell.grammar import runs_of

LOCKED = (
    "Conch, the person's memory, is locked, so it has no memories for this chat and can save none. "
    "Tell them once, in a sentence, that they can unlock it from its tray icon."
)
_CHAT_COMMANDS = frozenset({"remember", "suggest", "recall", "context", "forget"})
_ID_CHARACTERS = 200


@dataclass(frozen=True, slots=True)
class ToolCall:
    """One MCP request, with all that may tell which chat made it."""

    tool: str
    arguments: Fields
    meta: Fields
    client: str
    connection: str  # one for each run of `conch-desktop mcp`
    folders: Sequence[str]  # where it may be working, the likeliest first
    named_in_settings: str = ""  # the client whose settings the server was started from


@dataclass(frozen=True, slots=True)
class HookOutcome:
    """What a hook is to print, and what is to be noted once it has."""

    reply: HookReply = field(default_factory=dict)
    note_printed: Callable[[], None] | None = None


class Hooks:
    """While the store is locked there is no `service`: evidence is still kept, and calls are still guarded."""

    def __init__(self, chats: Chats) -> None:
        self._chats = chats
        self._announcements = Announcements(chats)

    def take(
        self, client: str, hook: Hook, service: MemoryService | None, guard: ToolGuard | LockedGuard
    ) -> HookOutcome:
        assistant = assistants().get(client)
        if not isinstance(assistant, HookedAssistant) or not (own_id := assistant.session_id(hook)):
            return HookOutcome()
        own_name = f"{client}:{own_id[:_ID_CHARACTERS]}"
        session = self._session(self._top_chat(own_name, client, assistant.parent_id(hook)), assistant, service)
        session.subagent = own_id if session.name != own_name else hook.payload.text("agent_id")
        try:
            request = session.take(
                assistant.events(replace(hook, is_in_subagent=session.name != own_name), session.state)
            )
            project = service.projects.key_of(session.root) if service else ""
            caller, is_off = Caller(client, session.name, project, session.is_attended), False
            if service:
                if is_off := service.projects.get(project).is_off:
                    self._chats.switch_off(session.name)
                session.state.knows_of_the_lock = False
                service.store.assistants.note(client, "hook")
                # A prompt that has only just arrived may yet turn out to be a timer's.
                service.adopt_what_was_said(caller, but_the_latest=isinstance(request, WantsContext))
            if isinstance(request, UsesTool):
                return HookOutcome(self._before_a_tool(assistant, hook, session, request, guard))
            guard.catch_up(_context(assistant, session))
            self._announcements.end_commands(session.name, only_the_used=not isinstance(request, WantsContext))
            if isinstance(request, CallsConch):
                return HookOutcome(self._announce(assistant, hook, session, request))
            is_let_in = service and service.store.access_for(client) != "blocked" and not is_off
            if isinstance(request, WantsContext) and service and is_let_in:
                block, note_given = service.giving.for_a_hook(request.query, caller, assistant.context_bytes)
                return HookOutcome(assistant.context_reply(hook, block) if block else {}, note_given)
            if isinstance(request, WantsContext) and not (service or session.state.knows_of_the_lock):
                return HookOutcome(assistant.context_reply(hook, LOCKED), partial(self._note_told, session.name))
            return HookOutcome()
        finally:
            session.save()

    def caller_of(self, call: ToolCall, service: MemoryService) -> Caller:
        """A request that claims no announcement has no evidence, only the folder that its server runs in."""
        by_its_word = assistant_called(call.client)
        named = assistants().get(call.named_in_settings) or by_its_word
        hooked = [a for a in assistants().values() if isinstance(a, HookedAssistant)]
        key = call.meta.text(*(a.call_id_field for a in hooked)) or call.arguments.text("ticket")
        # An editor may borrow another client's settings, and then only its hooks say who it is.
        sure_name = named.name if named and by_its_word in (None, named) else None
        claimed = self._announcements.claim(key, digest_of(call.tool, call.arguments), sure_name, time.time())
        client = claimed.client if claimed else named.name if named else call.client
        scripts_are_own = service.store.assistants.permissions(client).scripts_are_own
        attended = not any(a.says_nobody_asked(call.meta, scripts_are_own=scripts_are_own) for a in hooked)
        if claimed:
            caller = self._announced_caller(claimed, call.meta, service)
            return replace(caller, attended=attended and caller.attended)
        service.store.assistants.note(client, "unannounced")
        chat, folder = f"mcp:{call.connection}", next(filter(None, map(project_folder, call.folders)), "")
        has_had_hooks = "hook" in service.store.assistants.last_seen(client)
        if (
            isinstance(named, HookedAssistant)
            and named.hears_prompts
            and (has_had_hooks or not named.hooks_are_optional)
        ):
            Session(self._chats, chat).note_missing_evidence()
        return Caller(client, chat, service.projects.key_of(folder), attended)

    def caller_of_command(self, command: str, service: MemoryService) -> Caller | None:
        """The assistant whose shell is running that one of Conch's commands, if any is."""
        claimed = self._announcements.claim_command(command, time.time())
        return self._announced_caller(claimed, Fields(), service) if claimed else None

    def _before_a_tool(
        self,
        assistant: HookedAssistant,
        hook: Hook,
        session: Session,
        request: UsesTool,
        guard: ToolGuard | LockedGuard,
    ) -> HookReply:
        tool = request.tool
        call = Call(tool, _client(assistant), _context(assistant, session), request.by_subagent, hook.is_whole)
        objection = guard.objection_to(call)
        if objection and objection.instead is not None:
            return assistant.partial_reply(hook, objection.instead, objection.message)
        if tool.role == "shell" and (not objection or objection.asks):
            runs = runs_of(command_of(tool.arguments), folder_of(tool.arguments, session.folder))
            for command in _CHAT_COMMANDS.intersection(map(conchs_command, runs)):
                by = (assistant.name, session.name, request.by_subagent)
                self._announcements.announce(Announcement(*by, command, time.time(), is_for_a_command=True))
        if objection:
            return assistant.objection_reply(hook, objection)
        session.begin_tool(tool)
        return {}

    def _announce(self, assistant: HookedAssistant, hook: Hook, session: Session, request: CallsConch) -> HookReply:
        tool = request.tool
        digest = digest_of(tool.name, tool.arguments)
        announced = Announcement(assistant.name, session.name, request.by_subagent, digest, time.time())
        key = self._announcements.announce(announced, tool.call_id if assistant.call_id_field else "")
        takes_a_ticket = assistant.can_rewrite_calls and not assistant.call_id_field
        return assistant.rewrite_reply(hook, tool.arguments.with_field("ticket", key)) if takes_a_ticket else {}

    def _announced_caller(self, claimed: Announcement, meta: Fields, service: MemoryService) -> Caller:
        assistant = cast(HookedAssistant, assistants()[claimed.client])
        session = self._session(claimed.session, assistant, service)
        _take_a_last_look(assistant, session, meta)
        if assistant.hears_prompts:
            session.note_missing_evidence()
        session.save()
        attended = session.is_attended and not claimed.by_subagent
        project = service.projects.key_of(session.root)
        return Caller(claimed.client, session.name, project, attended, claimed.by_subagent, is_hooked=True)

    def _note_told(self, name: str) -> None:
        session = Session(self._chats, name)
        session.state.knows_of_the_lock = True
        session.save()

    def _top_chat(self, name: str, client: str, parent_id: str) -> str:
        """A subagent's reads belong to the chat that it reports to."""
        own = Session(self._chats, name)
        if parent_id:
            parent = f"{client}:{parent_id[:_ID_CHARACTERS]}"
            own.state.parent = Session(self._chats, parent).state.parent or parent
            own.save()
        return own.state.parent or name

    def _session(self, name: str, assistant: HookedAssistant, service: MemoryService | None) -> Session:
        folders = [folder.resolve() for folder in assistant.own_folders()]
        session = Session(
            self._chats, name, Place("", "", folders, assistant.marks_mcp_tools, assistant.is_saved_output)
        )
        session.scripts_are_own = bool(service and service.store.assistants.permissions(assistant.name).scripts_are_own)
        return session


def _take_a_last_look(assistant: HookedAssistant, session: Session, meta: Fields) -> None:
    session.take(assistant.last_look(session.state, meta, scripts_are_own=session.scripts_are_own))


def _client(assistant: HookedAssistant) -> CallingClient:
    return CallingClient(assistant.name, assistant.marks_mcp_tools, assistant.can_rewrite_writes, assistant.can_ask)


def _context(assistant: HookedAssistant, session: Session) -> ChatContext:
    @cache
    def is_attended() -> bool:
        _take_a_last_look(assistant, session, Fields())
        return session.is_attended

    sources = partial(source_of, place=session.place)
    return ChatContext(session.name, session.root, session.folder, session.state.approvals, is_attended, sources)
