"""What must change for a memory's words to be gone: it, its history, and other memories' passages that have them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence

from msgspec.structs import replace

from conch_desktop.core.strings import one_line
from conch_desktop.gate.catalog import Catalog
from conch_desktop.gate.requests import Moment, Outcome, Redaction, Request, Step
from conch_desktop.model.actions import Action
from conch_desktop.model.memory import KEPT_SECONDS, Memory, State
from conch_desktop.model.revision import Revisions
from conch_desktop.text.clauses import sentences
from conch_desktop.text.forms import plain_form
from conch_desktop.text.words import terms

_REWORDED_SHARE = 0.6  # a passage with this share of a memory's content words says the same
_QUOTED_CHARACTERS = 150  # a passage may have only the beginning of a long memory


class Quotations:
    """Finds the passages that have the words of some memories, or of their history."""

    def __init__(self, memories: Sequence[Memory], catalog: Catalog) -> None:
        self._catalog = catalog
        self._quotes: list[tuple[str, str, set[str]]] = []  # a memory's id, some words of its, and their terms
        self._having: defaultdict[str, list[int]] = defaultdict(list)  # by term; "" for the quotes with none
        for memory in memories:
            for text in _all_words(memory, catalog):
                quote = _comparable(text)[:_QUOTED_CHARACTERS].rstrip(".")
                for term in terms(quote) or [""]:
                    self._having[term].append(len(self._quotes))
                self._quotes.append((memory.id, quote, terms(quote)))
        self._found: defaultdict[str, set[str]] = defaultdict(set)
        self._searched_at = catalog.changes

    def search(self) -> Iterator[None]:
        """Goes through the whole store, and yields often so that the caller can give way to others."""
        for memory_id, revisions in self._catalog.all_revisions().items():
            for passage in passages_in(revisions):
                for quoted_id in self.quoted_in(passage):
                    self._found[quoted_id].add(memory_id)
            yield

    def quoting(self, memory: Memory) -> frozenset[str]:
        """After `search`: the memories that may quote this one, with those that have changed meanwhile."""
        return frozenset(self._found[memory.id].union(self._catalog.changed_since(self._searched_at)))

    def all_quoting(self) -> set[str]:
        return set[str]().union(*self._found.values(), self._catalog.changed_since(self._searched_at))

    def quoted_in(self, passage: str) -> set[str]:
        """The ids of the memories whose words it has, or says in other words."""
        found, plain = terms(passage), _comparable(passage)
        candidates = {number for term in (*found, "") for number in self._having.get(term, ())}
        return {
            memory_id
            for memory_id, quote, wanted in map(self._quotes.__getitem__, candidates)
            if _says(plain, found, quote, wanted)
        }


def is_overdue(memory: Memory, now: float) -> bool:
    return (memory.is_restorable or memory.is_a_past_handover) and now - memory.updated > KEPT_SECONDS


def erasure(request: Request, moment: Moment) -> Outcome:
    """All that stays of them is keyed hashes, so that they aren't learned again."""
    memory, catalog = request.memory, moment.catalog
    lineage, quotations = catalog.lineage(memory.id), Quotations([memory], catalog)
    others = set(catalog.all_revisions() if request.quoted_by is None else request.quoted_by)
    outcome: Outcome = []
    for other in others.difference(each.id for each in (memory, *lineage)):
        if passages := frozenset(filter(quotations.quoted_in, passages_in(catalog.revisions(other)))):
            outcome.append(Redaction(other, passages))
    for action, each in (*((Action.HISTORY_ERASED, older) for older in lineage), (request.action, memory)):
        outcome.append(Step(action, Memory(each.id, state=State.ERASED, unwanted=each.unwanted)))
    return outcome


def words_lost(earlier: Revisions, after: Memory) -> frozenset[str]:
    return frozenset(each.memory.text for each in earlier if each.memory.text and after.state is State.ERASED)


def without_quotations(text: str, erased: Collection[str]) -> str:
    """`text` without each sentence that has some of these words, or says them in other words."""
    lower = text.casefold()
    wanted = [
        (_comparable(part).rstrip("."), found)
        for words in erased
        for part in sentences(words)
        # Most texts are ruled out by the beginnings of the terms alone, which is far quicker than finding theirs.
        if (found := terms(part))
        and (not lower.isascii() or sum(term[:3] in lower for term in found) >= _REWORDED_SHARE * len(found))
    ]
    for sentence in sentences(text) if wanted else ():
        if any(_says(_comparable(sentence), terms(sentence), *each) for each in wanted):
            text = text.replace(sentence, "…")
    return text


def _says(plain: str, found: set[str], quote: str, wanted: set[str]) -> bool:
    return bool((quote and quote in plain) or (wanted and len(wanted & found) >= _REWORDED_SHARE * len(wanted)))


def passages_in(revisions: Revisions) -> set[str]:
    """What it quotes: its source's passage, and the person's own sentence."""
    sources = (revision.memory.origin.source for revision in revisions)
    return {*(source.passage for source in sources if source), *(each.memory.said for each in revisions)} - {""}


def redacted(revisions: Revisions, passages: Collection[str], *, held_words: bool = False) -> Revisions:
    """Without these passages; and with `held_words`, without what only ever waited."""
    once_used = {revision.memory.text for revision in revisions if revision.memory.is_usable}
    cleaned = []
    for revision in revisions:
        memory, source = revision.memory, revision.memory.origin.source
        loses_words = held_words and memory.text not in once_used
        if loses_words:
            memory = replace(memory, text="", written="", reasons=(), untyped=(), favours=())
        if loses_words or memory.said in passages:
            memory = replace(memory, said="")
        if source and (loses_words or source.passage in passages):
            memory = replace(memory, origin=replace(memory.origin, source=replace(source, passage="")))
        cleaned.append(replace(revision, memory=memory))
    return tuple(cleaned)


def _all_words(memory: Memory, catalog: Catalog) -> Iterable[str]:
    everything = (memory, *catalog.lineage(memory.id))
    return {revision.memory.text for each in everything for revision in catalog.revisions(each.id)} - {""}


def _comparable(text: str) -> str:
    return one_line(plain_form(text))
