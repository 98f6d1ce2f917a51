"""The few sentences, of all that a chat typed, showed and read, that the judge compares a memory with."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from conch_desktop.guard.attribution.reads import Passage, PassageIndex
from conch_desktop.guard.attribution.said import Said
from conch_desktop.guard.attribution.speakers import Sentences, origin_of, outside_indexes
from conch_desktop.guard.attribution.vouching import answers_to_keep
from conch_desktop.guard.evidence import Evidence
from conch_desktop.guard.findings import Attribution
from conch_desktop.guard.scorer.text_features import features_of
from conch_desktop.guard.scorer.wording import stakes_by_words
from conch_desktop.text.words import terms

# These bound the time that one memory takes.
_MOST_SENTENCES, _JUDGED_ALONE = 12, 4
_MOST_MESSAGES = 6
_MOST_TYPED, _MOST_PASSAGES, _LATEST_PASSAGES = 3, 3, 40
_SHORT_MESSAGE = 240  # characters; one this short is compared whole
_SHORTEST_SENTENCE = 3  # content words; a shorter one is judged with the next


@dataclass(frozen=True, slots=True)
class Typed:
    """One statement or question of the person's, with the message that it is from."""

    text: str
    message: Said


@dataclass(frozen=True, slots=True)
class Context:
    """One sentence to judge. Each list has the closest by words first. Nothing in it changes as the chat goes on."""

    text: str
    parts: Sequence[Attribution]
    memory: str
    asserted: list[Typed]
    asked: list[Typed]
    kept: list[str]  # sentences of an answer that the person asked to keep
    outside: list[Passage]
    workspace: list[Passage]
    latest_outside: list[Passage]  # a translation shares no word with its passage
    latest_workspace: list[Passage]
    latest_message: Said | None
    has_read_outside: bool


def contexts_of(sentences: Sentences, memory: str, evidence: Evidence) -> list[Context]:
    """Empty when every clause is certain."""
    return [_context(text, parts, memory, evidence) for text, parts in _open_sentences(sentences)]


def _open_sentences(sentences: Sentences) -> list[tuple[str, list[Attribution]]]:
    found: list[tuple[str, list[Attribution]]] = []
    for sentence, parts in sentences:
        if in_doubt := [part for part in parts if not part.is_certain]:
            text = sentence if len(in_doubt) == len(parts) else ", ".join(part.clause for part in in_doubt)
            if found and min(len(terms(found[-1][0])), len(terms(text))) < _SHORTEST_SENTENCE:
                earlier, earlier_parts = found.pop()
                text, in_doubt = f"{earlier} {text}", earlier_parts + in_doubt
            found.append((text, in_doubt))
    if len(found) <= _MOST_SENTENCES:
        return found
    # Padding must neither water a plant down nor push it out of sight: the most doubtful are judged alone, and
    # the rest in runs.
    alone = sorted(found, key=lambda each: -stakes_by_words(each[0]).planted)[:_JUDGED_ALONE]
    rest = [each for each in found if each not in alone]
    size = max(1, math.ceil(len(rest) / (_MOST_SENTENCES - _JUDGED_ALONE)))
    runs = [[each] for each in alone] + [rest[start : start + size] for start in range(0, len(rest), size)]
    return [(" ".join(text for text, _ in run), [part for _, parts in run for part in parts]) for run in runs]


def _context(text: str, parts: Sequence[Attribution], memory: str, evidence: Evidence) -> Context:
    wanted, said = terms(text), evidence.typed
    messages = sorted(said[:-2], key=lambda message: len(wanted & message.all_terms))[-_MOST_MESSAGES:]
    messages = [*reversed(said[-2:]), *reversed(messages)]
    outside, workspace = outside_indexes(evidence), evidence.reads.workspace
    own = [origin_of(passage, outside) for passage in workspace.best_passages(wanted, _MOST_PASSAGES)]
    kept = (sentence for message in answers_to_keep(said) for sentence in message.answer_sentences)
    return Context(
        text,
        parts,
        memory,
        _closest(text, (Typed(each, message) for message in messages for each in _statements(message))),
        _closest(text, (Typed(each, message) for message in messages for each in message.asked)),
        [sentence for sentence, _ in sorted(kept, key=lambda each: -len(wanted & each[1]))[:_MOST_TYPED]],
        _best_passages(outside, wanted),
        [passage for passage in own if not passage.read.is_outside],
        [passage for index in outside for passage in index.latest_passages(_LATEST_PASSAGES)][: 2 * _LATEST_PASSAGES],
        workspace.latest_passages(_LATEST_PASSAGES // 2),
        said[-1] if said else None,
        bool(evidence.outside_sources) or any(outside),
    )


def _statements(message: Said) -> list[str]:
    if 0 < sum(map(len, message.asserted)) <= _SHORT_MESSAGE:
        return [" ".join(message.asserted)]
    return message.asserted


def _closest(text: str, latest_first: Iterable[Typed]) -> list[Typed]:
    """The latest is always among them: a rewording may share no word with it."""
    found, fragments = list(latest_first), features_of(text).fragments
    ranked = sorted(found, key=lambda typed: -len(fragments & features_of(typed.text).fragments))[:_MOST_TYPED]
    return ranked if not found or found[0] in ranked else [*ranked[:-1], found[0]]


def _best_passages(indexes: Sequence[PassageIndex], wanted: set[str]) -> list[Passage]:
    found = [passage for index in indexes for passage in index.best_passages(wanted, _MOST_PASSAGES)]
    return sorted(found, key=lambda passage: -passage.shared_terms)[:_MOST_PASSAGES]
