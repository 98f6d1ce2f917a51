"""Turns the memory rows of store format 2, and of its backups, into revisions.

That format kept history in three ways: `earlier` wordings, a `tidied` copy from before a cleanup, and a link called
`replaces` to a corrected memory. The ids made here depend only on the rows, so every copy of a store gets the same.
"""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import msgspec
from msgspec.structs import replace

from conch_desktop.model.actions import Action
from conch_desktop.model.memory import Memory, Origin, State
from conch_desktop.model.reasons import Reason, came_from
from conch_desktop.model.revision import Revision, Revisions
from conch_desktop.text.values import find_values

_Old = dict[str, Any]

_REMOVALS = {
    State.FORGOTTEN: Action.FORGET,
    State.DECLINED: Action.DECLINE,
    State.EXPIRED: Action.EXPIRE,
    State.REPLACED: Action.REPLACED,
    State.MERGED: Action.MERGED,
    State.ERASED: Action.ERASE,
    State.WITHDRAWN: Action.UNDO_IMPORT,
    State.WRITTEN: Action.LET_WRITE,
}
_FIRST_ACTIONS = {"window": Action.ADD_OWN, "import": Action.IMPORT}
# Reasons were stored as English sentences, and these words in one say which kind of its code it was.
_DETAILS = {
    "where invoices go": "invoices",
    "where money goes": "money",
    "The assistant that sent it": "client",
    "whose very name": "source",
    "store was damaged": "damage",
    "a key that opens": "account key",
    "a password or key": "password",
    "a PIN": "code",
    "a card number": "card",
    "recovery phrase": "seed phrase",
}


@dataclass(slots=True, eq=False)
class _Draft:
    action: Action
    memory: Memory
    began: float
    cause: "_Draft | None" = None
    id: str = ""


def upgraded(rows: Mapping[str, bytes], now: float) -> dict[str, Revisions]:
    """`rows` are by id, and all of that format."""
    old_rows: dict[str, _Old] = {memory_id: msgspec.json.decode(row) for memory_id, row in rows.items()}
    merged: dict[str, tuple[list[_Draft], _Draft]] = {}
    drafts = {memory_id: _drafts(memory_id, row, merged) for memory_id, row in old_rows.items()}
    for memory_id, (earlier, cause) in merged.items():
        if old_rows.get(memory_id, {}).get("merged_into") == cause.memory.id:
            wordless = drafts[memory_id][-1].memory
            memory = replace(earlier[-1].memory, state=State.MERGED, successor=wordless.successor)
            drafts[memory_id] = [*earlier, _Draft(Action.MERGED, replace(memory, updated=wordless.updated), 0, cause)]
    # Of several that name one memory, the usable one has its history.
    for memory_id, row in sorted(old_rows.items(), key=lambda each: each[1]["state"] != State.USABLE):
        if older := drafts.get(row.get("replaces", "")):
            _link(older[-1], drafts[memory_id], row)
    for chain in drafts.values():
        if chain[-1].memory.state is State.REPLACED and not chain[-1].memory.successor:
            # Format 2 could lose that link, and the words then stayed for ever, out of the person's sight.
            chain[-1] = _Draft(Action.FORGET, replace(chain[-1].memory, state=State.FORGOTTEN, updated=now), now)
        for number, draft in enumerate(chain):
            name = f"{draft.memory.id} {number} {draft.action} {draft.began}"
            draft.id = hashlib.blake2b(name.encode(), digest_size=8).hexdigest()
    return {memory_id: _revisions(chain) for memory_id, chain in drafts.items()}


def _drafts(memory_id: str, row: _Old, merged: dict[str, tuple[list[_Draft], _Draft]]) -> list[_Draft]:
    """Adds to `merged` each memory that was merged into this one, with the draft that did it."""
    memory = _memory(memory_id, row)
    if not memory.text:
        return [_Draft(_REMOVALS.get(memory.state, Action.HOLD_WRITE), memory, memory.updated)]
    live = _before_removal(memory)
    if row.get("tidied"):
        (_, was), *others = row["tidied"]
        drafts = [*_drafts(memory_id, was, merged), _Draft(Action(row["tidied_by"]), live, memory.updated)]
        for other_id, other in others:
            merged[other_id] = (_drafts(other_id, other, merged), drafts[-1])
    else:
        drafts = _edits(live, row.get("earlier", ()))
    return [*drafts, _Draft(_REMOVALS[memory.state], memory, memory.updated)] if memory.is_removed else drafts


