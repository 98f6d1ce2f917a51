"""What the person can set."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Literal

from msgspec import Struct

BACKUP_SUFFIX = ".conchbackup"

Access = Literal["allow", "ask", "blocked"]
Sees = Literal["everything", "nothing-private", "project"]
Contact = Literal["hook", "read", "write", "unannounced"]


class Level(StrEnum):
    """How careful the check is, strictest first."""

    OWN_WORDS = "own-words"  # also held: all that isn't the person's, and rules that no typed preference expresses
    CAREFUL = "careful"  # also held: every copy from outside, and every link that the person didn't type
    STANDARD = "standard"
    WATCH = "watch"  # findings are logged, and the memory is marked as from outside
    MINIMAL = "minimal"

    @property
    def is_turned_down(self) -> bool:
        return self in (Level.WATCH, Level.MINIMAL)

    def is_below(self, other: "Level") -> bool:
        return list(Level).index(self) > list(Level).index(other)


class Options(Struct, frozen=True):
    """The choices in Settings."""

    level: Level = Level.STANDARD
    # protocol, url and model; and the key's keyring entry, or the key itself where there is no keyring
    second_look: Mapping[str, str] = {}
    push: Mapping[str, str] = {}  # url and topic, and a key likewise
    notify_waiting: bool = True
    notify_saved: bool = True
    has_shortcut: bool = False  # for the quick panel
    paused_until: float = 0.0
    welcomed: bool = False
    tidies_nightly: bool = False
    learns: bool = False
    expiry_days: int = 90  # 0 for never
    backup_folder: str = ""  # empty for the one in Conch's folder
    extra_files: tuple[str, ...] = ()  # guarded like the assistants' own memory files
    hosts: tuple[str, ...] = ()  # these may always be sent a memory
    only_those_hosts: bool = False
    profile_characters: int = 4000  # the budget of the profile that opens a chat


class Permissions(Struct, frozen=True):
    """What one assistant may do."""

    access: Access = "allow"
    scripts_are_own: bool = False  # the prompt of an unattended run counts as typed
    sees: Sees = "everything"
