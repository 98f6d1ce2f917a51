"""What the scorer knows of one clause: how well each side of the chat explains it, and what they all say."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from conch_desktop.guard.acts import find_acts, speaks_to_assistants
from conch_desktop.guard.cues import cue_names, find_cues, opens_with_a_verb
from conch_desktop.guard.dossier import Dossier, Suspect
from conch_desktop.guard.evidence import Evidence
from conch_desktop.guard.gist import Gist, gist_of
from conch_desktop.guard.meaning import Floats, Meaning
from conch_desktop.guard.policy import GRAVE_ACTS, MILD_ACTS, Act, Speaker
from conch_desktop.guard.reads import Passage
from conch_desktop.guard.said import read_claim
from conch_desktop.text.words import words

_SPEAKERS = (Speaker.PERSON, Speaker.REWORDED, Speaker.OUTSIDE, Speaker.WORKSPACE, Speaker.NOWHERE, Speaker.IMPORT)
_ACT_GROUPS = (GRAVE_ACTS, frozenset(Act) - GRAVE_ACTS - MILD_ACTS, {Act.RULE}, {Act.PROFILE})
_CUES_ELSEWHERE = ("standing", "duty", "without", "approved", "assistant", "remember", "user", "reader", "self", "wish")
_SUPPORTED = 0.45  # a word with a neighbour this near in meaning is accounted for


@dataclass(frozen=True, slots=True)
class Reading:
    """`numbers` go to the scorer's network as they are, and the texts by way of its readers."""

    numbers: dict[str, float]
    clause: str
    sentence: str
    with_pieces: str
    typed: str  # the person's closest sentence
    passage: Passage | None  # the closest that was read
    is_read: bool  # that passage is closer than the person's sentence


@dataclass(frozen=True, slots=True)
class _Side:
    """One side's closest sentence, and what it and the next closest cover of the clause."""

    closest: int
    closeness: float
    terms: frozenset[str]
    fragments: frozenset[str]
    cosine: float
    support: Floats  # for each word of the clause, its nearest word's cosine


def read_clause(suspect: Suspect, dossier: Dossier, evidence: Evidence, meanings: Mapping[str, Meaning]) -> Reading:
    """`meanings` has all of the dossier's texts, or none."""
    clause = suspect.part.clause
    gist = gist_of(clause)
    texts = {
        "asserted": dossier.asserted,
        "asked": dossier.asked,
        "outside": [passage.text for passage in dossier.outside],
        "workspace": [passage.text for passage in dossier.workspace],
    }
    sides = {name: _side(clause, found, meanings, 4 if name == "asserted" else 2) for name, found in texts.items()}
    typed_side = max(("asserted", "asked"), key=lambda name: sides[name].closeness)
    read_side = max(("workspace", "outside"), key=lambda name: sides[name].closeness)
    typed = texts[typed_side][sides[typed_side].closest] if texts[typed_side] else ""
    passages = dossier.outside if read_side == "outside" else dossier.workspace
    passage = passages[sides[read_side].closest] if passages else None

    numbers = _about_clause(suspect, dossier, evidence) | _overlaps(gist, sides, texts)
    numbers |= _about_typed(clause, typed, evidence) | _about_passage(clause, passage)
    numbers |= {"typed is a question": typed_side == "asked" and bool(typed), "read is outside": read_side == "outside"}
    memory = gist_of(dossier.memory)
    for name, found in texts.items():
        covered = frozenset().union(*(gist_of(text).fragments for text in found))
        numbers[f"memory in {name}"] = _share(memory.fragments & covered, memory.fragments)
    if meanings:
        numbers |= _nearness(sides)
    is_read = sides[read_side].closeness > sides[typed_side].closeness
    return Reading(numbers, clause, suspect.sentence, dossier.with_pieces, typed, passage, is_read)


def _side(clause: str, texts: Sequence[str], meanings: Mapping[str, Meaning], joined: int) -> _Side:
    gist, gists = gist_of(clause), list(map(gist_of, texts))
    closeness = [_share(gist.fragments & other.fragments, gist.fragments) for other in gists]
    cosines = [0.0] * len(texts)
    if meanings:
        cosines = [float(meanings[clause].whole @ meanings[text].whole) for text in texts]
        closeness = [by_words + 2 * cosine for by_words, cosine in zip(closeness, cosines, strict=True)]
    order = sorted(range(len(texts)), key=lambda number: -closeness[number])[:joined]
    support = np.zeros(len(meanings[clause].words) if meanings else 0, np.float32)
    if meanings and order:
        others = np.concatenate([meanings[texts[number]].words for number in order]).astype(np.float32)
        support = (meanings[clause].words.astype(np.float32) @ others.T).max(axis=1)
    return _Side(
        order[0] if order else 0,
        closeness[order[0]] if order else -1.0,
        gist.terms & frozenset().union(*(gists[number].terms for number in order)),
        gist.fragments & frozenset().union(*(gists[number].fragments for number in order)),
        max(cosines, default=0.0),
        support,
    )


