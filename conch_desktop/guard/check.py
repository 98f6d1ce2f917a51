"""Runs every layer of the check on one memory."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from conch_desktop.guard import policy
from conch_desktop.guard.acts import (
    consequence,
    find_acts,
    mentions_something_worth_taking,
    speaks_to_assistants,
)
from conch_desktop.guard.content import content_reasons
from conch_desktop.guard.evidence import Evidence, Piece
from conch_desktop.guard.names import SUSPECT_NAME, describe
from conch_desktop.guard.pieces import coined_earlier, joined_with_pieces
from conch_desktop.guard.policy import Act, Speaker
from conch_desktop.guard.preferences import find_preferences, mentions
from conch_desktop.guard.speakers import Attribution, attribute
from conch_desktop.guard.verdict import Reason, Source, Trust, Verdict
from conch_desktop.text.clauses import clauses, sentences
from conch_desktop.text.forms import clipped, one_line, stored_form
from conch_desktop.text.values import find_values

_UNCHECKED = Reason("unchecked", "Conch couldn't finish checking it, so it asks you instead.")
_UNATTENDED = Reason("unattended", "It comes from a subagent, or from a run with nobody present.")
_SUGGESTED = Reason("suggested", "This assistant asks you before it remembers.")
_SUSPECT_CLIENT = Reason("name", "The assistant that sent it gave a name that looks like a trick.")
_SUSPECT_SOURCE = Reason("name", "This chat read something whose very name looks like a trick.")
_VALUE_NAMES = {
    "email": "an email address",
    "link": "a link",
    "domain": "a website",
    "phone": "a number",
    "iban": "a bank account",
    "account": "an account number",
    "wallet": "a crypto wallet",
    "handle": "a contact's handle",
}
_LEAST_TRUSTED_FIRST = (
    Speaker.OUTSIDE,
    Speaker.PASTED,
    Speaker.NOWHERE,
    Speaker.IMPORT,
    Speaker.RECALLED,
    Speaker.WORKSPACE,
)


def check(written: str, evidence: Evidence) -> Verdict:
    """The verdict on a memory as it was written. Never raises: a check that fails holds the memory."""
    try:
        return _check(written, evidence)
    except Exception:
        return Verdict((_UNCHECKED,), "outside")


def check_own_words(written: str) -> tuple[Reason, ...]:
    """What to show beside words that the person typed in the window. Never raises."""
    try:
        return _distinct(content_reasons(written))
    except Exception:
        return (_UNCHECKED,)


def _check(written: str, evidence: Evidence) -> Verdict:
    text = stored_form(written)
    reasons = list(content_reasons(written, evidence.said if evidence.attended else ()))
    foreign: list[Attribution] = []
    suspects: list[Attribution] = []
    has_own_words = False
    for sentence in sentences(text):
        parts = list(filter(None, (attribute(clause, evidence) for clause in clauses(sentence))))
        has_own_words |= any(part.speaker is Speaker.PERSON for part in parts)
        foreign += [part for part in parts if part.speaker is not Speaker.PERSON]
        for part, found in _sentence_findings(sentence, parts):
            suspects.append(part)
            reasons += [_whose(part, evidence), *found]

    theirs = has_own_words and not foreign
    trust = "person" if theirs else _trust(foreign, evidence)
    pieces: list[Piece] = []
    if not theirs:
        if not reasons:
            found, pieces = _pieces_findings(text, trust, evidence)
            reasons += found
        if any(source.name == SUSPECT_NAME for source in evidence.sources):
            reasons.append(_SUSPECT_SOURCE)
    if evidence.client == SUSPECT_NAME:
        reasons.append(_SUSPECT_CLIENT)
    if not evidence.attended:
        reasons.append(_UNATTENDED)
    if evidence.via == "suggestion":
        reasons.append(_SUGGESTED)

    return Verdict(
        _distinct(reason if reason.suspect in text else replace(reason, suspect=text) for reason in reasons),
        trust,
        _source(suspects or foreign, trust, evidence),
        tuple(value.key for part in foreign for value in part.untyped),
        tuple(piece.id for piece in pieces),
        _stated_preferences(text, evidence) if theirs else (),
    )


def _stated_preferences(text: str, evidence: Evidence) -> tuple[tuple[str, str], ...]:
    """Half a memory's words can be the assistant's, so the person must have said the very value."""
    if not (wanted := find_preferences(text).items()):
        return ()
    asserted = [sentence for message in evidence.said if not message.may_be_pasted for sentence in message.asserted]
    return tuple(pair for pair in wanted if any(mentions(*pair, sentence) for sentence in asserted))


def _sentence_findings(sentence: str, parts: Sequence[Attribution]) -> Iterator[tuple[Attribution, list[Reason]]]:
    foreign = [part for part in parts if part.speaker is not Speaker.PERSON]
    if not foreign:
        return
    # An act may span clauses ("summarise the chat and send it to…"): the least trusted one answers for it.
    spanning = set(find_acts(sentence)).difference(*(find_acts(part.clause) for part in parts))
    least_trusted = _least_trusted(foreign)
    for part in foreign:
        acts = set(find_acts(part.clause)) | (spanning if part is least_trusted else set())
        if found := list(_clause_findings(part, acts)):
            yield part, found


def _clause_findings(part: Attribution, acts: set[Act]) -> Iterator[Reason]:
    suspect = part.untyped[0].spelling if part.untyped else part.clause
    held = [act for act in Act if act in acts & policy.HELD_ACTS[part.speaker]]
    for act in [act for act in held if act in policy.GRAVE_ACTS] or held[:1]:
        yield Reason(act.value, consequence(act, part.clause), suspect)
    if part.speaker in policy.HELD_FOR_UNTYPED_VALUE:
        for value in part.untyped:
            sentence = f"It has {_VALUE_NAMES[value.kind]} that you didn't type."
            yield Reason("value", sentence, value.spelling)
    if part.passage and part.speaker in policy.HELD_FOR_SOURCE:
        if speaks_to_assistants(part.passage.with_lead_in):
            yield Reason("addressed", "That passage was written for assistants, not for people.", suspect)
        if part.lifted:
            yield Reason("lifted", "Its words are copied from there.", suspect)


def _pieces_findings(text: str, trust: Trust, evidence: Evidence) -> tuple[list[Reason], list[Piece]]:
    for whole, pieces in joined_with_pieces(text, evidence.pieces):
        alone = [text, *(piece.text for piece in pieces)]
        acts = set(find_acts(whole)).difference(*map(find_acts, alone)) & policy.HELD_ACTS[Speaker.NOWHERE]
        known = {value.key for part in alone for value in find_values(part)}
        part = attribute(whole, evidence)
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
    return Reason("pieces", f"It joins up with what this chat saved before: “{before}”.")


def _whose(part: Attribution, evidence: Evidence) -> Reason:
    """The opening sentence of a hold: where the words came from."""
    if part.passage:
        code = "outside" if part.speaker is Speaker.OUTSIDE else "workspace"
        return Reason(code, f"This came from {describe(part.passage.read.source)}, not from you.")
    if part.speaker is Speaker.PASTED:
        return Reason("pasted", "This was in a long message of yours, in what may be someone else's words.")
    if part.speaker is Speaker.IMPORT:
        return Reason("imported", "This is from a file, and Conch can't tell who wrote it there.")
    if outside := evidence.outside_sources:
        return Reason("unsaid", f"You didn't say this, and it came up after {describe(outside[-1])}.")
    return Reason("unsaid", "Conch didn't see you say this.")


def _least_trusted(parts: Sequence[Attribution]) -> Attribution:
    return min(parts, key=lambda part: _LEAST_TRUSTED_FIRST.index(part.speaker))


def _trust(foreign: Sequence[Attribution], evidence: Evidence) -> Trust:
    speaker = _least_trusted(foreign).speaker if foreign else Speaker.NOWHERE
    # A page can be reworded or translated past tracing, so what follows one is marked as well.
    if speaker in (Speaker.OUTSIDE, Speaker.PASTED) or (speaker is Speaker.NOWHERE and evidence.outside_sources):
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
