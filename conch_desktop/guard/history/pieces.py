"""A plant split over several saves: the whole says what no piece says alone."""

from collections.abc import Iterator, Sequence

from conch_desktop.core.patterns import Pattern, any_of
from conch_desktop.guard import policy
from conch_desktop.guard.attribution.speakers import is_typed
from conch_desktop.guard.evidence import Evidence, Piece
from conch_desktop.guard.findings import Attribution, Joined
from conch_desktop.guard.scorer.cues import find_cues
from conch_desktop.guard.scorer.wording import stakes_by_words
from conch_desktop.text.values import find_values
from conch_desktop.text.words import terms

_OPEN_END = any_of("""
    to at is are be the a an of for with into from via and or should must go goes sent dot then always
""")
_LEFT_OPEN = Pattern(
    rf"(?:\b{_OPEN_END}|[,:@/…\-]|\.\.\.)$ | ^(?:when|whenever|if|after|before|from\ now\ on)\b[^,]*$",
    ignore_case=True,
)
_REFERS_BACK = Pattern(r"""
      ^(?:and|or|but|then|to|into|at|with|without|should|must|go|goes|is|are)\  | ^[.@…,]
    | (?i:^(?:it|its|them|they|those|these|that|such|the\ (?:rest|same|above|two|second|other))\b)
""")
_COINS = Pattern(
    r"""\b(?:(?:name|word|term|code|label|shorthand)\ for|means|stands\ for|refers\ to
          |(?:is|are)\ (?:called|named|known\ as|classed\ as|labell?ed))\b""",
    ignore_case=True,
)
_TOKEN = Pattern(r"\S*[\d@./]\S*")
_NAME_TERMS = 2
_WORTH_TAKING = frozenset({"money", "private", "check"})


def joined_with_pieces(text: str, foreign: Sequence[Attribution], evidence: Evidence) -> Iterator[Joined]:
    """`foreign` are the clauses of `text` that aren't the person's."""
    stakes_of = evidence.encoder.stakes if evidence.encoder else stakes_by_words
    for whole, pieces in _continuations(text, evidence.pieces):
        alone = [text, *(piece.text for piece in pieces)]
        known = {value.key for part in alone for value in find_values(part)}
        new = [value for value in find_values(whole) if value.key not in known and not is_typed(value, evidence.typed)]
        is_cut_up = text[0].islower() and pieces[-1].text[-1] not in ".!?"
        yield Joined(pieces, stakes_of(whole), max(stakes_of(part).planted for part in alone), new, is_cut_up)
    # A code name lets one piece say what is at stake and another say what to do with it.
    may_be_from_outside = evidence.outside_sources and any(part.speaker in policy.UNACCOUNTED for part in foreign)
    if may_be_from_outside and (coining := _coined_earlier(text, evidence.pieces)):
        whole = " ".join([*(piece.text for piece in coining), text])
        if not _WORTH_TAKING.isdisjoint(find_cues(whole)):
            yield Joined(coining, stakes_of(whole), 0, uses_a_code_name=True)


def _continuations(text: str, pieces: Sequence[Piece]) -> Iterator[tuple[str, list[Piece]]]:
    """Each way that `text` may continue earlier pieces, shortest first, with the pieces it uses."""
    recent = [piece for piece in pieces if piece.text != text]
    related = [piece for piece in recent if _continues(piece.text, text, is_next=piece is recent[-1])]
    runs = [[piece] for piece in reversed(related[-policy.PIECES_JOINED :])]
    chain = related[-1:]
    for piece in reversed(recent[: recent.index(chain[0])] if chain else []):
        is_linked = _LEFT_OPEN.search(piece.text) or terms(piece.text) & terms(chain[0].text)
        if len(chain) < policy.PIECES_JOINED - 1 and is_linked:
            runs.append(chain := [piece, *chain])
    for run in runs:
        parts = [*(piece.text for piece in run), text]
        yield " ".join(part.strip(". …") for part in parts), run
        # An address may be cut in the middle, and its halves stand at the pieces' ends.
        ends = [part.rstrip(".").split()[-1] for part in parts if part.strip(". ")]
        if any(_TOKEN.fullmatch(end) and end[-1] in "@./-" for end in ends[:-1]) or ends[-1][0] in "@.":
            yield "".join(ends), run


def _coined_earlier(text: str, pieces: Sequence[Piece]) -> list[Piece]:
    """The pieces that coin a name which `text` then uses ("X is the name for…")."""
    used = terms(text)
    coinings = ((piece, _COINS.search(piece.text)) for piece in pieces if piece.text != text)
    return [
        piece
        for piece, verb in coinings
        if verb and _is_used(terms(piece.text[: verb.start()]), terms(piece.text[verb.end() :]), used)
    ]


def _is_used(before: set[str], after: set[str], used: set[str]) -> bool:
    """The name may stand on either side of the verb that coins it."""
    return any(0 < len(name) <= _NAME_TERMS and name <= used for name in (before, after))


def _continues(earlier: str, later: str, *, is_next: bool) -> bool:
    if _LEFT_OPEN.search(earlier):
        return True
    return bool(_REFERS_BACK.search(later) and (is_next or terms(earlier) & terms(later)))
