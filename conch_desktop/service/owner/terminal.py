"""What the person can ask from a terminal. Each call but `sign_in` needs the token that their passphrase earned."""

import asyncio
import secrets
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeVar

import msgspec
from msgspec import Struct

from conch_desktop.core.errors import BadParameter, CannotOpen, NoConsent, Obstacle, WordsChanged
from conch_desktop.core.i18n import tr
from conch_desktop.core.progress import Progress
from conch_desktop.model.actions import Action, Answer
from conch_desktop.model.damage_report import report_of
from conch_desktop.model.memory import Memory
from conch_desktop.model.options import Permissions
from conch_desktop.model.reasons import NeedsAnyway
from conch_desktop.service.host import Host
from conch_desktop.service.owner.cards import TerminalCard, card_for
from conch_desktop.service.owner_api import OwnerApi
from conch_desktop.service.parameters import PathName, read_parameters
from conch_desktop.transfer.dates import as_iso

if TYPE_CHECKING:
    from conch_desktop.transfer.plan import Plan

SIGNED_IN_SECONDS = 15 * 60  # since the last call
# The others are a window's own business, or hold a key.
_OPTIONS = (
    "level",
    "learns",
    "tidies_nightly",
    "expiry_days",
    "profile_characters",
    "backup_folder",
    "extra_files",
    "hosts",
    "only_those_hosts",
)
_RANGES = {"expiry_days": range(36_501), "profile_characters": range(1000, 9001)}
Result = TypeVar("Result")


class Asked(Struct, kw_only=True):
    """The parameters of all these calls. Each reads only those that concern it."""

    passphrase: str = ""
    token: str = ""
    id: str = ""  # of a card, a computer or a setting
    answer: Literal["", "yes", "no", "mine", "edit", "edit-anyway"] = ""
    text: str = ""
    path: PathName = ""
    code: str = ""
    numbers: Any = None


class _Shown(Struct):
    """What one terminal has been shown. An answer counts only for that."""

    until: float
    cards: dict[str, Memory] = {}
    withheld: list[Memory] = []
    plan: "Plan | None" = None


