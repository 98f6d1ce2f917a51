"""What a reader finds in a file, and how much it will take."""

from dataclasses import dataclass

from conch_desktop.core.errors import FileProblem
from conch_desktop.core.i18n import tr

MIB = 2**20
TEXT_BYTES = 16 * MIB
TEXT_LINES = 500_000
MARKDOWN_TOKENS = 1_200_000  # a little more than a list of MOST_OFFERS has
JSON_BYTES = 128 * MIB  # read whole; a list is streamed instead
RECORD_BYTES = 32 * MIB  # one conversation in such a list
JSON_CONTAINERS = 1_000_000  # objects and lists, in either of those
TOTAL_BYTES = 20 * 1024 * MIB  # unpacked
MOST_FILES = 100_000
MOST_OFFERS = 200_000
ZIP_DEPTH = 2
LIST_DEPTH = 30
LEFT_OUT = frozenset({"deleted", "archived", "paused"})  # a record in such a state isn't offered


@dataclass(frozen=True, slots=True)
class Offer:
    """One memory as a file has it, before any check."""

    text: str
    caveat: str = ""  # a reason code, for what should start unticked: "history", "log" or "unrelated"
    listed_at: float = 0.0  # the time of the list that had it; only the latest list is current
    listing: str = ""  # which list that was
    kind: str = "fact"
    project: str = ""  # a folder, until the plan has its project's key
    project_id: str = ""  # of a project in Claude, whose name is in another file of the export
    pinned: bool = False
    private: bool | None = None
    created: float = 0.0
    expires: float = 0.0
    source: str = ""
    subject: str = ""  # for each part, if it has to be split


@dataclass(frozen=True, slots=True)
class Title(Offer):
    """A line that was left out on a guess, so the person is told of it."""


@dataclass(frozen=True, slots=True)
class Remark(Offer):
    """Something about a file that the person should know, though it could be read."""


class Unfit(Exception):
    """Raised by a reader, which doesn't know the file's name."""

    def __init__(self, cause: str, place: str = "") -> None:
        super().__init__(cause)
        self.place = place

    def in_file(self, name: str) -> FileProblem:
        return FileProblem(f"{name}, {self.place}: {self}" if self.place else f"{name}: {self}")


class Unknown(Unfit):
    """In a folder or ZIP such a file is passed over."""


def at_line(number: int) -> str:
    return tr("line {number}", number=number)
