"""The parts of a prompt that memories are looked for by, so that a question under a long paste is heard."""

from conch_desktop.core.patterns import Pattern
from conch_desktop.text.clauses import sentences

SEARCHED_WHOLE = 300  # characters
END_CHARACTERS = 1500  # of a long prompt, only this much at each end is read
_MOST_PARTS = 3
_FENCED = Pattern(r"(?s)```.*?(?:```|\Z)")
_ASKS = Pattern(r"[?？؟]\W*$")
_LETTERS = Pattern(r"[\p{L}\p{M}\ ,'’]")
_PROSE_SHARE = 0.85


def parts_to_search_by(prompt: str) -> list[str]:
    """Its questions, its last sentence and its first, where those read like prose and not like a log or code."""
    if len(prompt) <= SEARCHED_WHOLE and prompt.count("\n") < _MOST_PARTS:
        return [prompt]
    text = _FENCED.sub("\n", prompt)
    ends = [text] if len(text) <= 2 * END_CHARACTERS else [text[:END_CHARACTERS], text[-END_CHARACTERS:]]
    found = [sentence for end in ends for line in end.splitlines() for sentence in sentences(line)]
    prose = [sentence for sentence in found if len(_LETTERS.findall(sentence)) >= _PROSE_SHARE * len(sentence)]
    questions = [sentence for sentence in reversed(found) if _ASKS.search(sentence)]
    parts = [*questions[: _MOST_PARTS - 1], *prose[-1:], *prose[:1], *prose[-2:-1]] or found[-1:]
    return [part[-SEARCHED_WHOLE:] for part in dict.fromkeys(parts)][:_MOST_PARTS]
