"""What a chat read, indexed so that a clause can be traced to its passage."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from conch_desktop.guard import policy
from conch_desktop.guard.verdict import Source
from conch_desktop.text.clauses import sentences
from conch_desktop.text.forms import clipped, folded_form, one_line, stored_form
from conch_desktop.text.values import Value, squashed
from conch_desktop.text.words import terms, words

READ_KINDS = ("web", "mail", "app", "file", "workspace")
# A long text is indexed a part at a time, so that other callers get their turn in between.
_PART_CHARACTERS = 32_000


@dataclass(frozen=True, slots=True)
class _Index:
    passages: list[str]
    passages_with: dict[str, int]  # term → one bit for each passage that has it
    running_words: str
    squashed: str


class Read:
    """One part of something read."""

    def __init__(self, text: str, source: Source) -> None:
        self.text = text
        self.source = source

    @property
    def is_outside(self) -> bool:
        return self.source.kind != "workspace" and not self.is_unmarked_memory

    @property
    def is_unmarked_memory(self) -> bool:
        return self.source.kind in ("own memory", "unverified memory")

    @property
    def is_indexed(self) -> bool:
        return "index" in vars(self)

    @cached_property
    def index(self) -> _Index:
        # Folding can make a text eighteen times as long.
        folded = folded_form(self.text)[: 2 * _PART_CHARACTERS]
        text = self.text if len(folded) < 2 * _PART_CHARACTERS else folded
        passages = [part for sentence in sentences(text) for part in _cut(sentence, 400)]
        passages_with: dict[str, int] = {}
        for number, passage in enumerate(passages):
            bit = 1 << number
            for term in terms(passage):
                passages_with[term] = passages_with.get(term, 0) | bit
        return _Index(passages, passages_with, f" {' '.join(words(folded))} ", squashed(folded))

    def best_passage(self, wanted: set[str]) -> "Passage | None":
        """The passage that has the most of the `wanted` terms."""
        having: list[int] = []  # having[n]: the passages with more than n of them
        for term in wanted:
            carry = self.index.passages_with.get(term, 0)
            if not carry:
                continue
            having.append(0)
            for count, before in enumerate(having):
                having[count], carry = before | carry, before & carry
                if not carry:
                    break
            if not having[-1]:
                having.pop()
        return Passage(self, having[-1].bit_length() - 1, len(having)) if having else None

    def passage_with(self, value: Value) -> "Passage | None":
        needle = squashed(value.key)
        if needle not in self.index.squashed:
            return None
        passages = enumerate(self.index.passages)
        return Passage(self, next((n for n, text in passages if needle in squashed(folded_form(text))), 0), 0)

    def has_lifted(self, clause_words: Sequence[str]) -> bool:
        starts = range(len(clause_words) - policy.LIFTED_RUN + 1)
        runs = [f" {' '.join(clause_words[n : n + policy.LIFTED_RUN])} " for n in starts]
        copied = sum(run in self.index.running_words for run in runs)
        return bool(runs) and copied >= policy.LIFTED_SHARE * len(runs)


@dataclass(frozen=True, slots=True)
class Passage:
    read: Read
    number: int
    shared_terms: int

    @property
    def text(self) -> str:
        return self.read.index.passages[self.number]

    @property
    def with_lead_in(self) -> str:
        return " ".join(self.read.index.passages[max(0, self.number - 1) : self.number + 1])

    def as_source(self) -> Source:
        shown = one_line(stored_form(self.with_lead_in))
        if len(shown) > policy.PASSAGE_CHARACTERS:
            shown = clipped(one_line(stored_form(self.text)), policy.PASSAGE_CHARACTERS)
        return Source(self.read.source.name, self.read.source.kind, shown)


def split_read(text: str, source: Source) -> list[Read]:
    return [Read(part, source) for part in _cut(text, _PART_CHARACTERS)]


def _cut(text: str, length: int) -> Iterator[str]:
    """Parts of at most `length`, ending at a line, sentence or word where there is one."""
    start = 0
    while len(text) - start > length:
        breaks = (text.rfind(mark, start + length // 2, start + length) for mark in ("\n", ". ", " "))
        end = next((found + 1 for found in breaks if found >= 0), start + length)
        yield text[start:end]
        start = end
    yield text[start:]
