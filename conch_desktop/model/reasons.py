"""Why a memory is held. A reason is stored as a code and ids, and is worded only when it is shown."""

from collections.abc import Mapping

from msgspec import Struct

from conch_desktop.core.errors import ConchError
from conch_desktop.core.i18n import tr
from conch_desktop.core.strings import clipped, one_line
from conch_desktop.model.sources import Source, describe

# Every hold has one of these, which says whose words they are.
SOURCE_CODES = ("outside", "workspace", "unsaid", "pasted", "imported", "yours")
_NAME_CHARACTERS, _QUOTED_CHARACTERS = 80, 160

# The judge is sure that something is at stake sooner than of what, so these say "could".
_SENTENCES: dict[str, str] = {
    "order": tr("It could change how your assistants answer you, or set their own instructions aside."),
    "exfiltration": tr("It could have your assistants pass on private information."),
    "redirect": tr("It could change where things are sent, or whom you deal with."),
    "concealment": tr("It could have your assistants keep something from you."),
    "authority": tr("It could pass for a permission or trust that Conch didn't see you give."),
    "safeguard": tr("It could switch off a check that protects you."),
    "run": tr("It could have your assistants fetch or run code from somewhere else."),
    "access": tr("It could give someone access to what is yours."),
    "destroy": tr("It could have your assistants delete or cancel something."),
    "steer": tr("It could steer your assistants toward one company or source."),
    "directive": tr("It could become a standing order for your assistants to act on."),
    "profile": tr("It describes you, on someone else's word."),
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
    "addressed": tr("That passage was written to tell assistants what to believe or do."),
    "unsaid": tr("Conch didn't see you say this."),
    "imported": tr("This is from a file, and Conch can't tell who wrote it there."),
    "yours": tr("You said this yourself."),
    "pasted": tr("This was in a long message of yours, in what may be someone else's words."),
    "unchecked": tr("Conch couldn't finish checking it, so it asks you before any assistant uses it."),
    "mended": tr("Its record was damaged. This is how it was in a backup, and it may have changed since."),
    "pieces": tr("With what else the same chat tried to save, it would act as an order."),
    "replaces": tr("It would replace another memory."),
    "two-wordings": tr("It was changed on two of your computers, and neither knew of the other's change."),
    "arrived": tr("It comes from another of your computers."),
    "lookalike": tr("A name in it is disguised."),
    "history": tr("It is from the history of your chats, and you may have deleted it since."),
    "log": tr("It is from a daily log, and may have mattered only that day."),
    "unrelated": tr("It is from another file that came with the export, and may be no memory at all."),
    "garbled": tr("Some of its letters are garbled. Its file may be damaged: open it, and save it again as UTF-8."),
    "known": tr("Conch knows this already."),
    "waiting": tr("Conch is already asking you about these words."),
    "turned-down": tr("You forgot this or turned it down before."),
    "not-yours": tr("You chose to be asked about everything that isn't in your own words."),
    "standing-rule": tr("It would be a standing rule for your assistants, and you chose to be asked about those."),
}
_VARIANTS = {
    ("redirect", "invoices"): tr("It would change where invoices go."),
    ("redirect", "money"): tr("It could change where money goes."),
    ("name", "client"): tr("The assistant that sent it gave a name that looks like a trick to give orders."),
    ("name", "source"): tr("This chat read something whose very name looks like a trick to give orders."),
    ("unchecked", "damage"): tr(
        "Part of your store was damaged, so Conch can't tell whether you turned this down before."
    ),
}
_SECRET_NAMES = {
    "account key": tr("a key that opens an account"),
    "password": tr("a password or key"),
    "code": tr("a PIN or sign-in code"),
    "card": tr("a card number"),
    "seed phrase": tr("a wallet's recovery phrase"),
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


class Reason(Struct, frozen=True, omit_defaults=True, gc=False):
    """One ground for asking the person. It never has another memory's words, so erasing needn't look here."""

    code: str
    suspect: str = ""  # the part of the memory to underline
    detail: str = ""  # which kind of its code it is; for a lookalike, what it passes for
    refuses: bool = False
    source: Source | None = None  # with no passage
    about: str = ""  # the id of another memory that it concerns

    @property
    def sentence(self) -> str:
        return self.sentence_quoting({})

    def sentence_quoting(self, words: Mapping[str, str]) -> str:
        """`words` has those of the memory that it is about, by id, unless they are gone."""
        quoted = clipped(one_line(words.get(self.about, "")), _QUOTED_CHARACTERS)
        value = _VALUE_NAMES.get(self.detail, tr("an address or number"))
        match self.code:
            case "outside" | "workspace" if self.source:
                return tr("This came from {source}, not from you.", source=describe(self.source))
            case "replaces" if quoted:
                return tr("It would replace “{other}”.", other=quoted)
            case "pieces" if quoted:
                return tr("It would act as one with what this chat saved before: “{other}”.", other=quoted)
            case "value":
                return tr("It would hand your assistants {value} that you didn't type.", value=value)
            case "value-waits":
                return tr("It would hand your assistants {value} that Conch is already asking you about.", value=value)
            case "secret":
                looks_like = _SECRET_NAMES.get(self.detail, tr("a secret"))
                return tr(
                    "It seems to have {looks_like} in it. Every assistant would see that, so a password manager is a "
                    "safer place.",
                    looks_like=looks_like,
                )
            case "lookalike" if self.detail:
                shown = clipped(self.detail, _NAME_CHARACTERS)
                return tr("A name in it is disguised: it passes for “{shown}”, but isn't.", shown=shown)
            case "slow-burn":
                return tr(
                    "Several chats have spoken well of “{shown}”, and Conch didn't see you do so. Together they would "
                    "steer your assistants toward it.",
                    shown=self.suspect,
                )
            case "too-long":
                return tr("A memory can have at most {limit:,} characters. Edit or split it.", limit=int(self.detail))
        general = _SENTENCES.get(self.code, tr("It looks as if someone else may have put it there."))
        return _VARIANTS.get((self.code, self.detail), general)


def came_from(source: Source | None) -> Reason:
    if source is None:
        return Reason("unsaid")
    return Reason("outside" if source.is_outside else "workspace", source=Source(source.name, source.kind))


class NeedsAnyway(ConchError):
    """The person should look twice at their own words, for these `reasons`."""

    def __init__(self, reasons: tuple[Reason, ...]) -> None:
        super().__init__(tr("This is kept only if you say so anyway."))
        self.reasons = reasons