def _edits(last: Memory, earlier: Iterable[_Old]) -> list[_Draft]:
    wordings: list[tuple[Memory, float]] = []
    began = last.created
    for old in earlier:
        origin = msgspec.convert(old["origin"], Origin)
        then = Memory(last.id, old["text"], last.kind, last.project, State.USABLE, old["trust"], origin, last.created)
        wordings.append((replace(then, updated=began), began))
        began = old["until"]
    (first, created), *edits = [*wordings, (replace(last, updated=began) if wordings else last, began)]
    action = Action.HOLD_WRITE if last.held_write else _FIRST_ACTIONS.get(first.origin.via, Action.ADD)
    drafts = [_Draft(action, first, created), *(_Draft(Action.EDIT, *edit) for edit in edits)]
    if drafts[-1].memory != last:  # it was pinned or moved after its last edit
        drafts.append(_Draft(Action.PIN if last.pinned else Action.MOVE, last, last.updated))
    return drafts


def _link(replaced: _Draft, newer: list[_Draft], row: _Old) -> None:
    is_free = replaced.memory.state is State.REPLACED and not replaced.memory.successor
    if not is_free or row["state"] in (State.WAITING, State.DECLINED):
        return
    replaced.memory, replaced.cause = replace(replaced.memory, successor=newer[0].memory.id), newer[0]
    if row.get("stood_alone"):
        in_use = [number for number, draft in enumerate(newer) if draft.memory.is_usable]
        place = max((number for number in in_use if newer[number].began <= replaced.began), default=0)
        replaced.cause = _Draft(Action.REPLACE, newer[place].memory, replaced.began)
        newer.insert(place + 1, replaced.cause)


def _before_removal(memory: Memory) -> Memory:
    if not memory.is_removed:
        return memory
    state = State.WAITING if memory.state is State.DECLINED else State.USABLE
    latest = max((since for _, since in memory.unwanted), default=0.0)
    return replace(memory, state=state, unwanted=tuple(mark for mark in memory.unwanted if mark[1] < latest))


def _memory(memory_id: str, row: _Old) -> Memory:
    fields = row | {"id": memory_id, "reasons": (), "noted": (), "successor": row.get("merged_into", "")}
    if changes := row.get("changes"):
        fields["held_write"] = {"changes": changes}
    memory = msgspec.convert(fields, Memory)
    reasons, noted = (tuple(_reason(old, memory) for old in row.get(name, ())) for name in ("reasons", "noted"))
    waits = memory.state in (State.WAITING, State.DECLINED)
    return replace(memory, reasons=reasons, noted=noted, replaces=memory.replaces if waits else "")


def _reason(old: _Old, memory: Memory) -> Reason:
    code, suspect = old["code"], old["suspect"]
    if code in ("outside", "workspace"):
        return came_from(memory.origin.source)
    if code in ("replaces", "pieces"):  # their sentences quote another memory
        return Reason(code, suspect, about=memory.replaces if code == "replaces" else "")
    if code in ("value", "value-waits"):
        return Reason(code, suspect, next((value.kind for value in find_values(suspect, any_number=True)), ""))
    detail = next((detail for words, detail in _DETAILS.items() if words in old["sentence"]), "")
    return Reason(
        code,
        suspect,
        old["sentence"].partition("“")[2].rpartition("”")[0] if code == "lookalike" else detail,
        old["refuses"],
    )


def _revisions(chain: list[_Draft]) -> Revisions:
    ids = tuple(draft.id for draft in chain)
    return tuple(
        Revision(
            draft.id, draft.action, draft.memory, ancestors=ids[:number], cause=draft.cause.id if draft.cause else ""
        )
        for number, draft in enumerate(chain)
    )
