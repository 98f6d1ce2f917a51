"""What can go wrong with the store. No message here ever quotes a memory."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import StrEnum

from conch_desktop.core.i18n import tr
from conch_desktop.guard.verdict import Reason


@dataclass(frozen=True, slots=True)
class Damage:
    """What was found wrong since the person last saw such a report."""

    rows: int = 0
    log_entries: int = 0
    went_back: bool = False
    lost_refusals: bool = False  # a lost row may have said what the person turned down, and its entry is lost too
    mended: int = 0  # of `rows`: back from a backup, exactly as they were
    older: int = 0  # back in an earlier form, and waiting
    lost: int = 0
    restored_from: float = 0.0  # the time of the backup that took the place of an unreadable store

    def __bool__(self) -> bool:
        return bool(self.rows or self.log_entries or self.went_back or self.restored_from)


class ConchError(Exception):
    """Its message is one plain sentence, fit to show."""

    concerns_one_memory = False  # so the same change may still work on others


class Obstacle(StrEnum):
    LOCKED = "locked"
    UNREACHABLE = "unreachable"
    MISSING = "missing"
    WRONG = "wrong"
    PASSPHRASE = "passphrase"  # the store has one, and it hasn't been given
    NO_KEYRING = "no-keyring"  # there is nowhere to put a key, so a passphrase must be chosen
    NEWER = "newer"
    UNREADABLE = "unreadable"


class CannotOpen(ConchError):
    def __init__(self, obstacle: Obstacle, message: str) -> None:
        super().__init__(message)
        self.obstacle = obstacle


class Corrupt(CannotOpen):
    """The file itself is broken, so trying again won't help."""


class CouldNotSave(ConchError):
    def __init__(self, cause: Exception) -> None:
        super().__init__(tr("Conch could not save this: {cause}.", cause=cause))


class NoSuchMemory(ConchError):
    concerns_one_memory = True

    def __init__(self) -> None:
        super().__init__(tr("There is no such memory."))


class EmptyMemory(ConchError):
    def __init__(self) -> None:
        super().__init__(tr("A memory can't be empty."))


class AlreadyKnown(ConchError):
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
    pass


class NotAllowed(ConchError):
    """Conch proposed something that its own rules refuse."""

    concerns_one_memory = True

    def __init__(self) -> None:
        super().__init__(tr("Conch can't make that change by itself."))


class Cancelled(ConchError):
    def __init__(self) -> None:
        super().__init__(tr("Cancelled."))


class PastLimit(ConchError):
    pass


class Blocked(ConchError):
    def __init__(self) -> None:
        super().__init__(tr("The person has blocked this assistant in Conch."))


class Paused(ConchError):
    def __init__(self) -> None:
        super().__init__(tr("Not saved: the person has paused remembering in Conch."))


class StillInJournal(ConchError):
    concerns_one_memory = True

    def __init__(self) -> None:
        super().__init__(
            tr(
                "It is erased, but another program is reading Conch's store, so a sealed copy stays in a journal "
                "file for up to an hour after that program stops."
            )
        )


class NoConsent(ConchError):
    def __init__(self) -> None:
        super().__init__(tr("Only your own answer in Conch's window can do that."))


class WordsChanged(ConchError):
    concerns_one_memory = True

    def __init__(self) -> None:
        super().__init__(tr("This memory changed since it was shown, so nothing was done."))


class NeedsAnyway(ConchError):
    def __init__(self, reasons: tuple[Reason, ...]) -> None:
        super().__init__(tr("This is kept only if you say so anyway."))
        self.reasons = reasons
