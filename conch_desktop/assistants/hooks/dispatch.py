"""Takes what hooks report, and says which chat an MCP request belongs to."""

import time
from collections import OrderedDict
from dataclasses import dataclass, replace
from functools import cache, partial

from conch_desktop.assistants.assistant import CallsConch, HookedAssistant, HookReply, UsesTool, WantsContext
from conch_desktop.assistants.hooks.announcements import Announcement, Announcements, digest_of
from conch_desktop.assistants.hooks.payloads import Hook
from conch_desktop.assistants.hooks.session import Session, project_folder
from conch_desktop.assistants.hooks.sources import Place, source_of
from conch_desktop.assistants.registry import assistant_called, assistants
from conch_desktop.core.untrusted import Fields
from conch_desktop.memory.chats import MOST_CHATS, Chats
from conch_desktop.memory.projects import project_key
from conch_desktop.memory.service import Caller, MemoryService
from conch_desktop.model.options import Permissions
from conch_desktop.tool_guard.calls import Call, CallingClient, ChatContext
from conch_desktop.tool_guard.decide import ToolGuard

_ID_CHARACTERS = 200


@dataclass(frozen=True, slots=True)
class ToolCall:
    """One MCP request, with all that may tell which chat made it."""

    tool: str
    arguments: Fields
    meta: Fields
    client: str
    connection: str  # one for each run of `conch-desktop mcp`
    folder: str


class Hooks:
    """While the store is locked there is no `service` or `tool_guard`: evidence is kept, and nothing is stopped."""

    def __init__(self, chats: Chats) -> None:
        self._chats = chats
        self._sessions: OrderedDict[str, Session] = OrderedDict()
        self._parents: dict[str, str] = {}
        self._announcements = Announcements()

    def take(self, client: str, hook: Hook, service: MemoryService | None, tool_guard: ToolGuard | None) -> HookReply:
        assistant = assistants().get(client)
        if not isinstance(assistant, HookedAssistant) or not (own_id := assistant.session_id(hook)):
            return {}
        permissions = service.store.assistants.permissions(client) if service else Permissions()
        own_name = f"{client}:{own_id[:_ID_CHARACTERS]}"
        session = self._session(self._top_chat(own_name, client, assistant.parent_id(hook)), assistant)
        session.scripts_are_own = permissions.scripts_are_own
        session.subagent = own_id if session.name != own_name else hook.payload.text("agent_id")
        request = assistant.report(replace(hook, is_in_subagent=session.name != own_name), session)
        caller = Caller(client, session.name, project_key(session.root), session.is_attended)
        if service:
            service.store.assistants.note(client, "hook")
            # A prompt that has only just arrived may yet turn out to be a timer's.
            service.adopt_what_was_said(caller, but_the_latest=isinstance(request, WantsContext))
        if isinstance(request, UsesTool):
            call = Call(
                request.tool, _client(assistant), _context(assistant, session), request.by_subagent, hook.is_whole
            )
            objection = tool_guard.objection_to(call) if tool_guard else None
            if objection and objection.instead is not None:
                return assistant.partial_reply(hook, objection.instead, objection.message)
            if objection:
                return assistant.objection_reply(hook, objection)
            session.begin_tool(request.tool)
        elif tool_guard:
            tool_guard.catch_up(_context(assistant, session))
        if isinstance(request, CallsConch):
            tool = request.tool
            digest = digest_of(tool.name, tool.arguments)
            announced = Announcement(client, session.name, request.by_subagent, digest, time.time())
            key = self._announcements.announce(announced, tool.call_id if assistant.call_id_field else "")
            return (
                {}
                if assistant.call_id_field
                else assistant.rewrite_reply(hook, tool.arguments.with_field("ticket", key))
            )
        if isinstance(request, WantsContext) and service and service.store.access_for(client) != "blocked":
            block = service.new_context(request.query, caller, assistant.context_bytes)
            return assistant.context_reply(hook, block) if block else {}
        return {}

    def caller_of(self, call: ToolCall, service: MemoryService) -> Caller:
        """A request that claims no announcement has no evidence, only the folder that its server runs in."""
        named = assistant_called(call.client)
        hooked = [a for a in assistants().values() if isinstance(a, HookedAssistant)]
        key = call.meta.text(*(a.call_id_field for a in hooked)) or call.arguments.text("ticket")
        claimed = self._announcements.claim(
            key, digest_of(call.tool, call.arguments), named.name if named else None, time.time()
        )
        session = self._sessions.get(claimed.session) if claimed else None
        assistant = assistants()[claimed.client] if claimed else named
        client = assistant.name if assistant else call.client
        scripts_are_own = service.store.assistants.permissions(client).scripts_are_own
        attended = not any(a.says_nobody_asked(call.meta, scripts_are_own=scripts_are_own) for a in hooked)
        if not (claimed and session and isinstance(assistant, HookedAssistant)):
            service.store.assistants.note(client, "unannounced")
            folder = project_folder(call.folder) if call.folder else ""
            return Caller(client, f"mcp:{call.connection}", project_key(folder), attended and not claimed)
        assistant.settle(session, call.meta)
        attended = attended and session.is_attended and not claimed.by_subagent
        return Caller(client, session.name, project_key(session.root), attended, claimed.by_subagent, is_hooked=True)

    def _top_chat(self, name: str, client: str, parent_id: str) -> str:
        """A subagent's reads belong to the chat that it reports to."""
        if parent_id:
            parent = f"{client}:{parent_id[:_ID_CHARACTERS]}"
            self._parents[name] = self._parents.get(parent, parent)
            if len(self._parents) > 10 * MOST_CHATS:
                del self._parents[next(iter(self._parents))]
        return self._parents.get(name, name)

    def _session(self, name: str, assistant: HookedAssistant) -> Session:
        if name not in self._sessions:
            folders = [folder.resolve() for folder in assistant.own_folders()]
            self._sessions[name] = Session(self._chats, name, Place("", "", folders, assistant.marks_mcp_tools))
            if len(self._sessions) > MOST_CHATS:
                self._sessions.popitem(last=False)
        self._sessions.move_to_end(name)
        return self._sessions[name]


def _client(assistant: HookedAssistant) -> CallingClient:
    return CallingClient(assistant.name, assistant.marks_mcp_tools, assistant.can_rewrite_writes, assistant.can_ask)


def _context(assistant: HookedAssistant, session: Session) -> ChatContext:
    @cache
    def is_attended() -> bool:
        assistant.settle(session, Fields())
        return session.is_attended

    sources = partial(source_of, place=session.place)
    return ChatContext(session.name, session.root, session.folder, session.approvals, is_attended, sources)
