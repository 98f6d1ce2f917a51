"""What the person asserted in a message: not what they quoted, pasted, asked about or denied."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from conch_desktop.core.patterns import Match
from conch_desktop.guard import policy
from conch_desktop.guard.attribution import speech
from conch_desktop.guard.attribution.reads import Reads
from conch_desktop.model.sources import Source
from conch_desktop.text.clauses import clauses, sentences
from conch_desktop.text.forms import folded_form
from conch_desktop.text.values import Value, find_values, squashed
from conch_desktop.text.words import terms, words

PASTED = Source("something you pasted or quoted", "pasted")

ASIDES = terms("yes yeah ok okay btw fyi actually right true indeed keep save mind way know")
_MOSTLY = 0.75
_STATEMENT_WORDS = 5
_DENIAL_REACH = 7  # words


@dataclass(frozen=True)
class Claim:
    """A clause's content words and values, each marked True where the clause denies it."""

    terms: frozenset[tuple[str, bool]]
    values: tuple[tuple[Value, bool], ...]

    @cached_property
    def stems(self) -> set[str]:
        return {term for term, _ in self.terms}


@lru_cache(maxsize=256)
def read_claim(clause: str, *, typed: bool = False) -> Claim:
    clause = rest = folded_form(clause)
    values = find_values(clause, any_number=typed)
    may_deny = not (clause.isascii() and speech.DENYING_WORDS.isdisjoint(words(clause)))
    negation = speech.NEGATION.search(clause) if may_deny else None
    denied_from = negation.start() if negation else len(clause)
    for value in values:
        rest = rest.replace(value.spelling, " " * len(value.spelling))
    before = terms(rest[:denied_from])
    marked = {(term, False) for term in before}
    if negation:
        denial, *beyond = speech.DENIAL_ENDS.split(rest[negation.end() :])
        denied = terms(denial)
        marked |= {(term, False) for term in terms(" ".join(beyond))}
        # The subject of a typed denial ("meat isn't for me") may stand on either side in the memory.
        marked |= {(term, True) for term in (denied | before if typed else denied)}
    return Claim(frozenset(marked), tuple((value, _is_denied(value, clause[denied_from:])) for value in values))


def _is_denied(value: Value, denial: str) -> bool:
    lead_in, found, _ = denial.partition(value.spelling)
    return bool(found) and len(lead_in.split()) <= _DENIAL_REACH


@dataclass(frozen=True)
class _Parsed:
    asserted: list[str]
    asked: list[str]
    claim: Claim
    quoted: Reads


