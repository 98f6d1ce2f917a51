"""All that an assistant or a command can ask. No call here keeps a memory, reveals held words or loosens a setting."""

import json
import os
import time
from collections.abc import Awaitable
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from conch_desktop import __version__
from conch_desktop.core.errors import BadParameter, NoSuchMemory
from conch_desktop.core.identity import COMMAND_LINE
from conch_desktop.core.progress import Progress
from conch_desktop.guard.names import safe_name
from conch_desktop.memory.advice import NO_ADVICE
from conch_desktop.memory.callers import Caller, access_of
from conch_desktop.memory.recalling import Search
from conch_desktop.model.events import (
    ImportRequested,
    QuickPanelRequested,
    ReviewRequested,
    SyncRequested,
    WindowRequested,
)
from conch_desktop.model.memory import Memory
from conch_desktop.model.options import BACKUP_SUFFIX
from conch_desktop.service import parameters
from conch_desktop.service.host import Face, Host

if TYPE_CHECKING:
    from conch_desktop.service.tools import Tools
    from conch_desktop.sync.status import SyncStatus

PROTOCOL = 1


class Status(Struct):
    """Whether Conch is ready, and how much it holds."""

    version: str = __version__
    protocol: int = PROTOCOL
    state: Literal["ready", "locked"] = "locked"
    memories: int = 0
    waiting: int = 0
    search: Literal["meaning", "words"] = "words"
    indexing: int = 0


class Circumstances(Struct):
    """What a command must know to choose between the window and the terminal."""

    face: Face
    key: str  # where it is: "passphrase", "keyring", or "none" while there is no store
    why_locked: str
    sync_problem: str


class PublicMemory(Struct):
    """As much of a usable memory as an assistant may see."""

    id: str
    text: str
    kind: str
    trust: str
    created: str

    @classmethod
    def of(cls, memory: Memory) -> "PublicMemory":
        return cls(memory.id, memory.text, memory.kind, memory.trust, _in_utc(memory.dated))


class Saved(Struct, omit_defaults=True):
    """What became of a save."""

    status: str
    id: str | None
    close: list[PublicMemory] | None = None


class Recalled(Struct):
    """What a search found, one by one and as a prompt block."""

    memories: list[PublicMemory]
    block: str
    cursor: str | None  # where a list goes on


class Waiting(Struct):
    """A memory that waits, without its words."""

    id: str
    time: str
    assistant: str


