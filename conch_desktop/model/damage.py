"""The report of what was found wrong with Conch's files."""

from msgspec import Struct


class Damage(Struct, frozen=True):
    """What was found wrong since the person last saw such a report. It is false when nothing was."""

    rows: int = 0  # changed or removed outside Conch
    mended: int = 0  # of those: back exactly as they were
    older: int = 0  # back from a backup in an earlier form, and waiting
    lost: int = 0
    log_entries: int = 0  # damaged or missing for good
    went_back: bool = False  # the database lacked changes that the journal had, and has them again
    rebuilt: bool = False  # the database couldn't be read, and was made again from the journal
    key_slots: bool = False  # they had been changed, and were mended
    lost_key_slots: bool = False  # they had been changed, and there was no good copy
    lost_journal: bool = False  # so nothing says whether the latest changes are there
    restored_from: float = 0.0  # the time of the backup that took the place of both database and journal
    lost_refusals: bool = False  # a lost row may have said what the person turned down, and its entry is lost too

    def __bool__(self) -> bool:
        return self != Damage()

    @property
    def is_wholly_mended(self) -> bool:
        is_doubtful = self.log_entries or self.lost_key_slots or self.may_have_lost_settings
        return not (is_doubtful or self.older or self.lost)

    @property
    def may_have_lost_settings(self) -> bool:
        """Whether an assistant that now seems allowed may have been blocked."""
        return self.lost_journal or bool(self.restored_from)
