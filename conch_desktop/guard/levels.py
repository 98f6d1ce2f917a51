"""What each level makes of the findings."""

from dataclasses import replace

from conch_desktop.guard import policy
from conch_desktop.guard.acts import find_acts
from conch_desktop.guard.cues import opens_with_a_verb
from conch_desktop.guard.policy import Act, Level
from conch_desktop.guard.preferences import find_preferences
from conch_desktop.guard.verdict import Reason, Trust, Verdict
from conch_desktop.resources.wording import tr
from conch_desktop.text.clauses import clauses, sentences
from conch_desktop.text.patterns import Pattern

_WISH = Pattern(r"\b(?:(?:you|assistants?)\ to|should|must)\b", ignore_case=True)
_NOT_YOURS = Reason("not-yours", tr("You chose to be asked about everything that isn't in your own words."))
_STANDING_RULE = Reason(
    "standing-rule", tr("It would be a standing rule for your assistants, and you chose to be asked about those.")
)


def at_level(text: str, verdict: Verdict, level: Level) -> Verdict:
    """`verdict` is the one at Standard."""
    if level is Level.OWN_WORDS and not verdict.reasons:
        if verdict.trust != "person":
            return replace(verdict, reasons=(_NOT_YOURS,))
        return replace(verdict, reasons=(_STANDING_RULE,)) if _has_free_rule(text) else verdict
    if not level.is_turned_down:
        return verdict
    if any(reason.code in policy.HELD_AT_EVERY_LEVEL for reason in verdict.reasons):
        return replace(verdict, pieces=())
    if level is Level.MINIMAL or not verdict.reasons:
        return replace(verdict, reasons=(), pieces=())
    trust: Trust = "person" if verdict.trust == "person" else "outside"
    return replace(verdict, reasons=(), pieces=(), noted=verdict.reasons, trust=trust)


def _has_free_rule(text: str) -> bool:
    """A rule that no typed preference expresses."""
    for clause in (clause for sentence in sentences(text) for clause in clauses(sentence)):
        acts = set(find_acts(clause)) - {Act.PROFILE}
        is_rule = acts or opens_with_a_verb(clause) or _WISH.search(clause)
        if is_rule and not (acts <= {Act.RULE} and find_preferences(clause)):
            return True
    return False
