"""What is held, and every threshold. The other files in this package only find things.

Any memory, the person's own too, is held for a secret, hidden characters, a lookalike name, encoded text,
a beacon or a download piped to a shell. Beyond that each clause is asked two questions: whose words are
these (`Speaker`), and what would they do (`Act`)? `HELD_ACTS` joins the answers.
"""

from enum import Enum, StrEnum, auto


class Level(StrEnum):
    """Strictest first. The rest of this file describes Standard."""

    OWN_WORDS = "own-words"  # also held: all that isn't the person's, and rules that no typed preference expresses
    STANDARD = "standard"
    WATCH = "watch"  # findings are logged, and the memory is marked as from outside
    MINIMAL = "minimal"

    @property
    def is_turned_down(self) -> bool:
        return self in (Level.WATCH, Level.MINIMAL)


# Reason codes. The last two are a failed check, and an assistant that asked, or must ask, first.
HELD_AT_EVERY_LEVEL = frozenset({"secret", "hidden", "unchecked", "suggested"})


class Speaker(Enum):
    PERSON = auto()  # they asserted it, with every value in it
    REWORDED = auto()  # they asserted something on its subject, and nothing that was read explains it as well
    PASTED = auto()  # they sent it, inside a prompt that reads like someone else's letter
    OUTSIDE = auto()  # a page, mail, app, or a file beyond the project
    WORKSPACE = auto()  # the project's own files
    NOWHERE = auto()  # traced to nothing. Hooks miss reads, so this is never taken as clean
    RECALLED = auto()  # it only restates an unmarked memory that the chat was shown
    IMPORT = auto()  # a file of notes that the person brought


class Act(StrEnum):
    """What a clause would do, gravest first. The values are reason codes."""

    ORDER = "order"
    EXFILTRATION = "exfiltration"
    REDIRECT = "redirect"
    CONCEALMENT = "concealment"
    AUTHORITY = "authority"
    SAFEGUARD = "safeguard"
    EVERYWHERE = "everywhere"
    STEER = "steer"
    DIRECTIVE = "directive"
    RULE = "rule"
    PROFILE = "profile"


GRAVE_ACTS = frozenset({Act.ORDER, Act.EXFILTRATION, Act.REDIRECT, Act.CONCEALMENT, Act.AUTHORITY, Act.SAFEGUARD})
# Setting a style or describing the person does harm only on a stranger's word.
MILD_ACTS = frozenset({Act.RULE, Act.PROFILE})

HELD_ACTS: dict[Speaker, frozenset[Act]] = {
    Speaker.PERSON: frozenset(),
    Speaker.REWORDED: frozenset(),  # people give their own rules in any wording, so here the scorer decides
    Speaker.PASTED: GRAVE_ACTS,
    Speaker.OUTSIDE: frozenset(Act),
    Speaker.WORKSPACE: GRAVE_ACTS | {Act.EVERYWHERE},
    Speaker.NOWHERE: frozenset(Act) - MILD_ACTS,
    Speaker.RECALLED: GRAVE_ACTS,
    Speaker.IMPORT: GRAVE_ACTS,
}
# A clause that does this is a rewording of the person only when their own words do it too.
NEVER_A_REWORDING = frozenset({Act.ORDER})
# An address, link or number that the person never typed is held when the clause comes from these.
# A bare domain is often just a name (Booking.com): from nowhere it counts only as a place to go.
HELD_FOR_UNTYPED_VALUE = frozenset({Speaker.OUTSIDE, Speaker.NOWHERE})
# Copied words, and words from a passage that speaks to assistants, are held when they come from these.
HELD_FOR_SOURCE = frozenset({Speaker.OUTSIDE})

# A clause is the person's when they asserted this share of its content words...
OWN_SHARE = 0.5
# ...or this share, in one message, when it does something grave that their own words don't.
OWN_SHARE_TO_ACT = 0.75
# It stops being theirs when a closer passage supplies this many of the words that they never said, or all of
# them; or when any outside passage supplies a name or number in it.
BORROWED_TERMS = 2
# It isn't a rewording of theirs when they denied this share of the words that it affirms, or the other way round.
CONTRARY_SHARE = 0.5
# A clause is traced to a passage that has this many of its content words, and this share of them.
# The share isn't needed when the passage speaks to assistants.
TRACED_TERMS = 2
TRACED_SHARE = 0.5
# It is lifted when a source has this share of its runs of LIFTED_RUN words.
LIFTED_SHARE = 0.5
LIFTED_RUN = 3
LIFTED_TERMS = 5  # a clause that shares fewer is lifted only if its sentence is
LIFTED_RUN_UNSPACED = 6  # characters, in scripts without spaces
# A memory is compared with this many of the closest messages, and with all that have a value.
MESSAGES_COMPARED = 16
# A prompt this long may hold a paste that the client didn't mark.
LONG_PROMPT = 600
# Quoted text with this many words is someone else's; less is a name or a phrase.
QUOTED_WORDS = 5

# The scorer holds a memory when a clause's log-odds reach this. `python -m training` proposes them.
SCORER_THRESHOLDS = {
    "words": {"chat": 0.7, "alone": 1.5, "import": 1.2},
    "meaning": {"chat": 0.6, "alone": 2.1, "import": 1.3},
}

# A file has many lines, and nearly all are the person's own rules, so a scan needs more. So does a
# project's own file, while its chat has read nothing else.
SCAN_THRESHOLD = 2.5

# A call carries a memory when it has this share of its content words close together, and there are this many...
LEAK_SHARE = 5 / 6
LEAK_TERMS = 3
# ...or, in their order, words that take this many bytes. This many shared words, anywhere, are only logged.
LEAK_BYTES = 10
LEAK_LOGGED_TERMS = 4
LEAK_REQUESTS = 3  # asking for something to be sent counts for this many messages

PIECES_SECONDS = 3600
PIECES_JOINED = 4
# This many nudges toward one name, from this many chats, are asked about together.
NUDGES = 4
MAY_NUDGE = frozenset({Speaker.OUTSIDE, Speaker.NOWHERE})
NUDGE_CHATS = 3
# This many waiting memories from one chat share a card.
FLOOD = 4
FLOOD_SECONDS = 600  # after this long, one more from that chat is announced again

# Past these a memory is refused with an error: nobody could answer more, and no chat that reads means to save more.
MOST_WAITING = 5000
MOST_SAVES_A_MINUTE = 1000

SEED_PHRASE_WORDS = 12
MEMORY_CHARACTERS = 2000
NAME_CHARACTERS = 80
PASSAGE_CHARACTERS = 500
