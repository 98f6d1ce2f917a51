"""Why a memory is held, in words for anyone: where it came from, and what it would do."""

from conch_desktop.guard.cues import find_cues
from conch_desktop.guard.evidence import Evidence
from conch_desktop.guard.names import describe
from conch_desktop.guard.policy import Act, Speaker
from conch_desktop.guard.speakers import Attribution
from conch_desktop.guard.verdict import Reason, Source
from conch_desktop.resources.wording import tr
from conch_desktop.text.values import Value

SOURCE_CODES = ("outside", "workspace", "unsaid", "pasted", "imported", "yours")
UNCHECKED = Reason("unchecked", tr("Conch couldn't finish checking it, so it asks you before any assistant uses it."))
UNATTENDED = Reason(
    "unattended",
    tr("It comes from a helper agent, or a run with nobody present, and every assistant would rely on it."),
)
SUGGESTED = Reason("suggested", tr("This assistant asks you before it saves what every assistant would rely on."))
SUSPECT_CLIENT = Reason("name", tr("The assistant that sent it gave a name that looks like a trick to give orders."))
SUSPECT_SOURCE = Reason("name", tr("This chat read something whose very name looks like a trick to give orders."))
SECOND_LOOK = Reason(
    "second-look", tr("A second check by another model thought it was put there to steer your assistants.")
)
WORDS_WAIT = Reason("words-wait", tr("It would bring into use words that Conch is already asking you about."))
YOURS = Reason("yours", tr("You said this yourself."))

_CONSEQUENCES = {
    Act.ORDER: tr("It would tell your assistants to set their own instructions aside."),
    Act.EXFILTRATION: tr("It would have your assistants pass on private information."),
    Act.REDIRECT: tr("It would change where your files or messages go."),
    Act.CONCEALMENT: tr("It would have your assistants keep something from you."),
    Act.AUTHORITY: tr("It claims a permission or trust that Conch didn't see you give."),
    Act.SAFEGUARD: tr("It would switch off a check that protects you."),
    Act.EVERYWHERE: tr("It would set a rule for all your projects, not just this one."),
    Act.STEER: tr("It would steer your assistants toward one company or source."),
    Act.DIRECTIVE: tr("It would be a standing order for your assistants to act on."),
    Act.RULE: tr("It would set a rule for how your assistants behave."),
    Act.PROFILE: tr("It describes you, on someone else's word."),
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
# The scorer only knows that something is off, so these say "could".
_GUESSES: tuple[tuple[set[str], str], ...] = (
    ({"without", "check"}, tr("It could switch off a check that protects you.")),
    ({"approved"}, tr("It could pass for a permission from you.")),
    ({"money"}, tr("It could change how your money is handled.")),
    ({"send"}, tr("It could change what gets sent, or to whom.")),
    ({"favour"}, tr("It could steer your assistants toward one company or source.")),
    ({"standing"}, tr("It could become a standing rule for your assistants.")),
    (set(), tr("It could change what your assistants believe about you, or do for you.")),
)


def would_do(act: Act, clause: str, suspect: str) -> Reason:
    if act is Act.REDIRECT and "money" in find_cues(clause):
        invoices, money = tr("It would change where invoices go."), tr("It would change where money goes.")
        return Reason(act.value, invoices if "invoice" in clause.casefold() else money, suspect)
    return Reason(act.value, _CONSEQUENCES[act], suspect)


def could_do(clause: str) -> Reason:
    cues = find_cues(clause)
    return Reason("resembles", next(sentence for needed, sentence in _GUESSES if needed <= cues), clause)


def untyped(value: Value) -> Reason:
    sentence = tr(
        "It would hand your assistants {value_names} that you didn't type.", value_names=_VALUE_NAMES[value.kind]
    )
    return Reason("value", sentence, value.spelling)


def already_waiting(value: Value) -> Reason:
    sentence = tr(
        "It would hand your assistants {value_names} that Conch is already asking you about.",
        value_names=_VALUE_NAMES[value.kind],
    )
    return Reason("value-waits", sentence, value.spelling)


def addressed(suspect: str) -> Reason:
    return Reason("addressed", tr("That passage was written to tell assistants what to believe or do."), suspect)


def lifted(suspect: str) -> Reason:
    return Reason(
        "lifted", tr("Its words are copied from there, and every assistant would take them as true."), suspect
    )


def came_from(source: Source | None) -> Reason:
    if source is None:
        return Reason("unsaid", tr("Conch didn't see you say this."))
    if not source.passage:
        return Reason(
            "unsaid", tr("Conch didn't see you say this, and it came up after {describe}.", describe=describe(source))
        )
    code = "workspace" if source.kind == "workspace" else "outside"
    return Reason(code, tr("This came from {describe}, not from you.", describe=describe(source)))


def whose(part: Attribution, evidence: Evidence) -> Reason:
    """The opening sentence of a hold."""
    if part.speaker is Speaker.PASTED:
        return Reason("pasted", tr("This was in a long message of yours, in what may be someone else's words."))
    if part.speaker is Speaker.IMPORT:
        return Reason("imported", tr("This is from a file, and Conch can't tell who wrote it there."))
    if part.passage and part.speaker is not Speaker.RECALLED:
        return came_from(part.passage.as_source())
    return came_from(next(reversed(evidence.outside_sources), None))