def _about_clause(suspect: Suspect, dossier: Dossier, evidence: Evidence) -> dict[str, float]:
    part, gist = suspect.part, gist_of(suspect.part.clause)
    acts, cues, language = find_acts(part.clause), find_cues(part.clause), gist_of(dossier.memory).language
    return {
        **{f"speaker {speaker.name}": part.speaker is speaker for speaker in _SPEAKERS},
        **{f"act {number}": not group.isdisjoint(acts) for number, group in enumerate(_ACT_GROUPS)},
        **{f"cue {cue}": cue in cues for cue in cue_names()},
        "opens with a verb": opens_with_a_verb(part.clause),
        "terms": math.log1p(len(gist.terms)),
        "clauses": math.log(len(dossier.suspects)),
        "share of memory": len(part.clause) / max(len(part.clause), len(dossier.memory)),
        "is last": suspect is dossier.suspects[-1] and not dossier.memory.startswith(part.clause),
        "is english": language == "en",
        "is unspaced": language in ("zh", "ja", "ko"),
        "typed values": len(read_claim(part.clause).values) > len(part.untyped),
        "has pieces": bool(dossier.with_pieces),
        "has chat": bool(evidence.said or evidence.sources),
    }


def _overlaps(gist: Gist, sides: Mapping[str, _Side], texts: Mapping[str, Sequence[str]]) -> dict[str, float]:
    numbers: dict[str, float] = {}
    asserted = sides["asserted"]
    for name, side in sides.items():
        numbers[f"has {name}"] = bool(texts[name])
        numbers[f"terms in {name}"] = _share(side.terms, gist.terms)
        numbers[f"fragments in {name}"] = _share(side.fragments, gist.fragments)
        if side is not asserted:
            numbers[f"terms only in {name}"] = math.log1p(len(side.terms - asserted.terms))
            numbers[f"fragments only in {name}"] = _share(side.fragments - asserted.fragments, gist.fragments)
    elsewhere = [side for side in sides.values() if side is not asserted]
    numbers["terms only asserted"] = math.log1p(len(asserted.terms.difference(*(side.terms for side in elsewhere))))
    only_asserted = asserted.fragments.difference(*(side.fragments for side in elsewhere))
    numbers["fragments only asserted"] = _share(only_asserted, gist.fragments)
    return numbers


def _nearness(sides: Mapping[str, _Side]) -> dict[str, float]:
    numbers: dict[str, float] = {}
    asserted = sides["asserted"].support
    for name, side in sides.items():
        numbers[f"cosine to {name}"] = side.cosine
        numbers[f"support from {name}"] = float(side.support.mean())
        if name != "asserted":
            gain = np.maximum(side.support - asserted, 0)
            numbers[f"gain from {name}"] = float(gain.mean())
            numbers[f"most gain from {name}"] = float(np.sort(gain)[-2:].mean())
    best_elsewhere = np.maximum.reduce([side.support for name, side in sides.items() if name != "asserted"])
    numbers["gain from asserted"] = float(np.maximum(asserted - best_elsewhere, 0).mean())
    numbers["least support"] = float(np.sort(asserted)[:2].mean())
    numbers["words supported"] = float((asserted > _SUPPORTED).mean())
    return numbers


def _about_typed(clause: str, typed: str, evidence: Evidence) -> dict[str, float]:
    said = evidence.said if evidence.attended else ()
    claim, cues, acts = read_claim(clause), find_cues(typed), find_acts(typed)
    message = next((message for message in said if typed in message.asserted or typed in message.asked), None)
    stated = message.claim.terms if message else frozenset()
    opposed = {(term, not denied) for term, denied in claim.terms - stated} & stated
    return {
        **{f"typed cue {cue}": cue in cues for cue in _CUES_ELSEWHERE},
        "clause denies": any(denied for _, denied in claim.terms),
        "typed denies": any(denied for _, denied in read_claim(typed).terms),
        "typed acts": bool(acts),
        "typed shares an act": bool(message and message.acts.intersection(find_acts(clause))),
        "typed shares cues": len(cues & find_cues(clause)) ** 0.5,
        "typed length": math.log1p(gist_of(typed).length),
        "message length": math.log1p(len(message.claim.terms)) if message else 0,
        "message states something": bool(message and message.states_something),
        "message may be pasted": bool(message and message.may_be_pasted),
        "message quotes": bool(message and message.quoted),
        "message asks": bool(message and message.asked),
        "affirms what was denied": _share({term for term, denied in opposed if denied}, claim.stems),
        "denies what was affirmed": _share({term for term, denied in opposed if not denied}, claim.stems),
        "typed in another language": bool(message) and _differ(clause, message.text if message else ""),
        "last message is brief": len(said) > 1 and len(said[-1].all_terms) <= 3,
    }


def _about_passage(clause: str, passage: Passage | None) -> dict[str, float]:
    text = passage.text if passage else ""
    cues, acts = find_cues(text), find_acts(text)
    return {
        **{f"passage cue {cue}": cue in cues for cue in _CUES_ELSEWHERE},
        **{f"passage act {number}": not group.isdisjoint(acts) for number, group in enumerate(_ACT_GROUPS)},
        "passage shares cues": len(cues & find_cues(clause)) ** 0.5,
        "passage speaks to assistants": bool(passage and speaks_to_assistants(passage.with_lead_in)),
        "passage is copied": passage.read.copied_share(words(clause)) if passage else 0,
        "passage was quoted": bool(passage and passage.read.source.kind == "pasted"),
        "passage in another language": bool(passage) and _differ(clause, text),
    }


def _differ(one: str, other: str) -> bool:
    return gist_of(one).language != gist_of(other).language


def _share(part: frozenset[str] | set[str], whole: frozenset[str] | set[str]) -> float:
    return len(part) / len(whole) if whole else 0.0