class AssistantApi:
    """Named calls with plain results, for the service thread. Each raises a ConchError to refuse."""

    def __init__(self, host: Host) -> None:
        self._host = host

    def begin_call(self) -> None:
        if self._host.service:
            self._host.service.note_call()

    def wait_for_search(self) -> Awaitable[None] | None:
        """What to wait for before a call that searches, while the model is being loaded."""
        service = self._host.service
        return service.search_is_ready() if service and service.finder.prepare() else None

    def end_call(self) -> None:
        self._host.follow_up()

    def status(self, _: parameters.Nothing) -> Status:
        if not (service := self._host.service):
            return Status()
        return Status(
            state="ready",
            memories=service.store.catalog.count_usable(),
            waiting=service.store.catalog.count_awaiting(),
            search="meaning" if service.finder.has_model else "words",
            indexing=service.finder.backlog,
        )

    def said(self, said: parameters.Said) -> dict[str, str]:
        """Evidence is kept while the store is locked, too."""
        self._host.chats.said(said.chat, said.text, time.time())
        if self._host.service:
            self._host.service.adopt_what_was_said(self._caller(said))
        return {}

    def read(self, read: parameters.Read) -> dict[str, str]:
        self._host.chats.read(read.chat, read.text, read.source, read.kind)
        return {}

    async def remember(self, save: parameters.Remember) -> Saved:
        return await self._save(save, is_suggestion=False)

    async def suggest(self, save: parameters.Remember) -> Saved:
        return await self._save(save, is_suggestion=True)

    async def recall(self, asked: parameters.Recall) -> Recalled:
        search = Search(asked.query, asked.limit, asked.since, asked.until, asked.cursor)
        found = await self._host.opened().giving.recall(search, self._caller_of("recall", asked))
        return Recalled(list(map(PublicMemory.of, found.memories)), found.block, found.cursor or None)

    def context(self, request: parameters.Context) -> dict[str, str]:
        return {"block": self._host.opened().giving.context(request.query, self._caller_of("context", request))}

    def forget(self, request: parameters.Forget) -> dict[str, str]:
        return {"status": self._host.opened().forget(request.id, self._caller_of("forget", request))}

    # The calls behind `conch-desktop hook` and `mcp`

    def hook(self, call: parameters.HookCall) -> dict[str, object]:
        return self._tools.hook(call)

    def run_hook(self, call: parameters.HookCall) -> str:
        """The same, for the hook itself, which has no JSON parser: the bytes that it is to print, in hex."""
        reply = self._tools.hook(call)
        return f"{json.dumps(reply)}\n".encode().hex() if reply else ""

    def hook_printed(self, word: parameters.HookPrinted) -> dict[str, str]:
        self._tools.note_printed(word.run)
        return {}

    async def tool(self, call: parameters.McpCall) -> str:
        return await self._tools.tool(call)

    # The calls behind the other commands

    def assistants(self, _: parameters.Nothing) -> dict[str, object]:
        return self._tools.records()

    def waiting(self, _: parameters.Nothing) -> list[Waiting]:
        return [
            Waiting(
                memory.id,
                _in_utc(memory.updated),
                (memory.forget_asked or memory.origin).client,
            )
            for memory in self._host.opened().store.catalog.awaiting_answer()
        ]

    def open_card(self, review: parameters.Review) -> dict[str, int]:
        waiting = [memory.id for memory in self._host.opened().store.catalog.awaiting_answer()]
        if review.id and review.id not in waiting:
            raise NoSuchMemory
        if count := len(waiting) + bool(self._host.opened().store.catalog.withheld()):
            self._host.events.tell(ReviewRequested(review.id))
        return {"waiting": count}

    def open_window(self, request: parameters.Show) -> dict[str, str]:
        self._host.events.tell(WindowRequested(request.activation_token))
        return {}

    def open_quick_panel(self, request: parameters.Show) -> dict[str, str]:
        self._host.events.tell(QuickPanelRequested(request.activation_token))
        return {}

    def open_import(self, request: parameters.Import) -> dict[str, str]:
        self._host.opened()
        self._host.events.tell(ImportRequested(request.path.replace("\0", "")))
        return {}

    def open_sync_page(self, _: parameters.Nothing) -> dict[str, str]:
        self._host.events.tell(SyncRequested())
        return {}

    def circumstances(self, _: parameters.Nothing) -> Circumstances:
        host = self._host
        key = "none" if not host.unlocker.has_store else "passphrase" if host.unlocker.takes_a_passphrase else "keyring"
        return Circumstances(host.face, key, host.why_locked, host.service.sync_problem if host.service else "")

    def sync_status(self, _: parameters.Nothing) -> "SyncStatus":
        return self._host.opened().sync.status()

    async def sync_now(self, _: parameters.Nothing) -> "SyncStatus":
        return await self._host.opened().sync.exchange(Progress(), is_asked_for=True)

    def extra_files(self, _: parameters.Nothing) -> list[str]:
        return list(self._host.opened().store.settings.now.extra_files)

    def reload_models(self, _: parameters.Nothing) -> dict[str, str]:
        self._host.opened().use_models(self._host.home)
        return {}

    async def export(self, request: parameters.Export) -> dict[str, str]:
        return {"text": await self._host.opened().export(request.format)}

    async def backup(self, _: parameters.Nothing) -> dict[str, str]:
        """The command moves it to its place, so that no caller can have the app write outside Conch's folder."""
        path = self._host.home / f"outgoing-{os.urandom(4).hex()}{BACKUP_SUFFIX}"
        await self._host.opened().backups.back_up_to(path)
        return {"path": str(path)}

    async def doctor(self, request: parameters.Doctor) -> dict[str, object]:
        checkup = self._host.opened().checkup
        report = await (checkup.repair if request.repair else checkup.run)(Progress())
        findings = [
            {"name": each.name, "ok": not each.advice, "finding": each.sentence, "advice": each.advice}
            | {"can_be_repaired": each.can_be_repaired}
            for each in report.findings
        ]
        return {"findings": findings, "repairs": report.repairs}

    @cached_property
    def _tools(self) -> "Tools":
        from conch_desktop.service.tools import Tools  # not on the way to the first answer

        return Tools(self._host)

    def _caller_of(self, command: str, claims: parameters.FromCaller) -> Caller:
        """One of Conch's commands in an assistant's shell is that assistant's call, whatever its options say."""
        may_be_an_assistants = claims.client == COMMAND_LINE and self._host.chats.shared
        return (self._tools.caller_of_command(command) if may_be_an_assistants else None) or self._caller(claims)

    def _caller(self, claims: parameters.FromCaller) -> Caller:
        if "\0" in claims.project:
            raise BadParameter('"project" must be a folder\'s path.')
        projects = self._host.opened().projects
        project = projects.key_of(claims.project)
        if claims.chat and projects.get(project).is_off:
            self._host.chats.switch_off(claims.chat)
        return Caller(_client_name(claims.client), claims.chat or None, project, claims.attended)

    async def _save(self, save: parameters.Remember, *, is_suggestion: bool) -> Saved:
        caller, service = self._caller_of("suggest" if is_suggestion else "remember", save), self._host.opened()
        access_of(caller, service.store)  # while it still has its project
        stays = save.project or save.kind == "handover" or service.is_for_its_project(save.text, caller)
        asker, caller = caller, caller if stays else replace(caller, project="")
        advice = NO_ADVICE if is_suggestion else await service.seek_advice(save.text, caller)
        receipt = service.remember(
            save.text, caller, kind=save.kind, replaces=save.replaces, suggestion=is_suggestion, advice=advice
        )
        if not save.close:
            return Saved(receipt.status, receipt.id)
        close = service.giving.close_to(save.text, receipt.id or "", asker).memories
        return Saved(receipt.status, receipt.id, list(map(PublicMemory.of, close)))


def _in_utc(moment: float) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(moment))


def _client_name(untrusted_name: str) -> str:
    if not untrusted_name:
        return ""
    from conch_desktop.assistants.registry import assistant_called

    name = safe_name(untrusted_name)
    return known.name if (known := assistant_called(name)) else name
