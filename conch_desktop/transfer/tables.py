"""Reads CSV, with whatever delimiter a spreadsheet chose."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

from conch_desktop.core.i18n import tr
from conch_desktop.transfer.blocks import plain_lines
from conch_desktop.transfer.dates import date_fields, moment_of
from conch_desktop.transfer.offers import LEFT_OUT, TEXT_BYTES, Offer, Title, Unfit, at_line
from conch_desktop.transfer.subjects import with_fields

# The first of these that a table has is its memories.
_SUREST_COLUMNS = ("memory", "memories", "memory text", "content", "text")
_COLUMNS = (*_SUREST_COLUMNS, "fact", "facts", "observation", "note", "notes")
_DELIMITERS = ",;\t|"
_HEADER_WITHIN = 10  # lines; a title may stand above it
_NAME = re.compile(r"[^\W\d][\w\-]*(?: [\w()\-]+){0,2}|#|")
_SEVERAL_CELLS = re.compile(rf"[{_DELIMITERS}][^\s{_DELIMITERS}]")
_LIKE_A_DATE = re.compile(r"\d{1,4}[-/.]\d\d?[-/.]\d\d")
_MARKDOWN = re.compile(r"\s*+(?:[-*+•|]\s|\||\d+[.)] |```|~~~|##)")


def read_table(text: str, *, is_named_csv: bool) -> list[Offer] | None:
    """None for text that isn't a table."""
    csv.field_size_limit(TEXT_BYTES)
    lines = plain_lines(text, " ")  # a last tab is an empty cell
    filled = ((number, line) for number, line in enumerate(lines) if line.strip(f" {_DELIMITERS}"))
    top = [(number, line) for number, line in islice(filled, _HEADER_WITHIN) if not line.lower().startswith("sep=")]
    if not top or (not is_named_csv and any(_MARKDOWN.match(line) for _, line in top)):
        return None
    is_quoted = any(line.startswith('"') and line.rstrip(f" {_DELIMITERS}").endswith('"') for _, line in top)
    # Lines of several cells first: "Memories" alone may be the title above the real header.
    for index, (number, line) in sorted(enumerate(top), key=lambda each: not _SEVERAL_CELLS.search(each[1][1])):
        delimiter = max(_DELIMITERS, key=line.count)
        names = [_name(cell) for cell in line.split(delimiter)]
        column = next((names.index(name) for name in _COLUMNS if name in names), None)
        if len(names) == 1:
            is_header = (is_named_csv or is_quoted) and (not index or names[0] in _SUREST_COLUMNS)
        elif is_named_csv and not index:
            is_header = not any(name[:1].isdigit() or name.endswith(".") for name in names)
        else:
            has_rows = all(delimiter in row for _, row in top[index + 1 : index + 2])
            is_header = has_rows and all(map(_NAME.fullmatch, names))
        if column is not None and is_header:
            if names.count(names[column]) > 1:
                raise Unfit(tr("two columns are called “{name}”.", name=names[column]), at_line(number + 1))
            titles = [Title(title.strip(f' "{_DELIMITERS}')) for _, title in top[:index]]
            return [*(title for title in titles if title.text), *_column(lines, number + 1, delimiter, names, column)]
    # Spreadsheets pad each row to the width of the widest.
    padding = next((each for each in _DELIMITERS if all(line.endswith(each) for _, line in top)), "")
    rows = [line.rstrip(padding) for _, line in top]
    for titles_above in (0, 1) if is_named_csv and rows[2:] else (0,):
        if _has_columns(rows[titles_above:], is_named_csv):
            cause = tr(
                "it has several columns, and none is headed “memory” or “text”. Give the right one that heading."
            )
            raise Unfit(cause, at_line(top[titles_above][0] + 1))
    is_all_quoted = all(re.fullmatch(r'"(?:[^"]++|"")*+"', line.strip()) for _, line in top)
    is_one_column = is_all_quoted or (is_named_csv and (is_quoted or padding))
    return list(_column(lines, top[0][0], padding or ",", [""], 0)) if is_one_column else None


def _name(cell: str) -> str:
    return cell.strip(' ":').casefold().replace("_", " ")


def _has_columns(lines: list[str], is_named_csv: bool) -> bool:
    """In prose a space follows a comma, unless it is in a number, and its lines don't all have as many."""
    if not is_named_csv:
        lines = [re.sub(r"(?<=\d),(?=\d{3}\b)", "", line) for line in lines]
    for delimiter in _DELIMITERS if is_named_csv or lines[2:] else "":
        rows = [next(csv.reader([line.strip()], delimiter=delimiter)) for line in lines]
        if len({len(row) for row in rows}) == 1 and rows[0][1:]:
            is_tight = all(not cell.startswith(" ") for row in rows for cell in row[1:])
            if is_tight and not any(re.match(r"\W$|\d+[.)]$", row[0]) for row in rows):
                return True
    return False


def _dated(text: str, dates: list[str]) -> Offer:
    """A date that could be either of two days is kept as it was written."""
    created = next(filter(None, map(moment_of, dates)), 0.0)
    unread = "" if created or not text else next(filter(_LIKE_A_DATE.match, dates), "")
    return Offer(f"[{unread}] {text}" if unread else text, created=created)


def _column(lines: list[str], start: int, delimiter: str, names: list[str], column: int) -> Iterator[Offer]:
    body = "\n".join(lines[start:])
    is_last = column == len(names) - 1  # so an unquoted delimiter can only be part of the memory
    is_spaced = not is_last or (column > 0 and f'{delimiter} "' in body)
    rows = csv.reader(io.StringIO(body), delimiter=delimiter, strict=True, skipinitialspace=is_spaced)
    begins, width = start + 1, len(names)
    state = next((names.index(name) for name in ("state", "status") if name in names), None)
    dates = date_fields(names)
    try:
        for row in rows:
            is_short = len(row) <= column
            if (is_short and any(map(str.strip, row))) or (not is_last and any(map(str.strip, row[width:]))):
                cause = tr("it has {count} cells, and the heading has {width}.", count=len(row), width=width)
                raise Unfit(cause, at_line(begins))
            is_left_out = state is not None and state < len(row) and _name(row[state]) in LEFT_OUT
            if not is_left_out and list(map(_name, row)) != names:  # files that were joined repeat the header
                cells = row[column:] if is_last else row[column : column + 1]
                text = delimiter.join(cells).rstrip(delimiter if is_last else "").strip()
                fields = dict(zip(names, map(str.strip, row), strict=False))
                yield with_fields(_dated(text, [fields.get(name, "") for name in dates]), fields)
            begins = start + rows.line_num + 1
    except csv.Error:
        raise Unfit(tr("a quotation mark isn't closed, or stands in the wrong place."), at_line(begins)) from None