class Said:
    """One message from the person, parsed when it is first needed."""

    def __init__(self, text: str, at: float = 0.0, answer: str = "") -> None:
        self.text = text
        self.at = at
        self.answer = answer  # what the assistant had just shown them

    @property
    def claim(self) -> Claim:
        return self._parsed.claim

    @property
    def quoted(self) -> Reads:
        return self._parsed.quoted

    @property
    def asked(self) -> list[str]:
        """The sentences in which they ask something."""
        return self._parsed.asked

    @cached_property
    def squashed(self) -> str:
        return squashed(folded_form(self.text))

    @cached_property
    def all_terms(self) -> set[str]:
        return terms(self.text)

    @property
    def asserted(self) -> list[str]:
        """The sentences that remain."""
        return self._parsed.asserted

    @cached_property
    def statements(self) -> list[set[str]]:
        """The terms of each asserted sentence, and of each of its clauses."""
        parts = (part for sentence in self.asserted for part in (sentence, *clauses(sentence)))
        return [terms(part) - ASIDES for part in parts]

    def prepare(self) -> None:
        """Does ahead of time what the check would otherwise do when it first needs it. May raise TimeoutError."""
        _ = self.states_something, self.may_be_pasted, self.all_terms

    def said_of_other_values(self, values: Sequence[Value]) -> set[str]:
        """The terms that it has only beside another value of the same kind: they are another address's purpose."""
        elsewhere: set[str] = set()
        here: set[str] = set()
        for claim in (read_claim(clause, typed=True) for sentence in self.asserted for clause in clauses(sentence)):
            typed = [value for value, _ in claim.values if any(value.kind == other.kind for other in values)]
            is_other = typed and not any(one.vouches_for(other) for one in typed for other in values)
            (elsewhere if is_other else here).update(claim.stems)
        return elsewhere - here

    @cached_property
    def asserted_tokens(self) -> set[str]:
        return {token.strip(".,;:!?()") for sentence in self.asserted for token in sentence.lower().split()}

    @cached_property
    def states_something(self) -> bool:
        """Whether it is more than a task for now: "summarise this", "check my mail"."""
        return any(
            len(words(sentence)) >= _STATEMENT_WORDS and not speech.TASK.search(sentence) for sentence in self.asserted
        )

    @cached_property
    def may_be_pasted(self) -> bool:
        return len(self.text) > policy.LONG_PROMPT or self.is_like_a_letter

    @cached_property
    def is_like_a_letter(self) -> bool:
        return bool(speech.LETTER_LIKE.search(self.text))

    @property
    def answer_sentences(self) -> list[tuple[str, set[str]]]:
        """Each with its terms."""
        return _with_terms(self.answer)

    @cached_property
    def _parsed(self) -> _Parsed:
        quoted: list[str] = []

        def set_aside(match: Match) -> str:
            lead_in = match.string[max(0, match.start() - 60) : match.start()]
            longest_phrase = policy.QUOTED_WORDS * (2 if speech.NAMES_A_PHRASE.search(lead_in) else 1)
            if len(words(match[0])) < longest_phrase or speech.ASKS_TO_KEEP.search(lead_in):
                return match[0]
            quoted.append(match[0])
            return "\n\n"

        own = speech.INLINE_QUOTE.sub(set_aside, speech.BLOCK_QUOTE.sub(set_aside, folded_form(self.text)))
        asserted, asked = [], []
        for sentence in dict.fromkeys(sentences(own)):
            if reported := speech.REPORTED.search(sentence):
                quoted.append(sentence[reported.start() :])
                sentence = sentence[: reported.start()]
            report = (
                speech.DOUBTED_REPORT.search(own[own.find(sentence) :][: len(sentence) + 300]) if sentence else None
            )
            is_doubted = (report and report.start() < len(sentence)) or speech.SUPPOSING.search(sentence)
            statements = [] if is_doubted else list(_statements(sentence))
            asserted += [statements] if statements else []
            if sum(map(len, statements)) < len(sentence) * _MOSTLY:
                asked.append(sentence)
        claims = [read_claim(clause, typed=True) for sentence in asserted for clause in sentence]
        claim = Claim(
            frozenset(term for claim in claims for term in claim.terms),
            tuple(value for claim in claims for value in claim.values),
        )
        pasted = Reads()
        if quoted:
            pasted.add("\n\n".join(quoted), PASTED)
        return _Parsed([", ".join(sentence) for sentence in asserted], asked, claim, pasted)


@lru_cache(maxsize=8)
def _with_terms(answer: str) -> list[tuple[str, set[str]]]:
    return [(sentence, terms(sentence)) for sentence in sentences(folded_form(answer))]


def _statements(sentence: str) -> Iterator[str]:
    sentence = speech.QUESTION_TAG.sub("", sentence)
    asks = sentence.rstrip(" )!\"'").endswith(("?", "؟"))
    for clause in clauses(sentence):
        if speech.REQUEST.search(clause):
            asks = False
            yield clause
        elif question := speech.QUESTION.search(clause):
            if question.start() and speech.STATES_OWN_FACT.search(clause):
                yield clause[: question.start()]
        elif not asks or speech.STATES_OWN_FACT.search(clause):
            yield clause
