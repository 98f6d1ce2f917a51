"""What can go wrong. No message here ever quotes a memory."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum

from conch_desktop.core.i18n import tr


class ConchError(Exception):
    """Its message is one plain sentence, fit to show."""

    concerns_one_memory = False  # so the same change may still work on others


class Obstacle(StrEnum):
    """Why a store won't open. The window offers another way forward for each."""

    LOCKED = "locked"
    UNREACHABLE = "unreachable"
    MISSING = "missing"
    WRONG = "wrong"
    PASSPHRASE = "passphrase"  # the store has one, and it hasn't been given
    NO_KEYRING = "no-keyring"  # there is nowhere to put a key, so a passphrase must be chosen
    NEWER = "newer"
    UNREADABLE = "unreadable"


class CannotOpen(ConchError):
    """The store won't open, or isn't open yet."""

    def __init__(self, obstacle: Obstacle, message: str) -> None:
        super().__init__(message)
        self.obstacle = obstacle


class Corrupt(CannotOpen):
    """The file itself is broken, so trying again won't help."""


class CouldNotSave(ConchError):
    """A change didn't reach the disk, and so wasn't made."""

    def __init__(self, cause: Exception) -> None:
        super().__init__(tr("Conch could not save this: {cause}.", cause=cause))


class NoSuchMemory(ConchError):
    """No memory has that id, in a state that the action applies to."""

    concerns_one_memory = True

    def __init__(self) -> None:
        super().__init__(tr("There is no such memory."))


class EmptyMemory(ConchError):
    """The text has no words."""

    def __init__(self) -> None:
        super().__init__(tr("A memory can't be empty."))


class AlreadyKnown(ConchError):
    """Another usable memory has the same words."""

    concerns_one_memory = True

    def __init__(self) -> None:
        super().__init__(tr("Conch already has a memory with these words."))


class FileProblem(ConchError):
    """Names the file and the cause."""

    concerns_one_memory = True


@contextmanager
def naming(path: object) -> Iterator[None]:
    """Turns a failure to read or write `path` into a FileProblem."""
    try:
        yield
    except OSError as error:
        raise FileProblem(tr("Conch can't use {path}: {cause}.", path=path, cause=error.strerror or error)) from error


class BadBackup(FileProblem):
    """The file isn't a backup that Conch can open."""


class NotAllowed(ConchError):
    """Conch proposed something that its own rules refuse."""

    concerns_one_memory = True

    def __init__(self) -> None:
        super().__init__(tr("Conch can't make that change by itself."))


class Cancelled(ConchError):
    """The person stopped the work, or Conch is quitting."""

    def __init__(self) -> None:
        super().__init__(tr("Cancelled."))


class PastLimit(ConchError):
    """Input is past one of the stated limits."""


class BadParameter(ConchError):
    """A call's parameter is missing, or isn't of its type."""


class Blocked(ConchError):
    """The person doesn't allow this assistant to use the memory."""

    def __init__(self) -> None:
        super().__init__(tr("The person has blocked this assistant in Conch."))


class Paused(ConchError):
    """The person has paused the memory."""

    def __init__(self) -> None:
        super().__init__(tr("Not saved: the person has paused remembering in Conch."))


class OffTheRecord(ConchError):
    """The person asked for nothing to be saved from this chat."""

    def __init__(self) -> None:
        super().__init__(tr("Not saved: this chat is off the record. A new chat can save again."))


class SwitchedOff(ConchError):
    """The person has switched the memory off for this project."""

    def __init__(self) -> None:
        super().__init__(tr("The person has switched Conch off for this project."))


class AwaitsDamageReport(ConchError):
    """Settings may have been lost with the damage, so no assistant is served on the strength of what is left."""

    def __init__(self) -> None:
        super().__init__(tr("Conch found damage to its files, and waits until the person has seen its report."))


class StillInUse(ConchError):
    """Erased words stay in SQLite's write-ahead log while another program is reading it."""

    concerns_one_memory = True

    def __init__(self) -> None:
        super().__init__(
            tr(
                "It is erased, but another program is reading Conch's store, so a sealed copy stays on disk "
                "for up to an hour after that program stops."
            )
        )


class NoConsent(ConchError):
    """It takes the person's answer, and there is none for this action."""

    def __init__(self) -> None:
        super().__init__(tr("Only you can do that, in Conch's window or with your passphrase at a terminal."))


class WordsChanged(ConchError):
    """The memory is no longer as it was seen."""

    concerns_one_memory = True

    def __init__(self) -> None:
        super().__init__(tr("This memory changed since it was shown, so nothing was done."))
