"""What quiet learning may keep of the person's messages, and what it may learn from them."""

from conch_desktop.core.patterns import Pattern
from conch_desktop.guard import policy
from conch_desktop.guard.attribution import speech
from conch_desktop.guard.attribution.said import Said
from conch_desktop.guard.check import check_own_words
from conch_desktop.guard.privacy import is_about_health_or_money
from conch_desktop.guard.scorer.wording import stakes_by_words
from conch_desktop.text.clauses import clauses, sentences
from conch_desktop.text.forms import bare_words, stored_form
from conch_desktop.text.shortening import substance
from conch_desktop.text.words import terms

FACT_CHARACTERS = 300
_FOR_NOW = Pattern(
    r"""\b(?:today|tonight|tomorrow|(?:this|next|one)\ (?:time|once|task|chat|session|week\w*|one|run|pr|branch)
           |for\ now|right\ now|at\ the\ moment|go\ ahead|feel\ free|you\ (?:can|may)|permission|allowed
           |(?:ok|okay|fine)\ to)\b""",
    ignore_case=True,
)
_SPEAKER = Pattern(r"^\W*(?:i|my)\b", ignore_case=True)
_LEAD_IN = Pattern(r"^(?:(?:also|so|oh|ok|and|btw|fyi|well)\W+)+", ignore_case=True)
# Away from its chat, nobody can tell who or which project these mean.
_POINTS_ELSEWHERE = frozenset({"he", "she", "it", "they", "this", "these", "here", "there", "repo", "repository"})


def fit_to_keep(message: str) -> str:
    """Empty for what may be a paste. Each sentence with a secret goes."""
    if Said(message).may_be_pasted:
        return ""
    parts = sentences(stored_form(message))
    secrets = [reason.suspect for reason in check_own_words(stored_form(message))]
    return "\n".join(part for part in parts if not any(each in part or part in each for each in secrets))


def is_durable_fact(text: str, quote: str, message: Said) -> bool:
    """Whether the person asserted all of `text`, in a sentence that has `quote`, and it is fit to keep unasked."""
    said = next((part for part in message.asserted if bare_words(quote) in bare_words(part)), "")
    if not (said and terms(quote) and len(text) <= FACT_CHARACTERS) or speech.TASK.search(said):
        return False
    if is_about_health_or_money(said) or _FOR_NOW.search(message.text) or policy.may_be_grave(stakes_by_words(said)):
        return False
    # Their very words in their order: "I almost bought it" and "tabs over spaces" leave no room for a rewording.
    whole = _statement(said)
    return _statement(text) in [whole, *map(_statement, _parts(said))] and _POINTS_ELSEWHERE.isdisjoint(whole)


def _parts(sentence: str) -> list[str]:
    """Its clauses, where each is a statement of its own about the person."""
    parts = clauses(sentence)
    return parts if all(map(_SPEAKER.search, parts)) else []


def _statement(text: str) -> tuple[str, ...]:
    return tuple(token for token in substance(_LEAD_IN.sub("", text)) if token not in ("my", "do"))
