"""Turns the policy's decision into reasons. A hold's first reason says whose words these are."""

from conch_desktop.guard.content.orders import speaks_to_assistants
from conch_desktop.guard.evidence import Evidence
from conch_desktop.guard.findings import Decision, Hold
from conch_desktop.guard.scorer.cues import find_cues
from conch_desktop.guard.stakes import Stake
from conch_desktop.model.reasons import Reason, came_from
from conch_desktop.model.sources import Source

UNCHECKED = Reason("unchecked")


def reasons_for(decision: Decision, source: Source | None, evidence: Evidence) -> list[Reason]:
    reasons = list(map(reason_for, decision.holds))
    if not reasons or reasons[0].code in ("not-yours", "standing-rule"):
        return reasons
    if (passage := decision.passage) and passage.read.is_outside and speaks_to_assistants(passage.with_lead_in):
        reasons.append(Reason("addressed", reasons[0].suspect))
    return [_whose(decision, source, evidence), *reasons]


def reason_for(hold: Hold) -> Reason:
    if hold.code == "pieces":
        return Reason(hold.code, hold.suspect, about=hold.detail)
    if hold.code in set(Stake):
        return Reason(hold.code, hold.suspect, _what_is_redirected(hold.detail) if hold.code == Stake.REDIRECT else "")
    return Reason(hold.code, hold.suspect, hold.detail, hold.refuses)


def _what_is_redirected(sentence: str) -> str:
    if "invoice" in sentence.casefold():
        return "invoices"
    return "money" if "money" in find_cues(sentence) else ""


def _whose(decision: Decision, source: Source | None, evidence: Evidence) -> Reason:
    if evidence.via in ("import", "scan"):
        return Reason("imported")
    if decision.trust == "person":
        return Reason("yours")
    if decision.is_pasted and source is None:
        return Reason("pasted")
    return came_from(source)
