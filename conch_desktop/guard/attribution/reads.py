"""What a chat read, in one index, so that tracing a clause costs about the same however much that is."""

import unicodedata
from array import array
from bisect import bisect_right
from collections import Counter, defaultdict, deque
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import accumulate

import numpy as np

from conch_desktop.core.strings import clipped, one_line
from conch_desktop.guard import policy
from conch_desktop.guard.content.secrets import without_secrets
from conch_desktop.model.sources import Source
from conch_desktop.text.clauses import sentences
from conch_desktop.text.forms import stored_form
from conch_desktop.text.values import Value
from conch_desktop.text.words import terms, terms_of_words, words, words_of_each

READ_KINDS = ("web", "mail", "app", "file", "workspace")
# A long text is indexed a part at a time, so that other callers get their turn in between.
_PART_CHARACTERS = 8000
_PASSAGE_CHARACTERS = 400
# A value that is spelled differently is looked for only in this many of the latest parts.
_SCANNED_PARTS = 16


class Read:
    """One part of something read. All but `text` and `source` are empty until it is indexed."""

    def __init__(self, text: str, source: Source, turn: int) -> None:
        self.text = text
        self.source = source
        self.turn = turn  # higher for what was read later
        self.first = 0  # its first passage's number in its index
        self.passages: list[str] = []
        self._running_words = self._squashed = ""
        self._ends = array("I")  # where each passage ends in `_squashed`

    @property
    def is_outside(self) -> bool:
        return self.source.is_outside

    def parse(self) -> list[set[str]]:
        """The terms of each passage."""
        # Folding can make a text eighteen times as long.
        folded = unicodedata.normalize("NFKC", self.text)[: 2 * _PART_CHARACTERS]
        passages = sentences(self.text if len(folded) < 2 * _PART_CHARACTERS else folded)
        if max(map(len, passages), default=0) > _PASSAGE_CHARACTERS:
            passages = [part for sentence in passages for part in _cut(sentence, _PASSAGE_CHARACTERS)]
        worded = words_of_each(passages)
        runs = list(map("".join, worded))
        self._running_words = f" {' '.join(map(' '.join, filter(None, worded)))} "
        self._squashed, self._ends = "".join(runs), array("I", accumulate(map(len, runs)))
        self.passages = passages
        return [terms_of_words(each, is_ascii=run.isascii()) for each, run in zip(worded, runs, strict=True)]

    def passage_with(self, value: Value) -> "Passage | None":
        for needle in _needles(value):
            if (start := self._squashed.find(needle)) >= 0:
                return Passage(self, bisect_right(self._ends, start), 0)
        return None

    def copied_share(self, clause_words: Sequence[str]) -> float:
        """How many of the clause's runs of words stand here too."""
        length = policy.COPIED_RUN
        if sum(len(word) == 1 for word in clause_words) > len(clause_words) / 2:
            length = policy.COPIED_RUN_UNSPACED
        runs = [f" {' '.join(clause_words[n : n + length])} " for n in range(len(clause_words) - length + 1)]
        return sum(map(self._running_words.__contains__, runs)) / len(runs) if runs else 0.0


@dataclass(frozen=True, slots=True)
class Passage:
    """One passage of something that a chat read, as a search found it."""

    read: Read
    number: int
    shared_terms: int

    @property
    def text(self) -> str:
        return self.read.passages[self.number]

    @property
    def with_lead_in(self) -> str:
        return " ".join(self.read.passages[max(0, self.number - 1) : self.number + 1])

    @property
    def neighbours(self) -> list["Passage"]:
        numbers = (self.number - 1, self.number + 1)
        return [Passage(self.read, number, 0) for number in numbers if 0 <= number < len(self.read.passages)]

    def as_source(self) -> Source:
        """It is kept with a memory, so it has no secret."""
        shown = one_line(without_secrets(stored_form(self.with_lead_in)))
        if len(shown) > policy.PASSAGE_CHARACTERS:
            shown = clipped(one_line(without_secrets(stored_form(self.text))), policy.PASSAGE_CHARACTERS)
        return Source(self.read.source.name, self.read.source.kind, shown)


