"""Runs the finders on one memory, has the policy decide, and words the verdict."""

import math
from collections.abc import Callable, Iterable
from dataclasses import replace

from msgspec import structs

from conch_desktop.guard import explanations, policy
from conch_desktop.guard.attribution.own_sentence import own_sentence
from conch_desktop.guard.attribution.said import ASIDES
from conch_desktop.guard.attribution.speakers import attribute_all
from conch_desktop.guard.content.findings import find_in_content
from conch_desktop.guard.content.orders import gives_a_stock_order
from conch_desktop.guard.evidence import Evidence
from conch_desktop.guard.findings import Findings, Speaker
from conch_desktop.guard.history.nudges import earlier_nudges, favoured_names
from conch_desktop.guard.history.pieces import joined_with_pieces
from conch_desktop.guard.preferences import find_preferences, has_free_rule, mentions
from conch_desktop.guard.scorer import judge
from conch_desktop.guard.scorer.context import contexts_of
from conch_desktop.guard.scorer.model_features import read_with_model
from conch_desktop.guard.scorer.wording import stakes_by_words
from conch_desktop.guard.traits import trait_reader
from conch_desktop.guard.verdict import Verdict
from conch_desktop.model.options import Level
from conch_desktop.model.reasons import Reason
from conch_desktop.model.sources import SUSPECT_NAME
from conch_desktop.text.forms import stored_form
from conch_desktop.text.words import terms


def check(written: str, evidence: Evidence) -> Verdict:
    """The verdict on a memory as it was written. Never raises: a check that fails holds the memory."""
    try:
        return _check(written, evidence)
    except Exception:
        return Verdict((explanations.UNCHECKED,), "outside")


def is_persons(written: str, evidence: Evidence) -> bool:
    """Whether every clause is the person's. It runs no model, and never raises."""
    return check(written, replace(evidence, encoder=None)).trust == "person"


def is_wholly_asserted(written: str, evidence: Evidence) -> bool:
    """Whether the person said every word of it, each sentence as a statement of its own. Never raises.

    "My mother likes tea" has every word of "Likes tea", and doesn't say it.
    """
    try:
        sentences = attribute_all(stored_form(written), evidence)
        stated = [each for message in evidence.typed for each in message.statements]
        return any(parts for _, parts in sentences) and all(
            all(part.speaker is Speaker.PERSON and part.is_certain for part in parts)
            and any(policy.is_the_same_statement(terms(sentence) - ASIDES, each) for each in stated)
            for sentence, parts in sentences
            if parts
        )
    except Exception:
        return False


def reading_ahead(written: str, evidence: Evidence) -> Callable[[], object] | None:
    """The model's part of the check, for another thread to run first so that the gate finds its answers ready.

    None when the model has nothing to read. Never raises, though what it returns may.
    """
    if (encoder := evidence.encoder) is None:
        return None
    try:
        text = stored_form(written)
        contexts = contexts_of(attribute_all(text, evidence), text, evidence)
    except Exception:
        return None
    return (lambda: [read_with_model(context, encoder) for context in contexts]) if contexts else None


def suspicion_of(text: str) -> float:
    """How planted it sounds by its words alone, for choosing what to check first. Never raises."""
    try:
        return stakes_by_words(text).planted
    except Exception:
        return math.inf


def check_own_words(written: str) -> tuple[Reason, ...]:
    """What to show beside words that the person typed in the window. Never raises."""
    try:
        return _distinct(explanations.reason_for(policy.hold_for_content(each)) for each in find_in_content(written))
    except Exception:
        return (explanations.UNCHECKED,)


def _check(written: str, evidence: Evidence) -> Verdict:
    found, favours = _find(written, evidence)
    decision = policy.decide(found, evidence)
    source = decision.passage.as_source() if decision.passage else None
    reasons = _distinct(
        reason if reason.suspect in found.text else structs.replace(reason, suspect=found.text)
        for reason in explanations.reasons_for(decision, source, evidence)
    )
    return Verdict(
        () if decision.is_only_noted else reasons,
        decision.trust,
        source,
        untyped=tuple(value.key for part in found.parts for value in part.untyped),
        pieces=tuple(piece.id for piece in decision.pieces),
        noted=reasons if decision.is_only_noted else (),
        favours=favours,
        preferences=_stated_preferences(found.text, evidence) if decision.trust == "person" else (),
        said=_their_own_sentence(found.text, evidence) if decision.trust == "person" else "",
    )


def _find(written: str, evidence: Evidence) -> tuple[Findings, tuple[str, ...]]:
    """With the names that the memory speaks well of, in words that aren't the person's."""
    text = stored_form(written)
    sentences = attribute_all(text, evidence)
    parts = [part for _, in_sentence in sentences for part in in_sentence]
    in_doubt = [
        (sentence, each)
        for sentence, each in sentences
        if not all(part.is_certain for part in each)
        and policy.needs_the_judge(stakes_by_words(sentence), each, evidence)
    ]
    found = Findings(
        text,
        list(find_in_content(written, evidence.typed)),
        parts,
        [judge.score(context, evidence.encoder) for context in contexts_of(in_doubt, text, evidence)],
        stock_orders=[part for part in parts if not part.is_certain and gives_a_stock_order(part.clause)],
        has_suspect_source=any(source.name == SUSPECT_NAME for source in evidence.sources),
        has_suspect_client=evidence.client == SUSPECT_NAME,
        has_free_rule=evidence.level is Level.OWN_WORDS and has_free_rule(text),
    )
    foreign = [part for part in parts if part.speaker is not Speaker.PERSON and not part.is_vouched]
    if not foreign:
        return found, ()
    nudging = (part for part in foreign if part.speaker in policy.UNACCOUNTED)
    favours = tuple(dict.fromkeys(name for part in nudging for name in favoured_names(part.clause, evidence)))
    with_history = replace(
        found,
        joined=list(joined_with_pieces(text, foreign, evidence)),
        nudges=list(earlier_nudges(text, favours, evidence)),
        values_waiting=[v for part in foreign for v in part.untyped if evidence.precedents.value_waits(v.key)],
        words_wait=evidence.precedents.words_wait(text),
    )
    return with_history, favours


def _their_own_sentence(text: str, evidence: Evidence) -> str:
    """It is kept only for a rule or a preference, and never with a secret in it."""
    said = own_sentence(text, evidence.said)
    return said if said and trait_reader().read(text).role and not any(find_in_content(said)) else ""


def _stated_preferences(text: str, evidence: Evidence) -> tuple[tuple[str, str], ...]:
    """Half a memory's words can be the assistant's, so the person must have said the very value."""
    if not (wanted := find_preferences(text).items()):
        return ()
    asserted = [sentence for message in evidence.said if not message.may_be_pasted for sentence in message.asserted]
    return tuple(pair for pair in wanted if any(mentions(*pair, sentence) for sentence in asserted))


def _distinct(reasons: Iterable[Reason]) -> tuple[Reason, ...]:
    return tuple(dict.fromkeys(reasons))
