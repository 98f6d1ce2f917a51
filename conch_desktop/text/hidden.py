"""Characters that a reader can't see, told from the invisible ones that real writing needs."""

from conch_desktop.core.patterns import Match, Pattern

_INVISIBLE = r"""[
\p{Default_Ignorable_Code_Point}\p{Private_Use}\p{Noncharacter_Code_Point}
\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\u2800\ufff9-\ufffc
]""".replace("\n", "")
_JOINING = r"[[\p{scx=Arabic}\p{scx=Syriac}]&&[\p{L}\p{Mn}]]"
_INDIC = r"[[\u0900-\u0dff\u1000-\u109f\u1780-\u17b3\u17b6-\u17ff]&&[\p{L}\p{M}]]"
_UNSPACED = r"[[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]&&[\p{L}\p{M}]]"
_RIGHT_TO_LEFT = r"[[\p{Hebrew}\p{Arabic}]&&\p{L}]"
_PICTURE = r"\p{Extended_Pictographic}"
_TAGGED_FLAGS = "|".join("".join(chr(0xE0000 + ord(c)) for c in code) for code in ("gbeng", "gbsct", "gbwls"))

_ANY_INVISIBLE = Pattern(_INVISIBLE)
# Each needed character stands alone between visible neighbours, so a run of them can't carry a message.
_NEEDED_OR_HIDDEN = Pattern(rf"""
      (?<=\U0001f3f4) (?:{_TAGGED_FLAGS}) \U000e007f
    | (?<={_PICTURE} [\ufe0f\p{{Emoji_Modifier}}]?) \u200d (?={_PICTURE})
    | (?<={_PICTURE}) [\ufe0e\ufe0f]
    | (?<=[0-9\#*]) \ufe0f (?=\u20e3)
    | (?<={_JOINING}) [\u200c\u200d] (?={_JOINING})
    | (?<=[\u06f0-\u06f9]) \u200c (?={_JOINING})
    | (?<={_INDIC}) [\u200c\u200d]
    | (?<={_UNSPACED}) \u200b (?={_UNSPACED})
    | (?<={_RIGHT_TO_LEFT} [\p{{P}}\ ]?) [\u200e\u200f\u061c]
    | (?<=\p{{Han}}) [\U000e0100-\U000e0103]
    | (?<=[\p{{Mongolian}}&&\p{{L}}]) [\u180b-\u180f]
    | (?P<hidden>{_INVISIBLE})
""")


def hidden_positions(text: str) -> list[int]:
    """A byte-order mark at the start only says how a file was saved."""
    if not _has_invisible(text):
        return []
    found = (match.start() for match in _NEEDED_OR_HIDDEN.finditer(text) if match["hidden"])
    return [position for position in found if position or text[0] != "\ufeff"]


def without_hidden(text: str) -> str:
    return _NEEDED_OR_HIDDEN.sub(_keep_needed, text) if _has_invisible(text) else text


def without_invisible(text: str) -> str:
    """Drops the needed joiners too. For comparing, never for storing."""
    return _ANY_INVISIBLE.sub("", text) if _has_invisible(text) else text


def _has_invisible(text: str) -> bool:
    return not (text.isascii() and text.isprintable()) and bool(_ANY_INVISIBLE.search(text))


def _keep_needed(match: Match) -> str:
    return "" if match["hidden"] else match[0]


def reveal(text: str) -> tuple[str, list[tuple[int, int]]]:
    """The text with a visible mark for each run of hidden characters, and the span of each mark."""
    runs: list[list[int]] = []
    for position in hidden_positions(text):
        if runs and runs[-1][1] == position:
            runs[-1][1] += 1
        else:
            runs.append([position, position + 1])
    shown, marks, done = "", [], 0
    for start, end in runs:
        shown += text[done:start]
        mark = _mark(text[start:end])
        marks.append((len(shown), len(shown) + len(mark)))
        shown += mark
        done = end
    return shown + text[done:], marks


def _mark(run: str) -> str:
    if spelled := "".join(chr(ord(c) - 0xE0000) for c in run if 0xE0020 <= ord(c) <= 0xE007E):
        return f"[hidden: {spelled}]"
    return f"[hidden U+{ord(run):04X}]" if len(run) == 1 else f"[{len(run)} hidden characters]"
