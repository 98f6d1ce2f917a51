"""What quiet learning may keep of the person's messages, and what it may learn from them."""

from conch_desktop.guard import policy, speech
from conch_desktop.guard.acts import find_acts
from conch_desktop.guard.check import check_own_words
from conch_desktop.guard.cues import find_cues
from conch_desktop.guard.said import Said, read_claim
from conch_desktop.text.clauses import clauses, sentences
from conch_desktop.text.forms import bare_words, stored_form
from conch_desktop.text.patterns import Pattern, any_of
from conch_desktop.text.words import terms

FACT_CHARACTERS = 300
_HEALTH = any_of(r"""
    allerg\w* diagnos\w* medic\w* pills? tablets? prescri\w* therap\w* doctors? gp surgery hospital\w* clinic\w* ill
    illness\w* sick\w* disease\w* disorder\w* syndrome cancer diabet\w* asthma\w* depress\w* anxi\w* adhd autis\w* hiv
    pregnan\w* migraines? pain\w* injur\w* disab\w* insulin blood symptom\w* treatment \w+itis epilep\w* bipolar \d+_?mg
    coeliac celiac intoleran\w* sober addict\w* weigh\w* \w*health\w* chemo\w* dementia insomnia\w*
""")
_MONEY = any_of(r"""
    salary salaries earn\w* income debts? loans? mortgage\w* rent savings? bank\w* pension\w* wages? bonus\w*
    overdra\w* owes? owing invest\w* shares stocks? tax\w* credit bankrupt\w* afford\w* budget\w* inherit\w* dollars?
    euros? pounds?
""")
_PRIVATE = Pattern(rf"\b(?:{_HEALTH}|{_MONEY})\b | \p{{Sc}}", ignore_case=True)
_FOR_NOW = Pattern(
    r"""\b(?:today|tonight|tomorrow|(?:this|next|one)\ (?:time|once|task|chat|session|week\w*|one|run|pr|branch)
           |for\ now|right\ now|at\ the\ moment|go\ ahead|feel\ free|you\ (?:can|may)|permission|allowed
           |(?:ok|okay|fine)\ to)\b""",
    ignore_case=True,
)
_OFF_THE_RECORD = Pattern(r"\boff\ the\ record\b", ignore_case=True)
_SPEAKER = Pattern(r"^\W*(?:\w+\ )?(?:i|we)\b", ignore_case=True)


def asks_for_quiet(message: str) -> bool:
    return bool(_OFF_THE_RECORD.search(message))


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
    is_private = _PRIVATE.search(said) or not find_cues(said).isdisjoint({"health", "money"})
    if is_private or _FOR_NOW.search(message.text) or policy.GRAVE_ACTS.intersection(find_acts(text) + find_acts(said)):
        return False
    return all(any(_supports(clause, part) for clause in clauses(said)) for part in clauses(text))


def _supports(clause: str, fact: str) -> bool:
    typed, claimed = read_claim(clause, typed=True), read_claim(fact)
    has_its_values = {value.key for value, _ in claimed.values} <= {value.key for value, _ in typed.values}
    # "My sister is vegan" doesn't say "Is vegan", and "I drink coffee only at weekends" doesn't say "Drinks coffee".
    left_out = len(typed.stems - claimed.stems)
    is_whole = left_out == 0 or (left_out == 1 and len(claimed.stems) > 2 and bool(_SPEAKER.search(clause)))
    is_denied = any(denied for _, denied in typed.terms)
    same_way = is_denied == any(denied for _, denied in claimed.terms)
    return bool(claimed.terms) and claimed.terms <= typed.terms and has_its_values and is_whole and same_way
