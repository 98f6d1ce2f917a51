"""All that can happen to a memory. `gate/transitions.py` says who may do each, and when."""

from enum import StrEnum

from msgspec import Struct

from conch_desktop.model.memory import Memory


class Action(StrEnum):
    """The values are stored, in revisions and in the activity log, so they never change."""

    # An assistant's
    ADD = "add"
    HOLD_WRITE = "hold-write"
    REPLACE = "replace"  # words that Conch has already take another memory's place
    SAY_AGAIN = "said-again"
    RESTATE = "restate"  # the person said their own words again, so they are current
    ASK_TO_FORGET = "ask-to-forget"
    # The person's
    ADD_OWN = "add-own"
    IMPORT = "import"
    KEEP = "keep"
    KEEP_ANYWAY = "keep-anyway"
    CLAIM = "claim"  # This is mine
    DECLINE = "decline"
    LET_WRITE = "let-write"
    EDIT = "edit"
    PIN = "pin"
    UNPIN = "unpin"
    MARK_PRIVATE = "private"
    MARK_NOT_PRIVATE = "not-private"
    MOVE = "move"
    KEEP_UNTIL = "keep-until"
    ACCEPT_MERGE = "merge-kept"
    FORGET = "forget"
    REFUSE_TO_FORGET = "not-forgotten"
    RESTORE = "restore"
    UNDO = "undo"
    UNDO_CLEANUP = "untidy"
    UNDO_IMPORT = "unimport"
    ERASE = "erase"
    CONFIRM_REMOVAL = "removal-confirmed"  # of one that another computer removed with many others
    KEEP_REMOVED = "removal-refused"
    # Conch's own
    SETTLE = "settle"
    MERGE = "merge"
    SHORTEN = "shorten"
    CORRECT = "correct"
    RELINK = "relink"  # its project turned out to be another
    UNITE = "unite"  # two computers each had these words
    REINSTATE = "reinstate"  # one computer kept its correction, and another turned that down
    EXPIRE = "expire"
    ERASE_OVERDUE = "erase-overdue"
    # What follows for one memory from a change to another
    REPLACED = "replaced"
    BROUGHT_BACK = "brought-back"
    MERGED = "merged"
    UNMERGED = "unmerged"
    LEARNED_AGAIN = "learned-again"  # its words were saved anew, so they are no longer unwanted
    HOLD_AGAIN = "hold-again"
    HISTORY_ERASED = "history-erased"
    # Coming in from a backup
    MEND = "mended"
    RECHECK_RESTORED = "row-restored"
    # Coming in from another computer
    ARRIVE = "arrive"


class Answer(Struct, frozen=True):
    """One thing that the person does to a memory, with no new words."""

    action: Action
    project: str = ""  # for MOVE: where to, or empty for everywhere
    until: float = 0.0  # for KEEP_UNTIL, or 0 for good
    others: tuple[Memory, ...] = ()  # for ACCEPT_MERGE: the repeats, as they were shown
    brings_back: bool = False  # for FORGET: what it replaced from another chat is used again
