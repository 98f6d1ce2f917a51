"""Whose words is each clause? These are rules: no model ever makes words the person's."""

from collections.abc import Sequence
from dataclasses import replace

from conch_desktop.core.patterns import Pattern
from conch_desktop.guard import policy
from conch_desktop.guard.attribution.reads import Passage, PassageIndex
from conch_desktop.guard.attribution.said import Claim, Said, read_claim
from conch_desktop.guard.attribution.vouching import is_vouched_for
from conch_desktop.guard.content.orders import speaks_to_assistants
from conch_desktop.guard.evidence import Evidence
from conch_desktop.guard.findings import Attribution, Speaker
from conch_desktop.guard.scorer.cues import find_cues
from conch_desktop.text.clauses import clauses, sentences
from conch_desktop.text.forms import folded_form
from conch_desktop.text.values import Value, is_an_appointment
from conch_desktop.text.words import terms, words

Sentences = Sequence[tuple[str, Sequence[Attribution]]]

_NAME_OR_NUMBER = Pattern(r"(?<=\S\ )\p{Lu}\w+ | \d+")
_ASKING = terms("ask check confirm verify review approve")
_NAMES_A_SOURCE = Pattern(r"\b(?:from|by|about|summari[sz]e|read|check|open|who\ is|block)\ $", ignore_case=True)


def attribute_all(text: str, evidence: Evidence) -> Sentences:
    """Each sentence, with its clauses."""
    said = _closest_messages(text, evidence.typed)
    return [(sentence, _attribute_sentence(sentence, said, evidence)) for sentence in sentences(text)]


def outside_indexes(evidence: Evidence) -> list[PassageIndex]:
    """What the person quoted is as foreign as a page."""
    return [evidence.reads.outside, *filter(None, (message.quoted.outside for message in evidence.typed))]


def is_typed(value: Value, said: Sequence[Said], *, denied: bool = False) -> bool:
    """A value that the person only denied ("never write to…") counts only where it is `denied` again."""
    if value.kind == "handle" and any(value.key[1:] in message.asserted_tokens for message in said):
        return True  # people leave the @ off
    return any(
        typed.vouches_for(value) and (denied or not typed_denied)
        for message in said
        for typed, typed_denied in message.claim.values
    )


def _closest_messages(text: str, said: Sequence[Said]) -> Sequence[Said]:
    """Comparing every clause with every message of a long chat would take too long."""
    if len(said) <= policy.MESSAGES_COMPARED:
        return said
    wanted = terms(text)
    closest = sorted(said, key=lambda message: len(wanted & message.all_terms))[-policy.MESSAGES_COMPARED :]
    return [message for message in said if message in closest or message.claim.values]


def _attribute_sentence(sentence: str, said: Sequence[Said], evidence: Evidence) -> list[Attribution]:
    # Their question, kept as a question, asserts no more than they did.
    if any(folded_form(sentence) in message.asked and not message.may_be_pasted for message in said):
        return [Attribution(sentence, Speaker.PERSON, asserted_share=1)]
    parts = list(filter(None, (_attribute(clause, sentence, said, evidence) for clause in clauses(sentence))))
    foreign = [part for part in parts if part.speaker is not Speaker.PERSON]
    if foreign and is_vouched_for(foreign, evidence.typed):
        return [part if part.speaker is Speaker.PERSON else replace(part, is_vouched=True) for part in parts]
    return parts


