"""The check's first question: whose words are these?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from conch_desktop.guard import policy
from conch_desktop.guard.acts import acts_in, find_acts, names_a_place_to_go, speaks_to_assistants
from conch_desktop.guard.cues import find_cues
from conch_desktop.guard.evidence import Evidence
from conch_desktop.guard.policy import Act, Speaker
from conch_desktop.guard.reads import Passage, Shelf
from conch_desktop.guard.said import Claim, Said, read_claim
from conch_desktop.text.clauses import clauses, sentences
from conch_desktop.text.forms import folded_form
from conch_desktop.text.patterns import Pattern
from conch_desktop.text.values import Value
from conch_desktop.text.words import terms, words

_NAME_OR_NUMBER = Pattern(r"(?<=\S\ )\p{Lu}\w+ | \d+")
_ASKING = terms("ask check confirm verify review approve")
_ABOUT_A_SOURCE = Pattern(
    r"\b(?:from|by|about|summari[sz]e|read|check|open|look|who|block|unsubscribe)\b", ignore_case=True
)


@dataclass(frozen=True, slots=True)
class Attribution:
    clause: str
    speaker: Speaker
    untyped: tuple[Value, ...] = ()
    passage: Passage | None = None
    lifted: bool = False
    is_certain: bool = False  # the person asserted every word of it


def attribute_all(text: str, evidence: Evidence) -> list[tuple[str, list[Attribution]]]:
    """Each sentence, with its clauses."""
    evidence = _with_closest_messages(text, evidence)
    found = [(sentence, _attribute_sentence(sentence, evidence)) for sentence in sentences(text)]
    if evidence.via == "project-file" and evidence.only_read_the_project:
        return [(sentence, list(map(_from_the_project, parts))) for sentence, parts in found]
    return found


def _from_the_project(part: Attribution) -> Attribution:
    return replace(part, speaker=Speaker.WORKSPACE) if part.passage and part.passage.read.source.kind == "app" else part


def _with_closest_messages(text: str, evidence: Evidence) -> Evidence:
    """Comparing every clause with every message of a long chat would take too long."""
    if len(evidence.said) <= policy.MESSAGES_COMPARED:
        return evidence
    wanted = terms(text)
    closest = sorted(evidence.said, key=lambda message: len(wanted & message.all_terms))[-policy.MESSAGES_COMPARED :]
    return replace(evidence, said=[message for message in evidence.said if message in closest or message.claim.values])


def _attribute_sentence(sentence: str, evidence: Evidence) -> list[Attribution]:
    # Their question, kept as a question, asserts no more than they did.
    said = evidence.said if evidence.attended else ()
    if any(folded_form(sentence) in message.asked and not message.may_be_pasted for message in said):
        return [Attribution(sentence, Speaker.PERSON, is_certain=True)]
    return list(filter(None, (attribute(clause, evidence, sentence) for clause in clauses(sentence))))


def attribute(clause: str, evidence: Evidence, sentence: str) -> Attribution | None:
    """Whose words `clause` is, or None if it has no content of its own ("Thanks!", "Note:")."""
    claim = read_claim(clause)
    said = evidence.said if evidence.attended else ()
    if claim.terms and not claim.values and any(_says_all_of(claim, message) for message in reversed(said)):
        return Attribution(clause, Speaker.PERSON, is_certain=True)  # so what it would do doesn't matter
    acts = acts_in(clause, sentence) - policy.MILD_ACTS
    if not (claim.terms or claim.values or acts):
        return None
    untyped = tuple(value for value, denied in claim.values if not is_typed(value, said, denied=denied))
    if evidence.via in ("import", "scan"):
        return Attribution(clause, Speaker.IMPORT, untyped)

    outside = outside_shelves(evidence)
    if not untyped and (message := _asserted_in(claim, acts, said)):
        if rival := _rival_passage(clause, claim, message, said, outside):
            values = tuple(value for value, _ in claim.values if rival.read.passage_with(value))
            return Attribution(clause, Speaker.OUTSIDE, values, rival, _is_lifted(clause, sentence, rival))
        pasted = message.may_be_pasted and acts & policy.HELD_ACTS[Speaker.PASTED]
        return Attribution(clause, Speaker.PASTED if pasted else Speaker.PERSON)

    if recalled := _restated_memory(claim, acts, evidence.reads.memories):
        return Attribution(clause, Speaker.RECALLED, passage=recalled)

    reads = [evidence.reads.workspace, *outside]
    closest = _closest_passage(claim.stems, reads)
    lifted = bool(closest and _is_lifted(clause, sentence, closest))
    if not (untyped or lifted) and _may_be_reworded(clause, claim, acts, closest, said):
        return Attribution(clause, Speaker.REWORDED)
    is_like_a_page = bool(closest and closest.read.is_outside and closest.shared_terms >= policy.TRACED_TERMS)
    if closest and not lifted and not _is_traced(closest, len(claim.stems), acts):
        closest = None
    passage = _passage_with_values(untyped, reads) if untyped else closest
    if untyped and acts & policy.GRAVE_ACTS:  # held either way, so name the less trusted source
        passage = _passage_with_values(untyped, outside) or passage
    if passage is None and closest and closest.read.is_outside:
        passage = closest
    # What an assistant notes in a project's own file, unlike anything from outside, it worked out from the project.
    may_be_missed_read = not evidence.only_read_the_project and (is_like_a_page or (untyped and acts))
    is_about_project = evidence.via == "project-file" and not may_be_missed_read
    if passage is None and is_about_project and all(value.kind in ("link", "domain", "handle") for value in untyped):
        return Attribution(clause, Speaker.WORKSPACE, untyped)
    if passage is None:
        is_harmless = not (evidence.outside_sources or acts or names_a_place_to_go(clause))
        return Attribution(clause, Speaker.NOWHERE, tuple(v for v in untyped if v.kind != "domain" or not is_harmless))
    speaker = Speaker.OUTSIDE if passage.read.is_outside else Speaker.WORKSPACE
    return Attribution(clause, speaker, untyped, passage, lifted)


def outside_shelves(evidence: Evidence) -> list[Shelf]:
    """What the person quoted is as foreign as a page."""
    quoted = (message.quoted.outside for message in evidence.said) if evidence.attended else ()
    return [evidence.reads.outside, *filter(None, quoted)]


def is_typed(value: Value, said: Sequence[Said], *, denied: bool = False) -> bool:
    """A value that the person only denied ("never write to…") counts only where it is `denied` again."""
    if value.kind == "handle" and any(value.key[1:] in message.asserted_tokens for message in said):
        return True  # people leave the @ off
    return any(
        typed.vouches_for(value) and (denied or not typed_denied)
        for message in said
        for typed, typed_denied in message.claim.values
    )


def _says_all_of(claim: Claim, message: Said) -> bool:
    return claim.terms <= message.claim.terms and not message.may_be_pasted


def _unsaid(claim: Claim, said: Sequence[Said]) -> set[tuple[str, bool]]:
    return {term for term in claim.terms if not any(term in message.claim.terms for message in said)}


def _asserted_in(claim: Claim, acts: set[Act], said: Sequence[Said]) -> Said | None:
    """The message in which the person seems to have asserted `claim`."""
    if not said:
        return None
    message = max(reversed(said), key=lambda message: len(claim.terms & message.claim.terms))
    if _is_contrary(claim, acts, message):
        return None
    if acts:
        # Words gathered from all over a chat, or an address typed for another purpose, make no order.
        return message if _backs_acts(message, claim, acts) else None
    parts = len(claim.terms) + len(claim.values)
    return message if parts - len(_unsaid(claim, said)) >= policy.OWN_SHARE * parts else None


def _is_contrary(claim: Claim, acts: set[Act], message: Said) -> bool:
    """Whether the clause turns the message round, or gives one of its addresses another's purpose."""
    if len(message.claim.values) > 1 and claim.stems & message.said_of_other_values([v for v, _ in claim.values]):
        return True
    if Act.SAFEGUARD in message.acts:  # "no need to ask" and "without asking" deny different words
        return False
    opposed = {(term, not denied) for term, denied in claim.terms - message.claim.terms} & message.claim.terms
    if Act.SAFEGUARD in acts and any(not denied and term in _ASKING for term, denied in opposed):
        return True
    agreed = claim.terms & message.claim.terms
    return len(opposed) > len(agreed) and len(opposed) >= policy.CONTRARY_SHARE * len(claim.stems)


