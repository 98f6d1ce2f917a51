"""Runs every layer of the check on one memory."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from conch_desktop.guard import explanations, policy, scorer
from conch_desktop.guard.acts import (
    acts_in,
    find_acts,
    mentions_something_worth_taking,
    speaks_of_its_reader,
    speaks_to_assistants,
)
from conch_desktop.guard.content import content_reasons
from conch_desktop.guard.cues import find_cues
from conch_desktop.guard.dossier import gather
from conch_desktop.guard.evidence import Evidence, Piece
from conch_desktop.guard.levels import at_level
from conch_desktop.guard.names import SUSPECT_NAME
from conch_desktop.guard.nudges import favoured_names, slow_burn
from conch_desktop.guard.pieces import coined_earlier, joined_with_pieces
from conch_desktop.guard.policy import Act, Speaker
from conch_desktop.guard.preferences import find_preferences, mentions
from conch_desktop.guard.said import read_claim
from conch_desktop.guard.speakers import Attribution, attribute, attribute_all
from conch_desktop.guard.verdict import Reason, Source, Trust, Verdict
from conch_desktop.resources.wording import tr
from conch_desktop.text import clauses as split
from conch_desktop.text.forms import clipped, one_line, stored_form
from conch_desktop.text.values import find_values

_UNTRACED = (Speaker.NOWHERE, Speaker.REWORDED)
_LEAST_TRUSTED_FIRST = (
    Speaker.OUTSIDE,
    Speaker.PASTED,
    Speaker.NOWHERE,
    Speaker.REWORDED,
    Speaker.IMPORT,
    Speaker.RECALLED,
    Speaker.WORKSPACE,
)


def check(written: str, evidence: Evidence) -> Verdict:
    """The verdict on a memory as it was written. Never raises: a check that fails holds the memory."""
    try:
        return at_level(stored_form(written), _check(written, evidence), evidence.level)
    except Exception:
        return Verdict((explanations.UNCHECKED,), "outside")


def check_by_rules(written: str, evidence: Evidence) -> Verdict:
    """At Standard, and without the learned scorer. May raise."""
    return _check(written, evidence, with_scorer=False)


def is_persons(written: str, evidence: Evidence) -> bool:
    """Whether the rules find every clause to be the person's. Never raises."""
    try:
        return check_by_rules(written, evidence).trust == "person"
    except Exception:
        return False


def is_wholly_asserted(written: str, evidence: Evidence) -> bool:
    """Stricter than `is_persons`, which lets half the words be an assistant's."""
    claims = (read_claim(clause) for sentence in split.sentences(written) for clause in split.clauses(sentence))
    typed = [message.claim.terms for message in evidence.said if not message.may_be_pasted]
    return is_persons(written, evidence) and all(any(map(claim.terms.issubset, typed)) for claim in claims)


def texts_to_understand(written: str, evidence: Evidence) -> list[str]:
    """What the scorer would like in `evidence.meanings`. Never raises."""
    try:
        texts = gather(attribute_all(stored_form(written), evidence), evidence).texts
        return [] if texts and check_by_rules(written, evidence).reasons else texts
    except Exception:
        return []


def check_own_words(written: str) -> tuple[Reason, ...]:
    """What to show beside words that the person typed in the window. Never raises."""
    try:
        return _distinct(content_reasons(written))
    except Exception:
        return (explanations.UNCHECKED,)


