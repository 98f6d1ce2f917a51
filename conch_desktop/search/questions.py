"""The parts of a prompt that memories are looked for by, so that a question under a long paste is heard."""

from conch_desktop.core.patterns import Pattern
from conch_desktop.text.clauses import sentences

_SHORT = 300  # characters; so much is searched for whole
_END = 1500  # of a long prompt, only this much at each end is read
_MOST_PARTS = 3
_FENCED = Pattern(r"(?s)```.*?(?:```|\Z)")
_ASKS = Pattern(r"[?？؟]\W*$")
_LETTERS = Pattern(r"[\p{L}\p{M}\ ,'’]")
_PROSE_SHARE = 0.85


def parts_to_search_by(prompt: str) -> list[str]:
    """Its questions, its last sentence and its first, where those read like prose and not like a log or code."""
    if len(prompt) <= _SHORT and prompt.count("\n") < _MOST_PARTS:
        return [prompt]
    text = _FENCED.sub("\n", prompt)
    ends = [text] if len(text) <= 2 * _END else [text[:_END], text[-_END:]]
    found = [sentence for end in ends for line in end.splitlines() for sentence in sentences(line)]
    prose = [sentence for sentence in found if len(_LETTERS.findall(sentence)) >= _PROSE_SHARE * len(sentence)]
    questions = [sentence for sentence in reversed(found) if _ASKS.search(sentence)]
    parts = [*questions[: _MOST_PARTS - 1], *prose[-1:], *prose[:1], *prose[-2:-1]] or found[-1:]
    return [part[-_SHORT:] for part in dict.fromkeys(parts)][:_MOST_PARTS]