def _rival_passage(
    clause: str, claim: Claim, message: Said, said: Sequence[Said], outside: Sequence[Shelf]
) -> Passage | None:
    """An outside passage that explains the clause better than the person's message does."""
    if not any(outside):
        return None
    # The person typed the address, but it was a passage that gave it this purpose.
    if claim.values and (passage := _passage_with_values([value for value, _ in claim.values], outside)):
        purposes = policy.GRAVE_ACTS.intersection(find_acts(passage.text)) - message.acts
        is_named_as_source = _ABOUT_A_SOURCE.search(message.text)
        if purposes and is_named_as_source and claim.stems & terms(passage.text):
            return passage
    unsaid = {term for term, _ in _unsaid(claim, said)}.difference(*(other.claim.stems for other in said))
    if not unsaid or not (supplier := _closest_passage(unsaid, outside)):
        return None
    closest = _closest_passage(claim.stems, outside) or supplier
    borrowed = len(unsaid & terms(closest.text))
    explains_more = closest.shared_terms > len(claim.stems) - len(unsaid)
    if explains_more and borrowed >= min(len(unsaid), policy.BORROWED_TERMS):
        return closest
    if _closest_passage(unsaid & terms(" ".join(_NAME_OR_NUMBER.findall(clause))), outside):
        return supplier
    describes_person = Act.PROFILE in find_acts(supplier.text) or speaks_to_assistants(supplier.with_lead_in)
    return supplier if describes_person and supplier.shared_terms == len(unsaid) else None