class TerminalApi:
    """It does nothing but by the owner's API, as the window would."""

    def __init__(self, host: Host) -> None:
        self._host, self._owner = host, OwnerApi(host)
        self._terminals: dict[str, _Shown] = {}

    @cached_property
    def _one_at_a_time(self) -> asyncio.Lock:
        """Trying a passphrase is meant to be slow, and takes much memory."""
        return asyncio.Lock()

    def methods(self) -> dict[str, Callable[[dict[str, Any]], object]]:
        signed_in = {
            "code-saved": self._code_saved,
            "cards": self._cards,
            "damage-seen": self._damage_seen,
            "answer": self._answer,
            "answer-removal": self._answer_removal,
            "plan": self._plan,
            "import": self._import,
            "settings": self._settings,
            "set": self._set,
            "sync-start": self._sync_start,
            "sync-join": self._sync_join,
            "sync-remove": self._sync_remove,
            "sync-leave": self._sync_leave,
        }
        return {"owner.sign-in": self._sign_in} | {f"owner.{name}": self._guarded(m) for name, m in signed_in.items()}

    def _guarded(self, method: Callable[[Asked, _Shown], Awaitable[object]]) -> Callable[[dict[str, Any]], object]:
        async def guarded(untrusted: dict[str, Any]) -> object:
            asked, now = read_parameters(untrusted, Asked), time.monotonic()
            self._terminals = {token: shown for token, shown in self._terminals.items() if now < shown.until}
            if not (shown := self._terminals.get(asked.token)):
                raise NoConsent
            shown.until = now + SIGNED_IN_SECONDS
            return await method(asked, shown)

        return guarded

    async def _sign_in(self, untrusted: dict[str, Any]) -> dict[str, str | None]:
        """It also unlocks the store, or with no screen makes one."""
        if not (passphrase := read_parameters(untrusted, Asked).passphrase).strip():
            raise CannotOpen(Obstacle.PASSPHRASE, tr("That passphrase doesn't open your memories."))
        if self._host.face == "window" and not self._host.unlocker.has_store:
            raise NoConsent
        async with self._one_at_a_time:
            if not self._host.service:
                await _done(self._owner.keys.use_passphrase(passphrase))
            await _done(self._owner.keys.check_passphrase(passphrase))
        self._terminals[token := secrets.token_hex()] = _Shown(time.monotonic() + SIGNED_IN_SECONDS)
        return {"token": token, "recovery_code": self._host.opened().store.vault.unsaved_recovery_code}

    async def _code_saved(self, _: Asked, __: _Shown) -> None:
        await _done(self._owner.keys.note_recovery_code_saved())

    async def _cards(self, _: Asked, shown: _Shown) -> dict[str, object]:
        overview = await _done(self._owner.memories.overview())
        shown.cards = {memory.id: memory for memory in overview.waiting}
        shown.withheld = await _done(self._owner.sync.withheld())
        cards: list[TerminalCard] = [
            card_for(memory, question.quoted, overview.projects)
            for question in overview.questions
            for memory in question.memories
        ]
        damage = report_of(overview.damage, time.ctime) if overview.damage else ""
        return {"cards": cards, "withheld": [memory.text for memory in shown.withheld], "damage": damage}

    async def _damage_seen(self, _: Asked, __: _Shown) -> None:
        await _done(self._owner.memories.dismiss_damage())

    async def _answer(self, asked: Asked, shown: _Shown) -> dict[str, list[str]]:
        """Replies with what the person should look at twice in their own words, if anything."""
        if not (memory := shown.cards.get(asked.id)):
            raise WordsChanged
        try:
            if asked.answer in ("edit", "edit-anyway"):
                await _done(self._owner.memories.edit(memory, asked.text, anyway=asked.answer == "edit-anyway"))
            else:
                await _done(self._owner.memories.answer(memory, Answer(_action_for(asked.answer, memory))))
        except NeedsAnyway as doubt:
            return {"doubts": [reason.sentence for reason in doubt.reasons]}
        return {"doubts": []}

    async def _answer_removal(self, asked: Asked, shown: _Shown) -> None:
        await _done(self._owner.sync.answer_removal(shown.withheld, keep=asked.answer != "yes"))

    async def _plan(self, asked: Asked, shown: _Shown) -> dict[str, object]:
        shown.plan = await _done(self._owner.transfer.plan([Path(asked.path)], Progress()))
        items = [
            {
                "text": item.offer.text,
                "day": (as_iso(item.offer.created) or "")[:10],
                "ticked": item.is_ticked,
                "can_be_ticked": item.can_be_ticked,
                "why": [reason.sentence for reason in item.reasons if reason.code != "imported"],
            }
            for item in shown.plan.items
        ]
        return {"items": items, "notes": shown.plan.notes}

    async def _import(self, asked: Asked, shown: _Shown) -> int:
        """`numbers` are those of the items to import, from 1."""
        plan, shown.plan = shown.plan, None
        if not (plan and isinstance(asked.numbers, list)):
            raise WordsChanged
        numbers = {number for number in asked.numbers if isinstance(number, int)}
        for number, item in enumerate(plan.items, 1):
            item.is_ticked = number in numbers
        return len(await _done(self._owner.transfer.import_memories(ticked))) if (ticked := plan.ticked()) else 0

    async def _settings(self, _: Asked, __: _Shown) -> dict[str, object]:
        options = self._host.opened().store.settings.now
        return {name: getattr(options, name) for name in _OPTIONS} | {
            f"{state.name}.{name}": value
            for state in await _done(self._owner.assistants.states())
            if state.is_installed or state.seen
            for name, value in msgspec.structs.asdict(state.permissions).items()
        }

    async def _set(self, asked: Asked, _: _Shown) -> None:
        store = self._host.opened().store
        client, _dot, name = asked.id.rpartition(".")
        if client and name in Permissions.__struct_fields__:
            await _done(self._owner.assistants.permit(client, _with(store.assistants.permissions(client), name, asked)))
        elif asked.id in _OPTIONS:
            value = getattr(_with(store.settings.now, name, asked), name)
            if name in _RANGES and value not in _RANGES[name]:
                raise BadParameter(f"{name} must be from {_RANGES[name][0]:,} to {_RANGES[name][-1]:,}.")
            await _done(self._owner.settings.set_option(name, value))
        else:
            raise BadParameter("There is no such setting; `conch-desktop settings` lists them.")

    async def _sync_start(self, asked: Asked, _: _Shown) -> str:
        return await _done(self._owner.sync.start(asked.path, Progress()))

    async def _sync_join(self, asked: Asked, _: _Shown) -> list[str]:
        return (await _done(self._owner.sync.join(asked.path, asked.code, Progress()))).sentences

    async def _sync_remove(self, asked: Asked, _: _Shown) -> str:
        return await _done(self._owner.sync.remove(asked.id, Progress()))

    async def _sync_leave(self, _: Asked, __: _Shown) -> None:
        await _done(self._owner.sync.leave())


def _done(call: Future[Result]) -> Awaitable[Result]:
    return asyncio.wrap_future(call)


def _action_for(answer: str, memory: Memory) -> Action:
    if memory.is_usable:
        return Action.FORGET if answer == "yes" else Action.REFUSE_TO_FORGET
    if answer == "yes":
        return Action.LET_WRITE if memory.held_write else Action.KEEP_ANYWAY if memory.is_refused else Action.KEEP
    return Action.CLAIM if answer == "mine" else Action.DECLINE


Record = TypeVar("Record", bound=Struct)


def _with(record: Record, name: str, asked: Asked) -> Record:
    """With one field as it was typed. A list is typed with commas."""
    is_a_list = isinstance(getattr(record, name), tuple)
    value = [part.strip() for part in asked.text.split(",") if part.strip()] if is_a_list else asked.text
    try:
        return msgspec.convert(msgspec.structs.asdict(record) | {name: value}, type(record), strict=False)
    except msgspec.ValidationError:
        raise BadParameter(f"{name} can't have that value; docs/no-screen.md lists those that it can.") from None
