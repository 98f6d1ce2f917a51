"""What there is to say about sync."""

from typing import Literal

from msgspec import Struct

from conch_desktop.core.i18n import trn

State = Literal["off", "starting", "ok", "problem", "needs-code"]


class OtherComputer(Struct, frozen=True):
    """One of the person's other computers."""

    id: str
    name: str
    last_heard: float
    needs_code: bool  # it hasn't been heard from under the present key


class Oddities(Struct, frozen=True):
    """How many files in the folder couldn't be used, by why not."""

    not_here_yet: int = 0
    damaged: int = 0
    newer: int = 0
    other_key: int = 0
    strangers: int = 0

    @property
    def sentences(self) -> list[str]:
        wordings = (
            (
                self.newer,
                trn(
                    "{count} file is from a newer Conch. Update Conch here to read it.",
                    "{count} files are from a newer Conch. Update Conch here to read them.",
                    self.newer,
                ),
            ),
            (
                self.not_here_yet,
                trn(
                    "{count} file hasn't been downloaded yet. Have your service keep the folder on this computer.",
                    "{count} files haven't been downloaded yet. Have your service keep the folder on this computer.",
                    self.not_here_yet,
                ),
            ),
            (
                self.damaged,
                trn(
                    "{count} file is cut short or altered. Conch doesn't use it, and will have it written again.",
                    "{count} files are cut short or altered. Conch doesn't use them, and will have them written again.",
                    self.damaged,
                ),
            ),
            (
                self.other_key,
                trn(
                    "{count} file was written under another code, and is left alone.",
                    "{count} files were written under another code, and are left alone.",
                    self.other_key,
                ),
            ),
            (
                self.strangers,
                trn(
                    "{count} file isn't Conch's, and is left alone.",
                    "{count} files aren't Conch's, and are left alone.",
                    self.strangers,
                ),
            ),
        )
        return [sentence for count, sentence in wordings if count]


class SyncStatus(Struct, frozen=True):
    """The folder, and the other computers. It has no key and no memory's words."""

    state: State = "off"
    folder: str | None = None
    problem: str = ""
    computers: tuple[OtherComputer, ...] = ()
    unsent: int = 0  # how many records the folder lacks
    withheld: int = 0  # memories that another computer removed, which wait for the person
    files: Oddities = Oddities()