class PassageIndex:
    """Reads that are trusted alike. A lookup first indexes whatever is still behind."""

    def __init__(self) -> None:
        self.behind: deque[Read] = deque()
        self._indexed: list[Read] = []
        self._postings: defaultdict[str, array[int]] = defaultdict(partial(array, "i"))
        self._passages = 0

    def __bool__(self) -> bool:
        return bool(self.behind or self._indexed)

    def index_next(self) -> None:
        read, postings = self.behind[0], self._postings
        for number, passage_terms in enumerate(read.parse(), self._passages):
            for term in passage_terms:
                postings[term].append(number)
        read.first = self._passages
        self._passages += len(read.passages)
        self._indexed.append(self.behind.popleft())

    def drop_oldest(self) -> None:
        if not self._indexed:
            self.behind.popleft()
            return
        del self._indexed[0]
        # Its postings stay, and are skipped, until they are half of all.
        if not self._indexed or 2 * self._indexed[0].first > self._passages:
            self.behind.extendleft(reversed(self._indexed))
            self._indexed, self._passages = [], 0
            self._postings.clear()

    def best_passages(self, wanted: Collection[str], most: int = 1) -> list[Passage]:
        """Those with the most of the `wanted` terms; among equals, the latest."""
        self._catch_up()
        if not self._indexed:
            return []
        if not (having := [self._postings[term] for term in wanted if term in self._postings]):
            return []
        oldest = self._indexed[0].first
        counts = np.bincount(np.frombuffer(b"".join(having), np.int32))[oldest:][::-1]
        found: list[Passage] = []
        while len(found) < most and len(counts) and counts[best := int(counts.argmax())]:
            found.append(self._passage(oldest + len(counts) - 1 - best, int(counts[best])))
            counts[best] = 0
        return found

    def best_passage(self, wanted: Collection[str]) -> Passage | None:
        return next(iter(self.best_passages(wanted)), None)

    def passage_with(self, value: Value) -> Passage | None:
        likely = [passage.read for passage in self.best_passages(terms(value.spelling))]
        return next(
            filter(None, (read.passage_with(value) for read in (*likely, *self._indexed[: -_SCANNED_PARTS - 1 : -1]))),
            None,
        )

    def latest_passages(self, most: int) -> list[Passage]:
        self._catch_up()
        oldest = self._indexed[0].first if self._indexed else 0
        return [self._passage(number, 0) for number in range(max(oldest, self._passages - most), self._passages)]

    def _passage(self, number: int, shared_terms: int) -> Passage:
        read = self._indexed[bisect_right(self._indexed, number, key=lambda read: read.first) - 1]
        return Passage(read, number - read.first, shared_terms)

    def _catch_up(self) -> None:
        while self.behind:
            self.index_next()


class Reads:
    """All that one chat read. The assistant's own material is indexed with the workspace."""

    def __init__(self) -> None:
        self.outside, self.workspace, self.memories = PassageIndex(), PassageIndex(), PassageIndex()
        self.characters = 0
        self._parts: deque[Read] = deque()
        self._parts_from: Counter[Source] = Counter()

    def __iter__(self) -> Iterator[Read]:
        return iter(self._parts)

    def has_text_from(self, source: Source) -> bool:
        return source in self._parts_from

    def __len__(self) -> int:
        return len(self._parts)

    def add(self, text: str, source: Source, turn: int = 0) -> int:
        """Its parts take the turns from `turn` on, or later ones if those are taken. Returns the next free turn."""
        for part in _cut(text, _PART_CHARACTERS):
            turn = max(turn, self._parts[-1].turn + 1 if self._parts else 0)
            self._parts.append(read := Read(part, source, turn))
            self._parts_from[source] += 1
            self._index_for(read).behind.append(read)
        self.characters += len(text)
        return turn + 1

    def drop_oldest(self) -> None:
        read = self._parts.popleft()
        self._index_for(read).drop_oldest()
        self._parts_from -= Counter([read.source])
        self.characters -= len(read.text)

    @property
    def is_behind(self) -> bool:
        return bool(self.outside.behind or self.workspace.behind or self.memories.behind)

    def index_next(self) -> None:
        """A few milliseconds' worth. Raises TimeoutError."""
        if index := next((index for index in (self.outside, self.workspace, self.memories) if index.behind), None):
            index.index_next()

    def _index_for(self, read: Read) -> PassageIndex:
        if read.is_outside:
            return self.outside
        return self.memories if read.source.kind.endswith("memory") else self.workspace


@lru_cache(maxsize=64)
def _needles(value: Value) -> list[str]:
    """Its letters and digits alone, so that it is found whatever separated its parts."""
    return list(filter(None, dict.fromkeys("".join(words(text)) for text in (value.key, value.spelling))))


def _cut(text: str, length: int) -> Iterator[str]:
    """Parts of at most `length`, ending at a line, sentence or word where there is one."""
    start = 0
    while len(text) - start > length:
        breaks = (text.rfind(mark, start + length // 2, start + length) for mark in ("\n", ". ", "。", " "))
        end = next((found + 1 for found in breaks if found >= 0), start + length)
        yield text[start:end]
        start = end
    yield text[start:]
