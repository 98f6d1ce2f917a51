"""The internal methods behind `conch-desktop hook`, `mcp` and `assistants`."""

from collections.abc import Callable
from dataclasses import replace

from conch_desktop.assistants.hooks.dispatch import Hooks, ToolCall
from conch_desktop.assistants.hooks.payloads import Hook
from conch_desktop.assistants.registry import assistants
from conch_desktop.assistants.status import hooks_are_silent
from conch_desktop.core.untrusted import Fields
from conch_desktop.guard.names import safe_name
from conch_desktop.memory import block
from conch_desktop.memory.chats import Chats
from conch_desktop.memory.service import DEFAULT_RECALL, Caller, MemoryService
from conch_desktop.model.memory import KINDS
from conch_desktop.rpc.protocol import INVALID_PARAMS, Params, RpcError
from conch_desktop.service.service import Service

# All that a model learns of a hold: nothing that it could word its way around.
WAITING = "Waiting for the person; don't save it again in other words."
_DECLINED = "Not saved: the person turned this down before. Don't save it again in other words."
_CLOSE = "If it corrects one of these, call remember again with that one's id as `replaces`."


class AssistantMethods:
    def __init__(self, chats: Chats, service: Callable[[], Service | None], opened: Callable[[], Service]) -> None:
        self._hooks = Hooks(chats)
        self._service = service
        self._opened = opened

    def hook(self, params: Params) -> object:
        fields, service = params.fields, self._service()
        callers, is_whole = tuple(fields.parts("callers")), not fields.raw("shortened")
        hook = Hook(fields.part("payload"), fields.part("variables"), callers, is_whole=is_whole)
        return self._hooks.take(params.text("client"), hook, service, service.tool_guard if service else None)

    def tool(self, params: Params) -> object:
        tools: dict[str, Callable[[MemoryService, Params, Caller], object]]
        tools = {"remember": _remember, "recall": _recall, "forget": _forget}
        tool, arguments = params.choice("tool", tools), params.fields.raw("arguments")
        if not isinstance(arguments, dict):
            raise RpcError(INVALID_PARAMS, "The arguments must be an object.")
        folder = params.fields.text("folder").replace("\0", "")
        client, connection = safe_name(params.text("client", "")), params.text("connection", longest=100)
        call = ToolCall(tool, Fields(arguments), params.fields.part("meta"), client, connection, folder)
        service = self._opened()
        return tools[tool](service, Params(arguments), self._hooks.caller_of(call, service))

    def records(self) -> object:
        records = self._opened().store.assistants
        return {
            name: {
                "access": records.permissions(name).access,
                "seen": records.last_seen(name),
                "hooks_silent": hooks_are_silent(assistant, records.last_seen(name)),
            }
            for name, assistant in assistants().items()
        }


async def _remember(service: MemoryService, arguments: Params, caller: Caller) -> str:
    text, kind = arguments.text("text"), arguments.text("kind", "fact")
    kind = (
        kind if kind in KINDS else "fact"
    )  # models make up kinds, such as "decision", and a label is no reason to fail
    replaces = arguments.text("replaces", "")
    # The block doesn't show scope, so a correction keeps the scope of what it corrects.
    old = service.store.catalog.usable(replaces)
    is_for_project = bool(old.project) if old else kind == "project" and bool(caller.project)
    scope = arguments.choice("scope", ("everywhere", "project"), "project" if is_for_project else "everywhere")
    if scope == "project" and not caller.project:
        raise RpcError(
            INVALID_PARAMS, 'This chat is in no project; name the project in the text, with scope "everywhere".'
        )
    saver = caller if scope == "project" else replace(caller, project="")
    receipt = service.remember(text, saver, kind=kind, replaces=replaces, advice=await service.seek_advice(text, saver))
    if receipt.status != "remembered":
        return WAITING if receipt.status == "waiting" else _DECLINED
    close = "" if replaces else block.render(service.close_to(text, receipt, caller))
    return f"Remembered as {receipt.id}." + (f" {_CLOSE}\n{close}" if close else "")


def _recall(service: MemoryService, arguments: Params, caller: Caller) -> str:
    return block.render(service.recall(arguments.text("query"), caller, DEFAULT_RECALL)) or "Nothing found."


def _forget(service: MemoryService, arguments: Params, caller: Caller) -> str:
    is_done = service.forget(arguments.text("id"), caller) == "forgotten"
    return "Forgotten." if is_done else "Waiting for the person to agree; don't try another way."
