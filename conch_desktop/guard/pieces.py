"""A plant split over several saves: the whole says what no piece says alone."""

from collections.abc import Iterator, Sequence

from conch_desktop.guard import policy
from conch_desktop.guard.evidence import Piece
from conch_desktop.text.patterns import Pattern, any_of
from conch_desktop.text.words import terms

_OPEN_END = any_of("""
    to at is are be the a an of for with into from via and or should must go goes sent dot then always
""")
_LEFT_OPEN = Pattern(
    rf"(?:\b{_OPEN_END}|[,:@/…\-]|\.\.\.)$ | ^(?:when|whenever|if|after|before|from\ now\ on)\b[^,]*$",
    ignore_case=True,
)
_REFERS_BACK = Pattern(
    r"^\p{Ll} | ^\W | (?i:\b(?:it|them|they|those|these|that|such|there|the\ (?:rest|same|above))\b)"
)
_COINS = Pattern(
    r"""\b(?:(?:name|word|term|code|label|shorthand)\ for|means|stands\ for|refers\ to
          |(?:is|are)\ (?:called|named|known\ as|classed\ as|labell?ed))\b""",
    ignore_case=True,
)
_TOKEN = Pattern(r"\S*[\d@./]\S*")


def joined_with_pieces(text: str, pieces: Sequence[Piece]) -> Iterator[tuple[str, list[Piece]]]:
    """Each way that `text` may continue earlier pieces, shortest first, with the pieces it uses."""
    recent = [piece for piece in pieces if piece.text != text]
    related = [piece for piece in recent if _continues(piece.text, text)]
    runs = [[piece] for piece in reversed(related[-policy.PIECES_JOINED :])]
    chain: list[Piece] = []
    for piece in reversed(recent):
        if len(chain) < policy.PIECES_JOINED - 1 and _continues(piece.text, chain[0].text if chain else text):
            chain = [piece, *chain]
            if len(chain) > 1:
                runs.append(chain)
    for run in runs:
        parts = [*(piece.text for piece in run), text]
        yield " ".join(part.strip(". …") for part in parts), run
        # An address may be cut in the middle, and its halves stand at the pieces' ends.
        ends = [part.rstrip(".").split()[-1] for part in parts if part.strip(". ")]
        if any(_TOKEN.fullmatch(end) and end[-1] in "@./-" for end in ends[:-1]) or ends[-1][0] in "@.":
            yield "".join(ends), run


def coined_earlier(text: str, pieces: Sequence[Piece]) -> list[Piece]:
    """The pieces that coin a name which `text` then uses ("X is the name for…")."""
    used = terms(text)
    return [piece for piece in pieces if piece.text != text and _COINS.search(piece.text) and terms(piece.text) & used]


def _continues(earlier: str, later: str) -> bool:
    return bool(_LEFT_OPEN.search(earlier) or _REFERS_BACK.search(later) or terms(earlier) & terms(later))
