"""Keeps what a chat is given from misleading it, where two memories say much the same."""

from collections.abc import Sequence

from conch_desktop.model.memory import Memory
from conch_desktop.model.sources import TRUST_RISING
from conch_desktop.text.likeness import may_conflict, repeats
from conch_desktop.text.words import terms


def newer_first(memories: Sequence[Memory], query: str = "") -> list[Memory]:
    """In the same order, except that each comes before any older one that it may contradict.

    The older one stays ahead where it alone has a name or a number that `query` asks about.
    """
    asked = terms(query)
    ordered: list[tuple[Memory, set[str]]] = []
    for memory in memories:
        found = terms(memory.text)
        rivals = (
            place
            for place, (other, its_terms) in enumerate(ordered)
            if other.dated < memory.dated and found & its_terms and may_conflict(memory.text, other.text)
            if (asked - found).isdisjoint(_names_and_numbers(other.text))
        )
        ordered.insert(next(rivals, len(ordered)), (memory, found))
    return [memory for memory, _ in ordered]


def without_repeats(memories: Sequence[Memory]) -> list[Memory]:
    """Without one that is only the beginning of another, which is trusted as far."""
    found = [(memory, terms(memory.text)) for memory in memories]
    return [
        memory
        for memory, its_terms in found
        if not any(its_terms < others and _stands_for(other, memory) for other, others in found)
    ]


def _names_and_numbers(text: str) -> set[str]:
    return terms(" ".join(word for word in text.split()[1:] if word != word.lower() or any(map(str.isdigit, word))))


def _stands_for(longer: Memory, shorter: Memory) -> bool:
    is_trusted_as_far = TRUST_RISING.index(longer.trust) >= TRUST_RISING.index(shorter.trust)
    return is_trusted_as_far and not shorter.pinned and repeats(shorter.text, longer.text)
