"""Parses text as Markdown, once what people type or paste for a list has been made into one."""

import re
import textwrap
from collections.abc import Iterator
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode as Node

from conch_desktop.core.i18n import tr
from conch_desktop.transfer import offers as limits
from conch_desktop.transfer.dates import DATED
from conch_desktop.transfer.offers import LIST_DEPTH, Unfit, at_line
from conch_desktop.transfer.subjects import is_statement

BOLD_LINE = re.compile(r"\*\*[^*.!]{1,80}\*\*:?")
ITALIC_LINE = re.compile(r"(\*|\*\*\*|_{1,3})(?=\S)([^*_.!?:]{1,60})(?<=\S):?\1:?")
ENDS = tuple(".!?…。！？")
# Word's bullets are private characters, and its second level is the letter o.
_OTHER_BULLET = re.compile(
    r"^([ \t]*+)(?:[•◦▪▫■□●○‣⁃∙・\uf0b7\uf0a7]|[·–—→➤►](?=\s)|o\t|(?:\(\d{1,4}\)|[a-z]\))(?=\s)"
    r"|(?:[-+–]|\*(?!.*\*)|\d{1,3} [-–] )(?=[A-Z](?:[a-z]| [a-z])))[ \t]*"
)
_TIGHT_NUMBER = re.compile(r"^(\d{1,4}[.)])(?=[A-Z][a-z ])")
_ITEM = re.compile(r"[ \t]*+(?:[-*+]|(\d{1,9})[.)])[ \t]")
_NEXT_BLOCK = re.compile(r"\n[ \t]*+(?:\n|[-*+#]|\d+[.)])")
_CODE = re.compile(r"`[^`]*`")
_ODD_SPACES = str.maketrans({"\xa0": " ", **dict.fromkeys("\v\f\x85\u2028\u2029", "\n")})
_WRAPPED_AT = 60
_TOKENS_AN_ITEM = 5
_PARSER = MarkdownIt("commonmark", {"html": False, "maxNesting": 4 * LIST_DEPTH})
_PARSER.enable("table").disable(["code", "reference"])


class _BoundedTokens(list[Token]):
    """A token takes hundreds of bytes, however little text it stands for."""

    def append(self, token: Token) -> None:
        _refuse_too_many(len(self))
        super().append(token)


def plain_lines(text: str, trimmed: str | None = None) -> list[str]:
    """Without the spaces and breaks that browsers and word processors add. Raises Unfit."""
    text = text.translate(_ODD_SPACES)
    if text.count("\n") > limits.TEXT_LINES:
        raise Unfit(tr("it has more than {limit:,} lines. Import it in parts.", limit=limits.TEXT_LINES))
    return [line.rstrip(trimmed) for line in text.split("\n")]


def with_plain_bullet(line: str) -> str:
    return _TIGHT_NUMBER.sub(r"\1 ", _OTHER_BULLET.sub(r"\1- ", line))


def parsed(markdown: str) -> list[Token]:
    """Its blocks only. Raises Unfit."""
    _PARSER.block.parse(markdown, _PARSER, {}, tokens := _BoundedTokens())
    return tokens


def blocks_in(text: str) -> list[Node]:
    """List items, paragraphs, headings, fences and tables. A block's `map` counts the lines of `text`."""
    numbered = list(_mended(_without_comments(text).split("\n")))
    _refuse_too_many(_TOKENS_AN_ITEM * sum(bool(_ITEM.match(line)) for _, line in numbered))
    tokens = parsed("\n".join(line for _, line in numbered))
    lines = text.split("\n")
    for token in tokens:
        if token.map:
            token.map = [numbered[token.map[0]][0], numbered[token.map[1] - 1][0] + 1]
            if token.level > 2 * LIST_DEPTH:
                cause = tr("its lists are nested more than {limit} deep.", limit=LIST_DEPTH)
                raise Unfit(cause, at_line(token.map[0] + 1))
            if token.type == "fence":
                _restore_code(token, lines[token.map[0] + 1 : token.map[1]])
            elif token.type == "paragraph_open" and not token.level:
                own = lines[token.map[0] : token.map[1]]
                if all(line.startswith(("    ", "\t")) for line in own):
                    token.meta["as_code"] = textwrap.dedent("\n".join(own))
    return list(flat(Node(tokens)))


def flat(node: Node) -> Iterator[Node]:
    for child in node.children:
        yield from flat(child) if child.type in ("bullet_list", "ordered_list", "blockquote") else [child]


def is_wrap(line: str, following: str, *, is_prose: bool) -> bool:
    if line.endswith(ENDS):
        return False
    dangles = line.endswith(",") or line.rpartition(" ")[2] in ("a", "an", "and", "of", "or", "the")
    return dangles or (
        is_prose and not is_statement(following) and (following[:1].islower() or len(line) >= _WRAPPED_AT)
    )


def _restore_code(fence: Token, lines: list[str]) -> None:
    """What mends a list would spoil a command: `-Xmx2g` is no item."""
    fence.meta["is_closed"] = is_closed = bool(lines) and lines[-1].rstrip().endswith(fence.markup)
    if not (lines and lines[-1].lstrip().startswith(">")):
        fence.content = textwrap.dedent("\n".join(lines[: len(lines) - is_closed]))


def _refuse_too_many(tokens: int) -> None:
    if tokens > limits.MARKDOWN_TOKENS:
        raise Unfit(tr("it has too many list items, paragraphs and table cells. Import it in parts."))


def _mended(lines: list[str]) -> Iterator[tuple[int, str]]:
    above, is_in_item = "", False
    for number, line in enumerate(map(with_plain_bullet, lines)):
        if DATED.match(line.replace("**", "", 2)):
            line = f"- {line}"
        elif line.lstrip().startswith("|"):  # or a pipe in code would end its cell, and the last cell be dropped
            line = _CODE.sub(lambda code: re.sub(r"(?<!\\)\|", r"\\|", code[0]), line)
        item = _ITEM.match(line)
        # Markdown would add either of these to the line above.
        if above and (
            (is_in_item and not item and _leaves_the_list(above, line))
            or (not is_in_item and item and item[1] and not is_wrap(above, line, is_prose=True))
        ):
            yield number, ""
            is_in_item = False
        yield number, line
        above, is_in_item = line, bool(item or (is_in_item and line))


def _leaves_the_list(above: str, line: str) -> bool:
    if BOLD_LINE.fullmatch(line) or ITALIC_LINE.fullmatch(line):
        return True
    if not line[:1].isalpha() or line[0].islower() or is_wrap(above, line, is_prose=False):
        return False
    is_label = line.endswith(":") and len(line) < _WRAPPED_AT
    return is_label or len(above) < _WRAPPED_AT or above.endswith(ENDS) or is_statement(line)


def _without_comments(text: str) -> str:
    """Line breaks stay, so that lines keep their numbers."""
    kept = [(parts := re.split(r"(?<!`)<!--", text))[0]]
    for before, part in pairwise(parts):
        inside, closed, after = part.partition("-->")
        # One that opens in the middle of a line can't reach into the next item or paragraph.
        is_mentioned = before.rpartition("\n")[2].strip() and _NEXT_BLOCK.search(inside)
        kept.append("\n" * inside.count("\n") + after if closed and not is_mentioned else f"<!--{part}")
    return "".join(kept)
