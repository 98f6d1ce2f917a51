"""Reads CSV, with whatever delimiter a spreadsheet chose."""

import csv
import io
import re
from collections.abc import Iterator

from conch_desktop.resources.wording import tr
from conch_desktop.transfer.offers import TEXT_BYTES, Offer, Unfit, at_line

# The first of these that a table has is its memories.
_COLUMNS = ("memory", "memories", "memory text", "content", "text", "fact", "facts", "observation", "note", "notes")
_DELIMITERS = ",;\t"
_HEADER_WITHIN = 10  # lines; a title may stand above it
_NAME = re.compile(r"[^\W\d][\w\-]*(?: [\w()\-]+){0,2}|#|")


def read_table(text: str, *, is_named_csv: bool) -> list[Offer] | None:
    """None for text that isn't a table."""
    csv.field_size_limit(TEXT_BYTES)
    lines = text.split("\n")
    top = [(number, line) for number, line in enumerate(lines) if line.strip(f" {_DELIMITERS}")][:_HEADER_WITHIN]
    is_quoted = any(line.startswith('"') and line.rstrip(f" {_DELIMITERS}").endswith('"') for _, line in top)
    for number, line in top:
        delimiter = max(_DELIMITERS, key=line.count)
        names = [cell.strip(' "').casefold().replace("_", " ") for cell in line.split(delimiter)]
        column = next((names.index(name) for name in _COLUMNS if name in names), None)
        if column is not None and all(map(_NAME.fullmatch, names)) and (names[1:] or is_named_csv or is_quoted):
            if names.count(names[column]) > 1:
                raise Unfit(tr("two columns are called “{name}”.", name=names[column]), at_line(number + 1))
            return list(_column(lines, number + 1, delimiter, column, len(names)))
    if top and (delimiter := _common_delimiter([line for _, line in top], is_named_csv)):
        cause = tr("it has several columns, and none is headed “memory” or “text”. Give the right one that heading.")
        raise Unfit(cause, at_line(top[0][0] + 1))
    is_all_quoted = bool(top) and all(re.fullmatch(r'"(?:[^"]|"")*"', line.strip()) for _, line in top)
    return list(_column(lines, 0, ",", 0, 1)) if is_all_quoted or (is_named_csv and is_quoted) else None


def _common_delimiter(lines: list[str], is_named_csv: bool) -> str:
    """In prose a space follows a comma, and its lines don't all have as many."""
    for delimiter in _DELIMITERS:
        rows = [next(csv.reader([line.strip()], delimiter=delimiter)) for line in lines]
        is_tight = all(not cell.startswith(" ") for row in rows for cell in row[1:])
        is_list = any(re.match(r"\W$|\d+[.)]$", row[0]) for row in rows)
        if (
            len({len(row) for row in rows}) == 1
            and rows[0][1:]
            and is_tight
            and not is_list
            and (is_named_csv or rows[2:])
        ):
            return delimiter
    return ""


def _column(lines: list[str], start: int, delimiter: str, column: int, width: int) -> Iterator[Offer]:
    rows = csv.reader(io.StringIO("\n".join(lines[start:])), delimiter=delimiter, strict=True)
    begins = start + 1
    try:
        for row in rows:
            if column == width - 1:  # so an unquoted delimiter can only be part of the memory
                yield Offer(delimiter.join(row[column:]).rstrip(delimiter).strip())
            elif any(map(str.strip, row[width:])) or (any(map(str.strip, row)) and len(row) <= column):
                cause = tr("it has {count} cells, and the heading has {width}.", count=len(row), width=width)
                raise Unfit(cause, at_line(begins))
            elif row[column:]:
                yield Offer(row[column].strip())
            begins = start + rows.line_num + 1
    except csv.Error:
        raise Unfit(tr("a quotation mark isn't closed, or stands in the wrong place."), at_line(begins)) from None
