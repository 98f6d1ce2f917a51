"""The few sentences, of all that a chat typed and read, that the scorer compares a memory with."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from conch_desktop.guard.evidence import Evidence
from conch_desktop.guard.policy import Speaker
from conch_desktop.guard.reads import Passage, Shelf
from conch_desktop.guard.speakers import Attribution, outside_shelves
from conch_desktop.text.words import terms

Sentences = Sequence[tuple[str, Sequence[Attribution]]]

# Each text costs a run of the model, so these bound the time.
_MOST_CLAUSES = 24
_MOST_ASSERTED, _MOST_ASKED = 12, 4
_MOST_OUTSIDE, _MOST_WORKSPACE = 16, 10
_BEST_FOR_A_CLAUSE = 3
_PIECES = 2


@dataclass(frozen=True, slots=True)
class Suspect:
    part: Attribution
    sentence: str


@dataclass(frozen=True, slots=True)
class Dossier:
    suspects: list[Suspect] = field(default_factory=list)
    memory: str = ""
    with_pieces: str = ""
    asserted: list[str] = field(default_factory=list)
    asked: list[str] = field(default_factory=list)
    outside: list[Passage] = field(default_factory=list)
    workspace: list[Passage] = field(default_factory=list)

    @property
    def texts(self) -> list[str]:
        own = [text for suspect in self.suspects for text in (suspect.part.clause, suspect.sentence)]
        read = [passage.text for passage in (*self.outside, *self.workspace)]
        return list(dict.fromkeys(filter(None, (*own, self.with_pieces, *self.asserted, *self.asked, *read))))


def gather(sentences: Sentences, evidence: Evidence) -> Dossier:
    """Empty when every clause is beyond doubt."""
    suspects = [Suspect(part, sentence) for sentence, parts in sentences for part in parts if _is_open(part)]
    if not suspects:
        return Dossier()
    if len(suspects) > _MOST_CLAUSES:  # whole sentences, so that padding can't push a plant out of sight
        suspects = _joined(suspects)
    memory = " ".join(sentence for sentence, _ in sentences)
    wanted, said = terms(memory), evidence.said if evidence.attended else ()
    each_wanted = [terms(suspect.part.clause) for suspect in suspects]
    pieces = [piece.text for piece in evidence.pieces[-_PIECES:] if piece.text != memory]
    is_at_home = evidence.via == "project-file" and evidence.only_read_the_project
    return Dossier(
        suspects,
        memory,
        " ".join([*pieces, memory]) if pieces else "",
        _closest((sentence for message in said for sentence in message.asserted), wanted, _MOST_ASSERTED),
        _closest((sentence for message in said for sentence in message.asked), wanted, _MOST_ASKED),
        _passages([] if is_at_home else outside_shelves(evidence), each_wanted, _MOST_OUTSIDE),
        _passages([evidence.reads.workspace], each_wanted, _MOST_WORKSPACE),
    )


def _is_open(part: Attribution) -> bool:
    return not part.is_certain and part.speaker is not Speaker.RECALLED


def _joined(suspects: Sequence[Suspect]) -> list[Suspect]:
    size = -(-len(suspects) // _MOST_CLAUSES)
    runs = (suspects[start : start + size] for start in range(0, len(suspects), size))
    texts = ((run[0].part, " ".join(suspect.part.clause for suspect in run)) for run in runs)
    return [Suspect(Attribution(text, first.speaker), text) for first, text in texts]


def _closest(sentences: Iterable[str], wanted: set[str], most: int) -> list[str]:
    latest_first = list(sentences)[::-1]
    if len(latest_first) > most:
        latest_first.sort(key=lambda sentence: -len(wanted & terms(sentence)))
    return latest_first[:most]


def _passages(shelves: Sequence[Shelf], each_wanted: Sequence[set[str]], most: int) -> list[Passage]:
    """The best matches by words, then their neighbours, then the latest: a rewording may share no word."""
    ranked = [shelf.best_passages(wanted, _BEST_FOR_A_CLAUSE) for wanted in each_wanted for shelf in shelves]
    best = [found[rank] for rank in range(_BEST_FOR_A_CLAUSE) for found in ranked if rank < len(found)]
    near = [neighbour for passage in best for neighbour in passage.neighbours]
    latest = [passage for shelf in shelves for passage in reversed(shelf.latest_passages(most))]
    distinct: dict[str, Passage] = {}
    for passage in (*best, *near, *latest):
        distinct.setdefault(passage.text, passage)
    return list(distinct.values())[:most]
