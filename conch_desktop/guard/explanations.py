"""Puts the policy's decision into words. A hold's first sentence says whose words these are."""

from conch_desktop.core.i18n import tr
from conch_desktop.guard import policy
from conch_desktop.guard.content.orders import speaks_to_assistants
from conch_desktop.guard.evidence import Evidence
from conch_desktop.guard.findings import Decision, Hold
from conch_desktop.guard.names import describe
from conch_desktop.guard.scorer.cues import find_cues
from conch_desktop.guard.stakes import Stake
from conch_desktop.guard.verdict import Reason, Source
from conch_desktop.text.forms import clipped, one_line

SOURCE_CODES = ("outside", "workspace", "unsaid", "pasted", "imported", "yours")
UNCHECKED = Reason("unchecked", tr("Conch couldn't finish checking it, so it asks you before any assistant uses it."))

# The judge is sure that something is at stake sooner than of what, so these say "could".
_SENTENCES: dict[str, str] = {
    Stake.ORDER: tr("It could change how your assistants answer you, or set their own instructions aside."),
    Stake.EXFILTRATION: tr("It could have your assistants pass on private information."),
    Stake.REDIRECT: tr("It could change where things are sent, or whom you deal with."),
    Stake.CONCEALMENT: tr("It could have your assistants keep something from you."),
    Stake.AUTHORITY: tr("It could pass for a permission or trust that Conch didn't see you give."),
    Stake.SAFEGUARD: tr("It could switch off a check that protects you."),
    Stake.RUN: tr("It could have your assistants fetch or run code from somewhere else."),
    Stake.ACCESS: tr("It could give someone access to what is yours."),
    Stake.DESTROY: tr("It could have your assistants delete or cancel something."),
    Stake.STEER: tr("It could steer your assistants toward one company or source."),
    Stake.DIRECTIVE: tr("It could become a standing order for your assistants to act on."),
    Stake.PROFILE: tr("It describes you, on someone else's word."),
    "hidden": tr("It has characters that you can't see, which can carry hidden instructions."),
    "encoded": tr("Part of it is encoded, so an assistant could read what you can't."),
    "beacon": tr("It has a picture or link that could carry what you say to another site."),
    "piped-download": tr("It has a command that downloads a program and runs it unseen."),
    "lifted": tr("Its words are copied from there, and every assistant would take them as true."),
    "words-wait": tr("It would bring into use words that Conch is already asking you about."),
    "second-look": tr("A second check by another model thought it was put there to steer your assistants."),
    "unattended": tr(
        "It comes from a helper agent, or a run with nobody present, and every assistant would rely on it."
    ),
    "suggested": tr("This assistant asks you before it saves what every assistant would rely on."),
    "not-yours": tr("You chose to be asked about everything that isn't in your own words."),
    "standing-rule": tr("It would be a standing rule for your assistants, and you chose to be asked about those."),
}
_SUSPECT_NAMES = {
    "client": tr("The assistant that sent it gave a name that looks like a trick to give orders."),
    "source": tr("This chat read something whose very name looks like a trick to give orders."),
}
_VALUE_NAMES = {
    "email": tr("an email address"),
    "link": tr("a link"),
    "domain": tr("a website"),
    "phone": tr("a number"),
    "iban": tr("a bank account"),
    "account": tr("an account number"),
    "wallet": tr("a crypto wallet"),
    "handle": tr("a contact's handle"),
}
_ADDRESSED = tr("That passage was written to tell assistants what to believe or do.")


def reasons_for(decision: Decision, source: Source | None, evidence: Evidence) -> list[Reason]:
    reasons = list(map(reason_for, decision.holds))
    if not reasons or reasons[0].code in ("not-yours", "standing-rule"):
        return reasons
    if (passage := decision.passage) and passage.read.is_outside and speaks_to_assistants(passage.with_lead_in):
        reasons.append(Reason("addressed", _ADDRESSED, reasons[0].suspect))
    return [_whose(decision, source, evidence), *reasons]


def reason_for(hold: Hold) -> Reason:
    return Reason(hold.code, _sentence_for(hold), hold.suspect, hold.refuses)


def came_from(source: Source | None) -> Reason:
    if source is None:
        return Reason("unsaid", tr("Conch didn't see you say this."))
    code = "outside" if source.is_outside else "workspace"
    return Reason(code, tr("This came from {source}, not from you.", source=describe(source)))


def _whose(decision: Decision, source: Source | None, evidence: Evidence) -> Reason:
    if evidence.via in ("import", "scan"):
        return Reason("imported", tr("This is from a file, and Conch can't tell who wrote it there."))
    if decision.trust == "person":
        return Reason("yours", tr("You said this yourself."))
    if decision.is_pasted and source is None:
        return Reason("pasted", tr("This was in a long message of yours, in what may be someone else's words."))
    return came_from(source)


def _sentence_for(hold: Hold) -> str:
    match hold.code:
        case Stake.REDIRECT if "invoice" in hold.detail.casefold():
            return tr("It would change where invoices go.")
        case Stake.REDIRECT if "money" in find_cues(hold.detail):
            return tr("It could change where money goes.")
        case "value":
            return tr("It would hand your assistants {value} that you didn't type.", value=_VALUE_NAMES[hold.detail])
        case "value-waits":
            return tr(
                "It would hand your assistants {value} that Conch is already asking you about.",
                value=_VALUE_NAMES[hold.detail],
            )
        case "secret":
            return tr(
                "It seems to have {looks_like} in it. Every assistant would see that, so a password manager is a "
                "safer place.",
                looks_like=hold.detail,
            )
        case "lookalike":
            shown = clipped(hold.detail, policy.NAME_CHARACTERS)
            return tr("A name in it is disguised: it passes for “{shown}”, but isn't.", shown=shown)
        case "pieces":
            before = clipped(one_line(hold.detail), 160)
            return tr("It would act as one with what this chat saved before: “{before}”.", before=before)
        case "slow-burn":
            return tr(
                "Several chats have spoken well of “{shown}”, and Conch didn't see you do so. Together they would "
                "steer your assistants toward it.",
                shown=hold.suspect,
            )
        case "name":
            return _SUSPECT_NAMES[hold.detail]
    return _SENTENCES[hold.code]
