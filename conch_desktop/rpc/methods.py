"""The socket's methods. None keeps a memory, reveals held words or loosens a setting."""

import time
from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from conch_desktop import __version__
from conch_desktop.core.errors import NoSuchMemory
from conch_desktop.guard.attribution.reads import READ_KINDS
from conch_desktop.guard.names import safe_name
from conch_desktop.memory import block
from conch_desktop.memory.advice import NO_ADVICE
from conch_desktop.memory.chats import Chats
from conch_desktop.memory.projects import project_key
from conch_desktop.memory.service import DEFAULT_RECALL, Caller
from conch_desktop.model.memory import KINDS, Memory
from conch_desktop.rpc import maintenance
from conch_desktop.rpc.protocol import INVALID_PARAMS, LOCKED, Method, Params, RpcError
from conch_desktop.service.service import Service

if TYPE_CHECKING:
    from conch_desktop.rpc.assistant_methods import AssistantMethods

PROTOCOL = 1
MOST_RECALL = 50
CHAT_CHARACTERS = 1024
PATH_CHARACTERS = 4096

Result = dict[str, object]


class Methods:
    def __init__(self, home: Path, chats: Chats, tell: Callable[..., None]) -> None:
        """`tell` is `EventSignals.post`."""
        self.service: Service | None = None
        self.why_locked = "Conch is still opening its store."
        self._home = home
        self._chats = chats
        self._tell = tell
        self.table: dict[str, Method] = {
            "status": self._status,
            "said": self._said,
            "read": self._read,
            "remember": partial(self._remember, suggestion=False),
            "suggest": partial(self._remember, suggestion=True),
            "recall": self._recall,
            "context": self._context,
            "forget": self._forget,
            "internal.waiting": self._waiting,
            "internal.review": self._open_card,
            "internal.extra-files": lambda _: self._opened().store.settings.now.extra_files,
            "internal.import": self._open_import,
            "internal.export": lambda params: maintenance.export(self._opened(), params),
            "internal.backup": lambda params: maintenance.backup(self._opened(), params),
            "internal.doctor": lambda params: maintenance.doctor(self._opened(), params),
            "internal.model": self._reload_model,
            "internal.show": self._open_window,
            "internal.hook": lambda params: self._for_assistants.hook(params),
            "internal.tool": lambda params: self._for_assistants.tool(params),
            "internal.assistants": lambda _: self._for_assistants.records(),
        }

    @cached_property
    def _for_assistants(self) -> "AssistantMethods":
        from conch_desktop.rpc.assistant_methods import AssistantMethods  # not on the way to the first answer

        return AssistantMethods(self._chats, lambda: self.service, self._opened)

    def _opened(self) -> Service:
        if self.service is None:
            raise RpcError(LOCKED, self.why_locked)
        return self.service

    def _status(self, _: Params) -> Result:
        catalog = self.service.store.catalog if self.service else None
        return {
            "version": __version__,
            "protocol": PROTOCOL,
            "state": "ready" if catalog else "locked",
            "memories": catalog.count_usable() if catalog else 0,
            "waiting": catalog.count_awaiting() if catalog else 0,
            "search": "meaning" if self.service and self.service.finder.has_model else "words",
            "indexing": self.service.finder.backlog if self.service else 0,
        }

    def _said(self, params: Params) -> Result:
        self._chats.said(params.text("chat", longest=CHAT_CHARACTERS), params.text("text"), time.time())
        if self.service:
            self.service.adopt_what_was_said(_caller(params))
        return {}

    def _read(self, params: Params) -> Result:
        chat, text = params.text("chat", longest=CHAT_CHARACTERS), params.text("text")
        self._chats.read(chat, text, params.text("source", ""), params.choice("kind", READ_KINDS, "web"))
        return {}

    async def _remember(self, params: Params, *, suggestion: bool) -> Result:
        text, caller, wants_close = params.text("text"), _caller(params), params.flag("close", False)
        kind, replaces = params.choice("kind", KINDS, "fact"), params.text("replaces", "")
        service = self._opened()
        advice = NO_ADVICE if suggestion else await service.seek_advice(text, caller)
        receipt = service.remember(text, caller, kind=kind, replaces=replaces, suggestion=suggestion, advice=advice)
        result: Result = {"status": receipt.status, "id": receipt.id}
        if wants_close:
            result["close"] = list(map(_public, service.close_to(text, receipt, caller)))
        return result

    def _recall(self, params: Params) -> Result:
        query, limit = params.text("query"), params.count("limit", DEFAULT_RECALL, most=MOST_RECALL)
        memories = self._opened().recall(query, _caller(params), limit)
        return {"memories": list(map(_public, memories)), "block": block.render(memories)}

    def _context(self, params: Params) -> Result:
        return {"block": self._opened().context(params.text("query", ""), _caller(params))}

    def _forget(self, params: Params) -> Result:
        return {"status": self._opened().forget(params.text("id"), _caller(params))}

    def _waiting(self, _: Params) -> object:
        return [
            {
                "id": memory.id,
                "time": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(memory.updated)),
                "assistant": (memory.forget_asked or memory.origin).client,
            }
            for memory in self._opened().store.catalog.awaiting_answer()
        ]

    def _open_card(self, params: Params) -> Result:
        memory_id = params.text("id", "")
        waiting = [memory.id for memory in self._opened().store.catalog.awaiting_answer()]
        if memory_id and memory_id not in waiting:
            raise NoSuchMemory
        if waiting:
            self._tell("review_requested", memory_id)
        return {"waiting": len(waiting)}

    def _reload_model(self, _: Params) -> Result:
        self._opened().use_models(self._home)
        return {}

    def _open_window(self, _: Params) -> Result:
        self._tell("show_requested")
        return {}

    def _open_import(self, params: Params) -> Result:
        self._opened()
        self._tell("import_requested", params.text("path", longest=PATH_CHARACTERS).replace("\0", ""))
        return {}


def _caller(params: Params) -> Caller:
    folder = params.text("project", "", longest=PATH_CHARACTERS)
    if "\0" in folder:
        raise RpcError(INVALID_PARAMS, '"project" must be a folder\'s path.')
    return Caller(
        _client_name(params.text("client", "")),
        params.text("chat", "", longest=CHAT_CHARACTERS) or None,
        project_key(folder),
        params.flag("attended", True),
    )


def _client_name(untrusted_name: str) -> str:
    if not untrusted_name:
        return ""
    from conch_desktop.assistants.registry import assistant_called

    name = safe_name(untrusted_name)
    return known.name if (known := assistant_called(name)) else name


def _public(memory: Memory) -> Result:
    return {"id": memory.id, "text": memory.text, "kind": memory.kind, "trust": memory.trust}