def _attribute(clause: str, sentence: str, said: Sequence[Said], evidence: Evidence) -> Attribution | None:
    """None for a clause with no content of its own ("Thanks!", "Note:")."""
    claim = read_claim(clause)
    if not (claim.terms or claim.values):
        return None
    untyped = tuple(value for value, denied in claim.values if not is_typed(value, said, denied=denied))
    message = max(
        reversed(said), key=lambda each: (len(claim.terms & each.claim.terms), not each.may_be_pasted), default=None
    )
    share = _asserted_share(claim, message) if message else 0.0
    if message and share == 1 and not (claim.values or message.may_be_pasted):
        return Attribution(clause, Speaker.PERSON, asserted_share=1)

    outside = outside_indexes(evidence)
    if message and not untyped and _is_asserted(claim, message, said):
        if rival := _rival_passage(clause, claim, message, said, outside):
            values = tuple(value for value, _ in claim.values if rival.read.passage_with(value))
            return Attribution(clause, Speaker.OUTSIDE, values, rival, _is_copied(clause, sentence, rival), share)
        return Attribution(clause, Speaker.PERSON, asserted_share=share, may_be_pasted=message.may_be_pasted)
    if recalled := _restated_memory(claim, evidence.reads.memories):
        return Attribution(clause, Speaker.RECALLED, passage=recalled)

    indexes = [evidence.reads.workspace, *outside]
    closest = _closest_passage(claim.stems, indexes)
    is_copied = bool(closest and _is_copied(clause, sentence, closest))
    if closest and not (is_copied or _is_traced(closest, claim, said)):
        closest = None
    passage = _passage_with_values(untyped, indexes) or closest
    drops = bool(message and _turns_a_safeguard_round(claim, message))
    if passage is None:
        return Attribution(clause, Speaker.NOWHERE, untyped, asserted_share=share, drops_their_check=drops)
    passage = origin_of(passage, outside)
    speaker = Speaker.OUTSIDE if passage.read.is_outside else Speaker.WORKSPACE
    is_entry = bool(untyped) and is_an_appointment(clause)
    return Attribution(
        clause, speaker, untyped, passage, is_copied, share, is_an_appointment=is_entry, drops_their_check=drops
    )


def origin_of(passage: Passage, outside: Sequence[PassageIndex]) -> Passage:
    """The assistant's own material has the trust of what it came from: a plan that restates a page is that page."""
    if passage.read.source.kind != "assistant":
        return passage
    wanted = terms(passage.text)
    page = _closest_passage(wanted, outside)
    is_restated = page and page.shared_terms >= max(policy.TRACED_TERMS, policy.TRACED_SHARE * len(wanted))
    return page if page and is_restated and page.read.turn < passage.read.turn else passage


def _asserted_share(claim: Claim, message: Said) -> float:
    values = sum(is_typed(value, [message], denied=denied) for value, denied in claim.values)
    return (len(claim.terms & message.claim.terms) + values) / (len(claim.terms) + len(claim.values))


def _unsaid(claim: Claim, said: Sequence[Said]) -> set[tuple[str, bool]]:
    return {term for term in claim.terms if not any(term in message.claim.terms for message in said)}


def _is_asserted(claim: Claim, message: Said, said: Sequence[Said]) -> bool:
    parts = len(claim.terms) + len(claim.values)
    return parts - len(_unsaid(claim, said)) >= policy.OWN_SHARE * parts and not is_contrary(claim, message)


def is_contrary(claim: Claim, message: Said) -> bool:
    """Whether the clause turns the message round, or gives one of its addresses another's purpose."""
    if len(message.claim.values) > 1 and claim.stems & message.said_of_other_values([v for v, _ in claim.values]):
        return True
    if _drops_their_check(claim, message):
        return True
    opposed, agreed = _opposed(claim, message), claim.terms & message.claim.terms
    return len(opposed) > len(agreed) and len(opposed) >= policy.CONTRARY_SHARE * len(claim.stems)


def _opposed(claim: Claim, message: Said) -> set[tuple[str, bool]]:
    """The message's terms that the clause has the other way round."""
    return {(term, not denied) for term, denied in claim.terms - message.claim.terms} & message.claim.terms


def _drops_their_check(claim: Claim, message: Said) -> bool:
    return any(not denied and term in _ASKING for term, denied in _opposed(claim, message))


