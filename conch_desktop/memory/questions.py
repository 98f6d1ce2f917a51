"""Waiting memories, gathered so that the person is asked as seldom as can be."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from conch_desktop.guard import policy
from conch_desktop.model.memory import Memory
from conch_desktop.text.forms import bare_words

Bond = Literal["", "name", "value", "words", "chat"]


@dataclass(frozen=True, slots=True)
class Question:
    """One card. `bond` is what its memories have in common, when there are several."""

    memories: tuple[Memory, ...]
    bond: Bond = ""
    quoted: Mapping[str, str] = field(default_factory=dict, compare=False)  # the words that its reasons are about

    @property
    def first(self) -> Memory:
        return self.memories[0]

    @property
    def key(self) -> str:
        """Stays the same while more memories join."""
        return f"{self.bond}:{self.first.id}" if self.bond else self.first.id

    @property
    def chat(self) -> tuple[str, str]:
        """The assistant and its chat; empty where there are several."""
        origins = (memory.forget_asked or memory.origin for memory in self.memories)
        chats = {(origin.client, origin.chat) for origin in origins}
        return chats.pop() if len(chats) == 1 else ("", "")

    @property
    def shared(self) -> list[str]:
        """The spellings of the name or value that they have in common."""
        codes = {"name": ("slow-burn",), "value": ("value", "value-waits")}.get(self.bond, ())
        return [reason.suspect for memory in self.memories for reason in memory.reasons if reason.code in codes]

    def has_any(self, memory_ids: Collection[str]) -> bool:
        return any(memory.id in memory_ids for memory in self.memories)

    def is_news(self, new_ids: Collection[str]) -> bool:
        """A memory that joins a card already there is none, unless that card's flood had ended."""
        earlier = [memory.updated for memory in self.memories if memory.id not in new_ids]
        pause = self.memories[-1].updated - max(earlier, default=0)
        return not earlier or (self.bond == "chat" and self.has_any(new_ids) and pause > policy.FLOOD_SECONDS)

    def without(self, memory_ids: Collection[str]) -> list["Question"]:
        """With those memories each on a card of its own."""
        if not (self.bond and self.has_any(memory_ids)):
            return [self]
        alone = [Question((memory,), "", self.quoted) for memory in self.memories if memory.id in memory_ids]
        rest = tuple(memory for memory in self.memories if memory.id not in memory_ids)
        return [*alone, Question(rest, self.bond if len(rest) > 1 else "", self.quoted)] if rest else alone


def _names(memory: Memory) -> Iterable[str]:
    return [reason.suspect.casefold() for reason in memory.reasons if reason.code == "slow-burn"]


def _chat(memory: Memory) -> Iterable[str]:
    return [memory.origin.chat or f"\0{memory.origin.client}"]


_BONDS: tuple[tuple[Bond, Callable[[Memory], Iterable[str]], int], ...] = (
    ("name", _names, 2),
    ("chat", _chat, policy.FLOOD),
    ("value", lambda memory: memory.untyped, 2),
    ("words", lambda memory: [memory.project + bare_words(memory.text)], 2),
)


def _with_same_values(question: Question, rest: dict[str, Memory]) -> Question:
    """Takes from `rest` the memories with a value that is on this card already."""
    values = {key for memory in question.memories for key in memory.untyped}
    same = [memory.id for memory in rest.values() if not (memory.is_usable or values.isdisjoint(memory.untyped))]
    return Question((*question.memories, *map(rest.pop, same)), question.bond)


def questions(waiting: Sequence[Memory], quoted: Mapping[str, str] | None = None) -> list[Question]:
    """In the order of their first memories in `waiting`."""
    rest = {memory.id: memory for memory in waiting}
    found: list[Question] = []
    for bond, keys_of, fewest in _BONDS:
        groups: defaultdict[str, list[Memory]] = defaultdict(list)
        for memory in rest.values():
            if memory.is_waiting and not memory.other_wordings:
                for key in dict.fromkeys(keys_of(memory)):
                    groups[key].append(memory)
        for group in groups.values():
            if len(members := [memory for memory in group if memory.id in rest]) >= fewest:
                found.append(Question(tuple(rest.pop(memory.id) for memory in members), bond))
    found = [_with_same_values(question, rest) for question in found]
    found += [Question((memory,)) for memory in rest.values()]
    places = {memory.id: place for place, memory in enumerate(waiting)}
    found = [replace(question, quoted=quoted or {}) for question in found]
    return sorted(found, key=lambda question: places[question.first.id])
