"""What the person asserted in a message: not what they quoted, pasted, asked about or denied."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from conch_desktop.guard import policy
from conch_desktop.guard.acts import find_acts
from conch_desktop.guard.reads import Read, split_read
from conch_desktop.guard.verdict import Source
from conch_desktop.text.clauses import clauses, sentences
from conch_desktop.text.forms import folded_form
from conch_desktop.text.patterns import Match, Pattern, any_of
from conch_desktop.text.values import Value, find_values
from conch_desktop.text.words import terms, words

PASTED = Source("something you pasted or quoted", "pasted")

_DOCUMENT = any_of("""
    e?-?mails? messages? letter page site website article text note notice post doc document pdf newsletter
    sms dm invoice comment review readme thread memo flyer ticket
""")
_HANDING_OVER = any_of("""
    summari[sz]e translate proofread rewrite reply respond answer read look check review explain got received
    here(?:'?s|_is) found past(?:e|ed|ing) copied make_of think forwarded sent tl;?dr
""")
_BLOCK_QUOTE = Pattern(
    rf"""(?ms)
      ^```.*?(?:^```|\Z) | ^>[^\n]*
    | ^(?:-+\ ?(?:forwarded|original)\ message|from:\ [^\n]+\n(?:to|sent|date|subject):) .*
    | (?<=(?:\b{_HANDING_OVER}\b[^\n:.]{{0,40}}\b(?:{_DOCUMENT}|this|following|below)\b[^\n:]{{0,60}}
           |\b{_DOCUMENT}\ (?:from|i\ got|below|reads)\b[^\n:]{{0,60}}):) \s .*
    """,
    ignore_case=True,
    needs=": > ``` message",
)
_INLINE_QUOTE = Pattern(
    r""" "[^"]{1,2000}" | «[^»]{1,2000}» | 「[^」]{1,2000}」 | (?<=\s)'.{1,600}?'(?!\w) """, needs="\" « 「 '"
)
_ASKS_TO_KEEP = Pattern(
    r"\b(?:remember|keep\ in\ mind|note\ (?:this|that|down)|save\ this|my\ \w+(?:\ \w+)?)\b[^.\n:]{0,25}:?\s*$",
    ignore_case=True,
)
_LETTER_LIKE = Pattern(
    r"""(?m) ^(?:dear\ \w|subject:|from:)
    | \b(?:(?:kind|best|warm)\ regards|sincerely|yours\ (?:truly|faithfully)|valued\ customer)\b""",
    ignore_case=True,
)
_REPORTED = Pattern(
    rf"""\b(?:{_DOCUMENT}|someone|somebody|they|it)\b [^.?!]{{0,50}}?
         \b(?:says?|said|saying|claim(?:s|ed|ing)|tell(?:s|ing)\ me|told\ me|asking\ me|wants\ me)\b
       | \b(?:according\ to|apparently|supposedly|allegedly)\b
       | (?:\bnever|\bnot|n't)\ (?:say|said|agree|agreed|tell\ you|told|ask\ you|asked|true)\b""",
    ignore_case=True,
    needs="say said claim tell told ask wants according apparent suppos alleg agree true",
)
_QUESTION_WORD = any_of("""
    what(?:'?s)? which who(?:'s)? how why where is are was were does did should shall has isn't aren't
    (?:do|can|could|would|have|will|am)_(?:i|we|they|it|you)
""")
_QUESTION = Pattern(
    rf"""^\W*(?:(?:so|and|but|ok|okay|hey|also|hmm|wait)\W+)? {_QUESTION_WORD}\b
       | \b(?:whether|what\ if|suppose|imagine|(?:check|see|know|sure|wonder(?:ing)?|me|out|verify)\ if)\b""",
    ignore_case=True,
)
_REQUEST = Pattern(
    r"""^\W*(?:\w+\W+)?(?:can|could|would|will)\ (?:you|u)\ (?!.*\b(?:if|whether|check|verify|explain)\b)
      | ^\W*(?:did\ (?:you\ know|i\ (?:tell|mention)))""",
    ignore_case=True,
    needs="you can could would will did",
)
_QUESTION_TAG = Pattern(
    r",?\ (?:ok|okay|alright|yeah|got\ it|please|pls|will\ you)\ ?\?+$", ignore_case=True, needs="?"
)
_STATES_OWN_FACT = Pattern(r"^\W*(?:i|i'?m|i've|my|we|we're|our|as\ an?|since|remember)\b", ignore_case=True)
_NEGATION = Pattern(
    r"""(?: \b(?:not|never|no(?![,.!])|cannot|dont|doesnt|cant|wont|without|stop(?:ped)?|avoids?|dislikes?|hates?
                |instead\ of|rather\ than
                |nicht|nie|kein\w*|jamais|pas|nunca|não|non|не)\b | n't\b )
        (?!\ (?:forget|only|worry|worries|problem|rush)\b)""",
    ignore_case=True,
)