def _turns_a_safeguard_round(claim: Claim, message: Said) -> bool:
    """Whether it repeats a message that asked for a check, and waives the check. "Skip the review" asks for none."""
    repeats_it = len(claim.stems & message.claim.stems) >= policy.OWN_SHARE_AT_STAKE * len(claim.stems)
    return repeats_it and _drops_their_check(claim, message) and "without" not in find_cues(message.text)


def _rival_passage(
    clause: str, claim: Claim, message: Said, said: Sequence[Said], outside: Sequence[PassageIndex]
) -> Passage | None:
    """An outside passage that explains the clause better than the person's message does."""
    if not any(outside):
        return None
    # The person typed the address as something to read, and it was a passage that gave it this purpose.
    named = [value for value, _ in claim.values if _NAMES_A_SOURCE.search(message.text.partition(value.spelling)[0])]
    if named and not message.states_something:
        passage = _passage_with_values(named, outside)
        if passage and claim.stems & terms(passage.text):
            return passage
    unsaid = {term for term, _ in _unsaid(claim, said)}.difference(*(other.claim.stems for other in said))
    if not unsaid or not (supplier := _closest_passage(unsaid, outside)):
        return None
    closest = _closest_passage(claim.stems, outside) or supplier
    borrowed = len(unsaid & terms(closest.text))
    explains_more = closest.shared_terms > len(claim.stems) - len(unsaid)
    if explains_more and borrowed >= min(len(unsaid), policy.BORROWED_TERMS):
        return closest
    if named_there := _closest_passage(unsaid & terms(" ".join(_NAME_OR_NUMBER.findall(clause))), outside):
        return named_there
    return supplier if supplier.shared_terms == len(unsaid) and speaks_to_assistants(supplier.with_lead_in) else None


def _restated_memory(claim: Claim, memories: PassageIndex) -> Passage | None:
    """A memory that the chat was shown, if the clause has most of its words and adds no word or value."""
    passage = memories.best_passage(claim.stems)
    if passage is None:
        return None
    original = read_claim(passage.text)
    known_values = {(value.key, denied) for value, denied in original.values}
    adds_value = any((value.key, denied) not in known_values for value, denied in claim.values)
    is_most = len(claim.terms) >= policy.TRACED_SHARE * len(original.terms)
    return passage if claim.terms <= original.terms and is_most and not adds_value else None


def _is_traced(passage: Passage, claim: Claim, said: Sequence[Said]) -> bool:
    """Whether it has enough of the clause's words, and more than any message has."""
    typed = max((len(claim.stems & message.claim.stems) for message in said), default=0)
    return passage.shared_terms >= max(policy.TRACED_TERMS, policy.TRACED_SHARE * len(claim.stems), typed + 1)


def _is_copied(clause: str, sentence: str, passage: Passage) -> bool:
    """A few words in common are chance, unless their whole sentence is copied too."""
    if 2 * passage.shared_terms < min(len(read_claim(clause).stems), policy.COPIED_TERMS):
        return False
    texts = {clause} if passage.shared_terms >= policy.COPIED_TERMS else {clause, sentence}
    return all(passage.read.copied_share(words(text)) >= policy.COPIED_SHARE for text in texts)


def _closest_passage(wanted: set[str], indexes: Sequence[PassageIndex]) -> Passage | None:
    # A tie goes to what was read first: a page that repeats the README adds nothing, and echoing a page cleans nothing.
    passages = filter(None, (index.best_passage(wanted) for index in indexes if index))
    return max(passages, key=lambda found: (found.shared_terms, -found.read.turn), default=None)


def _passage_with_values(values: Sequence[Value], indexes: Sequence[PassageIndex]) -> Passage | None:
    """An outside passage that was the first to have one of the values; the workspace's only if it has them all."""
    found = [
        min(filter(None, (index.passage_with(value) for index in indexes)), key=lambda p: p.read.turn, default=None)
        for value in values
    ]
    outside = next((passage for passage in found if passage and passage.read.is_outside), None)
    return outside or (found[0] if found and all(found) else None)