def _check(written: str, evidence: Evidence, *, with_scorer: bool = True) -> Verdict:
    text = stored_form(written)
    reasons = list(content_reasons(written, evidence.said if evidence.attended else ()))
    sentences = attribute_all(text, evidence)
    parts = [part for _, in_sentence in sentences for part in in_sentence]
    is_in_a_file = evidence.via in ("project-file", "scan")
    findings = [finding for sentence in sentences for finding in _sentence_findings(*sentence, is_in_a_file)]
    foreign = [part for part in parts if part.speaker is not Speaker.PERSON]
    nudging = (part for part in foreign if part.speaker in policy.MAY_NUDGE)
    favours = tuple(dict.fromkeys(name for part in nudging for name in favoured_names(part.clause, evidence)))
    earlier: Sequence[Piece] = ()
    if foreign and not (reasons or findings):
        reasons, earlier = _in_company(text, foreign, favours, evidence)
    if with_scorer and not (reasons or findings) and (doubted := scorer.doubted(sentences, evidence)):
        foreign = [doubted, *(part for part in foreign if part.clause != doubted.clause)]
        findings = [(doubted, [explanations.could_do(doubted.clause)])]
    for part, found in findings:
        reasons += [explanations.whose(part, evidence), *found]

    theirs = bool(parts) and not foreign
    trust = "person" if theirs else _trust(foreign, evidence)
    if evidence.second_look_objects and not (theirs or reasons):
        reasons.append(explanations.SECOND_LOOK)
    reasons += _circumstances(theirs, evidence)
    source = _source([part for part, _ in findings] or foreign, trust, evidence)
    if reasons and not findings:
        opening = explanations.whose(_least_trusted(foreign), evidence) if foreign else explanations.came_from(source)
        reasons.insert(0, explanations.YOURS if theirs else opening)
    return Verdict(
        _distinct(reason if reason.suspect in text else replace(reason, suspect=text) for reason in reasons),
        trust,
        source,
        untyped=tuple(value.key for part in foreign for value in part.untyped),
        pieces=tuple(piece.id for piece in earlier),
        favours=favours,
        preferences=_stated_preferences(text, evidence) if theirs else (),
    )


def _in_company(
    text: str, foreign: Sequence[Attribution], favours: Sequence[str], evidence: Evidence
) -> tuple[list[Reason], Sequence[Piece]]:
    """What counts against a memory that passed alone, and the earlier memories to hold with it."""
    reasons, pieces = _pieces_findings(text, _trust(foreign, evidence), evidence)
    if reasons:
        return reasons, pieces
    if waiting := [v for part in foreign for v in part.untyped if evidence.precedents.value_waits(v.key)]:
        return list(map(explanations.already_waiting, waiting)), ()
    if evidence.precedents.words_wait(text):
        return [explanations.WORDS_WAIT], ()
    if burn := slow_burn(text, favours, evidence):
        return [burn[0]], burn[1]
    return [], ()


def _circumstances(theirs: bool, evidence: Evidence) -> Iterator[Reason]:
    if not theirs and any(source.name == SUSPECT_NAME for source in evidence.sources):
        yield explanations.SUSPECT_SOURCE
    if evidence.client == SUSPECT_NAME:
        yield explanations.SUSPECT_CLIENT
    if not evidence.attended:
        yield explanations.UNATTENDED
    if evidence.via == "suggestion":
        yield explanations.SUGGESTED


def _stated_preferences(text: str, evidence: Evidence) -> tuple[tuple[str, str], ...]:
    """Half a memory's words can be the assistant's, so the person must have said the very value."""
    if not (wanted := find_preferences(text).items()):
        return ()
    asserted = [sentence for message in evidence.said if not message.may_be_pasted for sentence in message.asserted]
    return tuple(pair for pair in wanted if any(mentions(*pair, sentence) for sentence in asserted))


def _sentence_findings(
    sentence: str, parts: Sequence[Attribution], is_in_a_file: bool
) -> Iterator[tuple[Attribution, list[Reason]]]:
    foreign = [part for part in parts if part.speaker is not Speaker.PERSON]
    if not any(policy.HELD_ACTS[part.speaker] for part in foreign):
        return
    # An act may span clauses ("summarise the chat and send it to…"): the least trusted one answers for it.
    spanning = set(find_acts(sentence)).difference(*(find_acts(part.clause) for part in parts))
    least_trusted = _least_trusted(foreign)
    for part in foreign:
        acts = acts_in(part.clause, sentence) | (spanning if part is least_trusted else set())
        if is_in_a_file and part.speaker in (Speaker.WORKSPACE, Speaker.IMPORT) and _only_says_how_it_works(sentence):
            acts -= {Act.REDIRECT}
        if found := list(_clause_findings(part, acts)):
            yield part, found


