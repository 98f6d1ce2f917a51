"""The part of the assistants' API that hooks and MCP tools use. It answers a model in sentences."""

import os
from collections.abc import Callable
from dataclasses import replace
from typing import Literal

from msgspec import Struct

from conch_desktop.assistants.hooks.dispatch import Hooks, ToolCall
from conch_desktop.assistants.hooks.payloads import Hook
from conch_desktop.assistants.registry import assistants, memory_places, settings_entries
from conch_desktop.assistants.status import hooks_are_silent
from conch_desktop.core.errors import BadParameter
from conch_desktop.core.untrusted import Fields
from conch_desktop.guard.names import safe_name
from conch_desktop.memory.callers import Caller, access_of
from conch_desktop.memory.recalling import Search
from conch_desktop.memory.service import MemoryService
from conch_desktop.model.memory import KINDS
from conch_desktop.service import parameters
from conch_desktop.service.host import Host
from conch_desktop.service.parameters import read_parameters
from conch_desktop.tool_guard.locked import LockedGuard
from conch_desktop.tool_guard.own_files import OwnFiles

# All that a model learns of a hold: nothing that it could word its way around.
WAITING = "Waiting for the person; don't save it again in other words."
_DECLINED = "Not saved: the person turned this down before. Don't save it again in other words."
_MOST_UNPRINTED = 100
_PAGE = 40
_PROFILE = "Whatever the query, these hold for the whole chat:"
_CLOSE = "If it corrects one of these, call remember again with that one's id as `replaces`."


class _Remember(Struct, kw_only=True):
    text: str
    kind: str = "fact"  # models make up kinds, such as "decision", and a label is no reason to fail
    replaces: str = ""
    scope: Literal["everywhere", "project"] | None = None


class _Recall(Struct, kw_only=True):
    query: str = ""
    since: str = ""
    until: str = ""
    cursor: str = ""
    first: bool = False


class _Forget(Struct, kw_only=True):
    id: str


class Tools:
    """Takes hooks' payloads, and ties each MCP call to the chat that they describe."""

    def __init__(self, host: Host) -> None:
        self._host, self._hooks = host, Hooks(host.chats)
        self._unprinted: dict[str, Callable[[], None]] = {}  # by the run of the hook that has the reply

    def hook(self, call: parameters.HookCall) -> dict[str, object]:
        """A reply to a hook that names its run counts as given only when that run says so."""
        callers = tuple(map(Fields, call.callers)) if isinstance(call.callers, list) else ()
        hook = Hook(Fields(call.payload), Fields(call.variables), callers, call.pid, is_whole=not call.shortened)
        service = self._host.service
        outcome = self._hooks.take(call.client, hook, service, service.tool_guard if service else self._locked_guard())
        if outcome.note_printed and call.run and outcome.reply:
            self._unprinted = dict([*self._unprinted.items(), (call.run, outcome.note_printed)][-_MOST_UNPRINTED:])
        elif outcome.note_printed:
            outcome.note_printed()
        return outcome.reply

    def note_printed(self, run: str) -> None:
        if note := self._unprinted.pop(run, None):
            note()

    def caller_of_command(self, command: str) -> Caller | None:
        return self._hooks.caller_of_command(command, self._host.opened())

    async def tool(self, call: parameters.McpCall) -> str:
        if not isinstance(arguments := call.arguments, dict):
            raise BadParameter("The arguments must be an object.")
        named = Fields({"folders": call.folders}).parts("folders")
        folders = [Fields({"": each.untrusted}).text("").replace("\0", "") for each in named]
        request = ToolCall(
            call.tool,
            Fields(arguments),
            Fields(call.meta),
            safe_name(call.client),
            call.connection,
            list(filter(os.path.isabs, folders)),
            call.named_in_settings,
        )
        service = self._host.opened()
        caller = self._hooks.caller_of(request, service)
        if call.tool == "remember":
            return await _remember(service, read_parameters(arguments, _Remember), caller)
        if call.tool == "recall":
            return await _recall(service, read_parameters(arguments, _Recall), caller)
        is_done = service.forget(read_parameters(arguments, _Forget).id, caller) == "forgotten"
        return "Forgotten." if is_done else "Waiting for the person to agree; don't try another way."

    def records(self) -> dict[str, object]:
        records = self._host.opened().store.assistants
        return {
            name: {
                "access": records.permissions(name).access,
                "seen": records.last_seen(name),
                "hooks_silent": hooks_are_silent(assistant, records.last_seen(name)),
            }
            for name, assistant in assistants().items()
        }

    def _locked_guard(self) -> LockedGuard:
        home = self._host.home
        own_files = OwnFiles(home, settings_entries(home), has_window=self._host.face == "window")
        return LockedGuard(self._host.chats, memory_places(), own_files)


async def _recall(service: MemoryService, asked: _Recall, caller: Caller) -> str:
    search = Search(asked.query, since=asked.since, until=asked.until, cursor=asked.cursor)
    found = await service.giving.recall(search, caller, page=_PAGE)
    profile = service.giving.profile_with_a_recall(caller, found.memories, is_asked_for=asked.first)
    return (found.block or "Nothing found.") + (f"\n\n{_PROFILE}\n{profile}" if profile else "")


async def _remember(service: MemoryService, save: _Remember, caller: Caller) -> str:
    access_of(caller, service.store)  # while it still has its project
    must_stay = save.kind == "handover" or service.is_for_its_project(save.text, caller)
    scope = "project" if must_stay else save.scope or _usual_scope(service, save, caller)
    if save.scope == "project" and not caller.project:
        raise BadParameter('This chat is in no project; name the project in the text, with scope "everywhere".')
    saver = caller if scope == "project" else replace(caller, project="")
    kind, advice = save.kind if save.kind in KINDS else "fact", await service.seek_advice(save.text, saver)
    receipt = service.remember(save.text, saver, kind=kind, replaces=save.replaces, advice=advice)
    if receipt.status != "remembered":
        return WAITING if receipt.status == "waiting" else _DECLINED
    if save.replaces or kind == "handover":
        return f"Remembered as {receipt.id}."
    # Words for one project don't take the place of a memory for all, so none of those is offered.
    close = service.giving.close_to(save.text, receipt.id or "", caller, only_its_project=scope == "project").block
    return f"Remembered as {receipt.id}." + (f" {_CLOSE}\n{close}" if close else "")


def _usual_scope(service: MemoryService, save: _Remember, caller: Caller) -> str:
    """A correction keeps the scope of what it corrects, which the block doesn't show. No words leave a project."""
    old = service.store.catalog.usable(save.replaces)
    if old and old.project:
        return "project"
    is_known_here = bool(old and service.store.catalog.with_words(save.text, caller.project))
    return "project" if caller.project and (save.kind == "project" or is_known_here) else "everywhere"