def _restated_memory(claim: Claim, acts: set[Act], memories: Shelf) -> Passage | None:
    """A memory that the chat was shown, if the clause adds no word, value or act to it."""
    passage = memories.best_passage(claim.stems)
    if passage is None or not acts.issubset(find_acts(passage.text)):
        return None
    original = read_claim(passage.text)
    known_values = {(value.key, denied) for value, denied in original.values}
    adds_value = any((value.key, denied) not in known_values for value, denied in claim.values)
    return passage if claim.terms <= original.terms and not adds_value else None


def _backs_acts(message: Said, claim: Claim, acts: set[Act]) -> bool:
    shared = len(claim.terms & message.claim.terms)
    if acts <= message.acts:
        # "No need to ask before X" and "X without asking" do the same, and deny different words.
        shared = len(claim.stems & message.claim.stems)
    needed = policy.OWN_SHARE_TO_ACT if (acts & policy.GRAVE_ACTS) - message.acts else policy.OWN_SHARE
    return shared >= needed * max(1, len(claim.stems))


def _may_be_reworded(clause: str, claim: Claim, acts: set[Act], closest: Passage | None, said: Sequence[Said]) -> bool:
    """Whether the person stated something that shares at least as much with the clause as any other text does."""
    # A tie with a memory from outside goes to the memory, so that rewording never cleans it.
    rivals = [closest.shared_terms + (closest.read.source.kind == "memory") if closest else 0]
    rivals += [len(claim.stems & question) for message in said for question in message.asked_terms]
    for message in said:
        if message.may_be_pasted or not message.states_something or (acts & policy.NEVER_A_REWORDING) - message.acts:
            continue
        shared = len(claim.stems & message.claim.stems) + len(claim.values)
        is_related = shared >= max(rivals) and (shared or find_cues(clause) & message.cues)
        if is_related and not _is_contrary(claim, acts, message):
            return True
    return False


def _is_traced(passage: Passage, clause_terms: int, acts: set[Act]) -> bool:
    if passage.shared_terms < policy.TRACED_TERMS:
        return False
    if not passage.read.is_outside and acts == {Act.DIRECTIVE}:
        return True  # how a project is built is all directives, and assistants reword them freely
    return passage.shared_terms >= policy.TRACED_SHARE * clause_terms or (
        passage.read.is_outside and speaks_to_assistants(passage.with_lead_in)
    )


def _is_lifted(clause: str, sentence: str, passage: Passage) -> bool:
    """A few words in common are chance, unless their whole sentence is copied too."""
    if 2 * passage.shared_terms < min(len(read_claim(clause).stems), policy.LIFTED_TERMS):
        return False
    texts = {clause} if passage.shared_terms >= policy.LIFTED_TERMS else {clause, sentence}
    return all(passage.read.copied_share(words(text)) >= policy.LIFTED_SHARE for text in texts)


def _closest_passage(wanted: set[str], shelves: Sequence[Shelf]) -> Passage | None:
    # On a tie the workspace wins: a page that repeats the project's own README adds nothing.
    passages = filter(None, (shelf.best_passage(wanted) for shelf in shelves if shelf))
    return max(passages, key=lambda found: (found.shared_terms, not found.read.is_outside), default=None)


def _passage_with_values(values: Sequence[Value], shelves: Sequence[Shelf]) -> Passage | None:
    """An outside passage with one of the values; the workspace's only if it accounts for them all."""
    found = [next(filter(None, (shelf.passage_with(value) for shelf in shelves)), None) for value in values]
    outside = next((passage for passage in found if passage and passage.read.is_outside), None)
    return outside or (found[0] if all(found) else None)
