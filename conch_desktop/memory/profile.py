"""Chooses the profile that opens a chat, and what fits in any block."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import takewhile

from conch_desktop.guard.traits import Role
from conch_desktop.memory import block
from conch_desktop.model.memory import Memory

# After this many that are too long for the room left, it is as good as full.
_MOST_SKIPPED = 5
_IN_A_PROJECT = (Role.RULE, Role.CONSTRAINT, Role.PREFERENCE, Role.FACT)
_ELSEWHERE = (Role.CONSTRAINT, Role.RULE, Role.PREFERENCE, Role.FACT)


@dataclass(slots=True)
class Room:
    """What is left of a block. Some clients count bytes."""

    characters: int
    size: int
    role_of: Callable[[Memory], Role]

    def take(self, memories: Iterable[Memory], share: float = 1.0) -> list[Memory]:
        """The first of `memories` that fit in that share of what is left."""
        spare_characters, spare_size = (1 - share) * self.characters, (1 - share) * self.size
        taken, skipped = [], 0
        for memory in memories:
            line = block.line_of(memory, self.role_of(memory) is not Role.FACT) + "\n"
            characters, size = self.characters - len(line), self.size - len(line.encode())
            if characters >= spare_characters and size >= spare_size:
                self.characters, self.size = characters, size
                taken.append(memory)
            elif not memory.pinned and (skipped := skipped + 1) > _MOST_SKIPPED:
                break
        return taken

    def count_fitting(self, memories: Iterable[Memory]) -> int:
        """How many fit from the first on, with none skipped."""
        return sum(1 for _ in takewhile(lambda memory: self.take([memory]), memories))


def choose(
    pinned: Sequence[Memory],
    handover: Sequence[Memory],
    standing: Sequence[Memory],
    notes: Sequence[Memory],
    room: Room,
) -> list[Memory]:
    """Oldest first, so that a new memory changes only the end of its part, and prompt caches hold.

    `standing` is for everywhere, and `notes` are the project's. Where not all fit, neither crowds the other out.
    """
    chosen = {memory.id: memory for memory in (*room.take(handover), *room.take(sorted(pinned, key=age)))}
    order = _IN_A_PROJECT if notes or handover else _ELSEWHERE

    def most_wanted_first(memories: Iterable[Memory]) -> list[Memory]:
        left = (memory for memory in memories if memory.id not in chosen and memory.trust != "outside")
        return sorted(left, key=lambda m: (not m.is_own, order.index(room.role_of(m)), -m.dated, m.id))

    own = [memory for memory in standing if memory.is_own]
    for group, share in ((own, 0.5), (notes, 0.7), (own, 1.0), (notes, 1.0), (standing, 1.0)):
        chosen |= {memory.id: memory for memory in room.take(most_wanted_first(group), share)}
    return sorted(chosen.values(), key=age)


def age(memory: Memory) -> tuple[float, str]:
    return memory.dated, memory.id