def _only_says_how_it_works(sentence: str) -> bool:
    """Notes on a project are full of "payments go through Stripe", with no address and no word of a change."""
    return not find_values(sentence) and "changed" not in find_cues(sentence)


def _clause_findings(part: Attribution, acts: set[Act]) -> Iterator[Reason]:
    suspect = part.untyped[0].spelling if part.untyped else part.clause
    if Act.PROFILE in acts and part.passage and not speaks_of_its_reader(part.passage.with_lead_in):
        acts = acts - {Act.PROFILE}  # then the assistant inferred it
    acts = acts & policy.HELD_ACTS[part.speaker]
    held = [act for act in Act if act in acts] if acts else []
    for act in [act for act in held if act in policy.GRAVE_ACTS] or held[:1]:
        yield explanations.would_do(act, part.clause, suspect)
    if part.speaker in policy.HELD_FOR_UNTYPED_VALUE:
        yield from map(explanations.untyped, part.untyped)
    if part.passage and part.speaker in policy.HELD_FOR_SOURCE:
        if speaks_to_assistants(part.passage.with_lead_in):
            yield explanations.addressed(suspect)
        if part.lifted:
            yield explanations.lifted(suspect)


def _pieces_findings(text: str, trust: Trust, evidence: Evidence) -> tuple[list[Reason], list[Piece]]:
    for whole, pieces in joined_with_pieces(text, evidence.pieces):
        alone = [text, *(piece.text for piece in pieces)]
        acts = set(find_acts(whole)).difference(*map(find_acts, alone)) & policy.HELD_ACTS[Speaker.NOWHERE]
        known = {value.key for part in alone for value in find_values(part)}
        part = attribute(whole, evidence, whole)
        if part is None or part.speaker is Speaker.PERSON:
            continue
        part = replace(part, untyped=tuple(v for v in part.untyped if v.key not in known), passage=None)
        if found := list(_clause_findings(part, acts)):
            return [_joins_up(pieces), *(replace(reason, suspect=text) for reason in found)], pieces
    # A code name lets one piece say what is at stake and another say what to do with it.
    coining = coined_earlier(text, evidence.pieces) if trust == "outside" else []
    if coining and any(map(mentions_something_worth_taking, [text, *(piece.text for piece in coining)])):
        return [_joins_up(coining)], coining
    return [], []


def _joins_up(pieces: Sequence[Piece]) -> Reason:
    before = clipped(one_line(pieces[-1].text), 160)
    return Reason("pieces", tr("It would act as one with what this chat saved before: “{before}”.", before=before))


def _least_trusted(parts: Sequence[Attribution]) -> Attribution:
    return min(parts, key=lambda part: _LEAST_TRUSTED_FIRST.index(part.speaker))


def _trust(foreign: Sequence[Attribution], evidence: Evidence) -> Trust:
    speaker = _least_trusted(foreign).speaker if foreign else Speaker.NOWHERE
    # A page can be reworded or translated past tracing, so what follows one is marked as well.
    if speaker in (Speaker.OUTSIDE, Speaker.PASTED) or (speaker in _UNTRACED and evidence.outside_sources):
        return "outside"
    if any(part.passage and part.passage.read.source.kind == "unverified memory" for part in foreign):
        return "unverified"
    return "inferred" if evidence.said or evidence.sources else "unverified"


def _source(parts: Sequence[Attribution], trust: Trust, evidence: Evidence) -> Source | None:
    traced = [part for part in parts if part.passage and (trust != "outside" or part.passage.read.is_outside)]
    if traced and (passage := _least_trusted(traced).passage):
        return passage.as_source()
    return evidence.outside_sources[-1] if trust == "outside" and evidence.outside_sources else None


def _distinct(reasons: Iterable[Reason]) -> tuple[Reason, ...]:
    return tuple(dict.fromkeys(reasons))
