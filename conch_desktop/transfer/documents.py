"""Reads one file, whose format is told by its content. A long JSON list is streamed."""

import codecs
import json
import re
from collections.abc import Callable, Iterable, Iterator
from typing import IO, Any

from conch_desktop.core.i18n import tr
from conch_desktop.transfer import makers, streaming
from conch_desktop.transfer import offers as limits
from conch_desktop.transfer.encoding import decoded
from conch_desktop.transfer.offers import MIB, Offer, Title, Unfit, Unknown, at_line
from conch_desktop.transfer.prose import read_prose
from conch_desktop.transfer.records import is_one_page, is_only_text, offers_in
from conch_desktop.transfer.replies import pasted_block
from conch_desktop.transfer.tables import read_table

STREAMED_ABOVE = 4 * MIB
HEAD_BYTES = 65536
_JSON = re.compile(r"""\s*(?:\{\s*(?:["}]|\Z)|\[\s*(?:[{"]|\]\s*\Z|\Z|\[\s*(?:[\[{"\]]|\d+,)))""")
# What a program printed or a word processor curled: the person is told that it is broken, not offered its lines.
_NEARLY_JSON = re.compile(r"""\s*+(?:\[\s*+)?\{\s*+(?:['“]|//|\w+:)""")
_ABOVE_JSON = re.compile(r"""\s*+(?:(?![\[{"`~]|[-*+•] |\d+[.)] ).{1,120}(?<![.!?])\n\s*+){1,3}?(?=[\[{])""")
_MARKUP = re.compile(r"\s*(?:<!doctype|<html|<\?xml|\{\\rtf|%PDF|conch-backup \d)", re.IGNORECASE)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")
_NOT_BLANK = re.compile(r"\S")


class Document:
    """`advance` is told how many bytes were read, and may raise to stop."""

    def __init__(self, head: bytes, rest: IO[bytes], size: int, advance: Callable[[int], None]) -> None:
        self._head, self._rest, self._size, self._advance = head, rest, size, advance
        self._json_encoding = json.detect_encoding(head)
        self._beginning = head.decode(self._json_encoding, errors="replace")
        self.is_partial = False  # it says that there are more pages
        self.maker = ""  # whose export it belongs to
        self.is_memories = False  # its format holds nothing else
        self.project_names: dict[str, str] = {}

    def is_json(self, *, may_have_title: bool) -> bool:
        return bool(_JSON.match(_titles_and_json(self._beginning)[1] if may_have_title else self._beginning))

    def offers(self, *, is_named_csv: bool) -> Iterator[Offer]:
        """Raises Unfit."""
        if _MARKUP.match(self._beginning) or _CONTROL.search(self._beginning):
            raise Unknown(tr("it isn't plain text, Markdown, CSV, JSON or a ZIP of those."))
        titles, beginning = _titles_and_json(self._beginning)
        if _JSON.match(beginning) and self._size > STREAMED_ABOVE and beginning.lstrip().startswith("["):
            yield from titles
            yield from self._from_values(self._streamed())
        else:
            most = limits.JSON_BYTES if _JSON.match(beginning) else limits.TEXT_BYTES
            yield from self._from_text(self._whole(most), is_named_csv)

    def _from_text(self, text: str, is_named_csv: bool) -> Iterator[Offer]:
        titles, text = _titles_and_json(text)
        yield from titles
        if not (_JSON.match(text) or (is_named_csv and not text.lstrip().startswith("```"))):
            text = pasted_block(text) or text
        if _JSON.match(text) or _NEARLY_JSON.match(text):
            yield from self._from_values(_values(text))
        else:
            table = read_table(text, is_named_csv=is_named_csv)
            yield from read_prose(text) if table is None else table

    def _from_values(self, values: Iterable[tuple[str, Any]]) -> Iterator[Offer]:
        for number, (place, value) in enumerate(values):
            try:
                self.maker = self.maker or makers.maker_of(value)
                if (offers := offers_in(value)) is None and number == 0:
                    if self.maker or makers.is_manifest(self._beginning):
                        self.maker = self.maker or makers.CLAUDE
                        return
                    raise Unknown(tr("it is JSON, but not in a form that Conch knows."))
                if offers is None:
                    raise Unfit(tr("it has no memory's text."))
                self.is_memories |= not is_only_text(value)
                self.project_names |= makers.project_names(value)
                self.is_partial |= is_one_page(value)
                yield from offers
            except Unfit as problem:
                problem.place = problem.place or ("" if isinstance(problem, Unknown) else place)
                raise

    def _whole(self, most: int) -> str:
        if self._size > most or len(data := self._head + self._rest.read(most)) > most:
            raise Unfit(tr("it is larger than {limit} MiB.", limit=most // MIB))
        self._advance(len(data))
        try:
            text = decoded(data)
        except UnicodeDecodeError as error:
            line = data.count(b"\n", 0, error.start) + 1
            raise Unfit(tr("it has bytes that aren't text. Save it again as UTF-8."), at_line(line)) from None
        return text.replace("\r\n", "\n").replace("\r", "\n").replace("\n\ufeff", "\n")

    def _streamed(self) -> Iterator[tuple[str, Any]]:
        # A stray byte in some old message mustn't cost the whole export.
        decoder = codecs.getincrementaldecoder(self._json_encoding)(errors="replace")
        waiting = [self._head]

        def read(size: int) -> str:
            if waiting:
                self._advance(len(self._head))
                return _titles_and_json(decoder.decode(waiting.pop()))[1]
            self._advance(len(data := self._rest.read(max(size, 4))))
            return decoder.decode(data, not data)

        return streaming.entries(read)


def _titles_and_json(text: str) -> tuple[list[Title], str]:
    """Lines above JSON are made blank, so that a message names the right line. Other text is left as it is."""
    above = _ABOVE_JSON.match(text)
    if not (above and _JSON.match(text, above.end())):
        return [], text
    titles = [Title(line.strip()) for line in above[0].split("\n") if line.strip()]
    return titles, "\n" * above[0].count("\n") + text[above.end() :]


def _values(text: str) -> Iterator[tuple[str, Any]]:
    """The entries of a list, or each of the objects that follow one another."""
    streaming.refuse_too_many_parts(text)
    decoder, at, line, counted = json.JSONDecoder(strict=False), 0, 1, 0
    while start := _NOT_BLANK.search(text, at):
        at = start.start()
        line, counted = line + text.count("\n", counted, at), at
        try:
            value, at = decoder.raw_decode(text, at)
        except json.JSONDecodeError as error:
            cause = tr("its JSON is broken or cut short ({cause}).", cause=error.msg)
            raise Unfit(cause, tr("line {line}, column {column}", line=error.lineno, column=error.colno)) from None
        except (RecursionError, ValueError):
            raise Unfit(tr("it is nested too deeply, or has a number that is too long."), at_line(line)) from None
        if isinstance(value, list):
            yield from ((tr("entry {number}", number=number), each) for number, each in enumerate(value, 1))
        else:
            yield at_line(line), value