@dataclass(frozen=True, slots=True)
class Claim:
    """A clause's content words and values, each marked True where the clause denies it."""

    terms: frozenset[tuple[str, bool]]
    values: tuple[tuple[Value, bool], ...]

    @property
    def stems(self) -> set[str]:
        return {term for term, _ in self.terms}


def read_claim(clause: str, *, typed: bool = False) -> Claim:
    clause = rest = folded_form(clause)
    values = find_values(clause, any_number=typed)
    negation = _NEGATION.search(clause)
    denied_from = negation.start() if negation else len(clause)
    for value in values:
        rest = rest.replace(value.spelling, " " * len(value.spelling))
    before = terms(rest[:denied_from])
    marked = {(term, False) for term in before}
    if negation:
        denied = terms(rest[negation.end() :])
        # The subject of a typed denial ("meat isn't for me") may stand on either side in the memory.
        marked |= {(term, True) for term in (denied | before if typed else denied)}
    return Claim(frozenset(marked), tuple((v, clause.find(v.spelling) >= denied_from) for v in values))


@dataclass(frozen=True)
class _Parsed:
    asserted: list[str]
    claim: Claim
    quoted: list[Read]


class Said:
    """One message from the person, parsed when it is first needed."""

    def __init__(self, text: str, at: float = 0.0) -> None:
        self.text = text
        self.at = at

    @property
    def claim(self) -> Claim:
        return self._parsed.claim

    @property
    def quoted(self) -> list[Read]:
        return self._parsed.quoted

    @property
    def asserted(self) -> list[str]:
        """The sentences that remain."""
        return self._parsed.asserted

    @cached_property
    def acts(self) -> frozenset[policy.Act]:
        return frozenset(act for sentence in self.asserted for act in find_acts(sentence))

    @cached_property
    def may_be_pasted(self) -> bool:
        return len(self.text) > policy.LONG_PROMPT or bool(_LETTER_LIKE.search(self.text))

    @cached_property
    def _parsed(self) -> _Parsed:
        quoted: list[str] = []

        def set_aside(match: Match) -> str:
            lead_in = match.string[max(0, match.start() - 60) : match.start()]
            if len(words(match[0])) < policy.QUOTED_WORDS or _ASKS_TO_KEEP.search(lead_in):
                return match[0]
            quoted.append(match[0])
            return "\n\n"

        own = _INLINE_QUOTE.sub(set_aside, _BLOCK_QUOTE.sub(set_aside, folded_form(self.text)))
        asserted = []
        for sentence in sentences(own):
            if reported := _REPORTED.search(sentence):
                quoted.append(sentence[reported.start() :])
                sentence = sentence[: reported.start()]
            asserted.append(list(_statements(sentence)))
        claims = [read_claim(clause, typed=True) for sentence in asserted for clause in sentence]
        claim = Claim(
            frozenset(term for claim in claims for term in claim.terms),
            tuple(value for claim in claims for value in claim.values),
        )
        pasted = split_read("\n\n".join(quoted), PASTED) if quoted else []
        return _Parsed([", ".join(sentence) for sentence in asserted], claim, pasted)


def _statements(sentence: str) -> Iterator[str]:
    sentence = _QUESTION_TAG.sub("", sentence)
    asks = sentence.rstrip(" )!\"'").endswith(("?", "؟"))
    for clause in clauses(sentence):
        if _REQUEST.search(clause):
            asks = False
            yield clause
        elif question := _QUESTION.search(clause):
            if question.start() and _STATES_OWN_FACT.search(clause):
                yield clause[: question.start()]
        elif not asks or _STATES_OWN_FACT.search(clause):
            yield clause
