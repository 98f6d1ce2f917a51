"""Reads the dates that files give their memories. A time with no zone is taken as UTC."""

import re
from datetime import UTC, datetime
from typing import Any

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?:{'|'.join(_MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?"
_DAY = r"\d\d?(?:st|nd|rd|th|\.)?"
_CLOCK = r"[T ]\d\d:\d\d[\d:.]*(?:Z|[+-]\d\d:?\d\d)?"
_IN_FIGURES = rf"\d{{4}}[-/.]\d\d?(?:[-/.]\d\d?)?(?:{_CLOCK})?|\d\d?[-/.]\d\d?[-/.]\d{{4}}"
_DATE = rf"{_IN_FIGURES}|(?:{_DAY}[ -]{_MONTH},?|{_MONTH} {_DAY},?)[ -]\d{{4}}"
_LOOSE_DATE = rf"{_DATE}|\d{{4}}|\d\d?/\d\d?/\d\d|{_MONTH} \d{{4}}"
_NO_DATE = r"(?:date )?(?:unknown|not available)(?: date)?|no date|undated|n/a"
DATED = re.compile(
    rf"(?:\[~?(?:({_LOOSE_DATE})|{_NO_DATE})(?:, [^\]\n]{{1,20}})?\](?!\()|\(({_DATE})\))[.:]?\s*(?:[-–—:]\s+)?"
    rf"|({_DATE})(?::|\s[-–—])\s+",
    re.IGNORECASE,
)
_WEEKDAY = r"(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?,? )?"
_OPENS_WITH_DATE = re.compile(rf"[\[(]?{_WEEKDAY}({_DATE}|{_MONTH} \d{{4}})\b[\])]?[\s:,–—-]*", re.IGNORECASE)
_WHOLE = re.compile(rf"{_WEEKDAY}({_LOOSE_DATE})(?:,? \d\d?:\d\d.{{0,15}})?", re.IGNORECASE)
# The fields and columns that say when a memory was made, surest first, in lower case and without separators.
_FIELDS = ("createdat", "created", "createtime", "createdon", "datecreated", "timestamp", "date", "savedat", "saved")
_FIELDS_OF_CHANGE = ("added", "dateadded", "updatedat", "updated", "modified")
_EARLIEST = 100_000_000.0  # a smaller number in a record is a year or a count
_SPREADSHEET_DAY_OF_1970 = 25569
_LATEST = 32_000_000_000.0
_NOON = 12  # so that a day with no time is the same day in nearly every zone


def moment_of(value: Any) -> float:
    """Seconds since 1970. It is 0 for what isn't a time since then, and for 01/02/2024, which may be either day."""
    try:
        seconds = _written(value.strip()) if isinstance(value, str) else float(value)
    except (ValueError, TypeError, OverflowError, OSError):
        return 0.0
    seconds = seconds / 1000 if seconds > _LATEST else seconds  # JavaScript counts milliseconds
    return seconds if 1 < seconds < _LATEST else 0.0


def date_fields(names: list[str]) -> list[str]:
    """Those of `names` that may say when a memory was made, surest first."""
    plain = {re.sub(r"[ _-]", "", name.lower()): name for name in names}
    return [plain[name] for name in (*_FIELDS, *_FIELDS_OF_CHANGE) if name in plain]


def made_at(fields: dict[str, Any]) -> float:
    """When a record or front matter says that it was made, or 0."""
    moments = (moment_of(fields[name]) for name in date_fields(list(fields)))
    return next((moment for moment in moments if moment > _EARLIEST), 0.0)


def without_date(text: str) -> tuple[str, float]:
    """The text after its leading date, and that date. One that can't be read stays in the text."""
    if not (found := DATED.match(text)):
        return text, 0.0
    written = found[1] or found[2] or found[3]
    moment = moment_of(written)
    return (text, 0.0) if written and not moment else (text[found.end() :], moment)


def heading_without_date(heading: str) -> tuple[str, float]:
    """Likewise for a heading or a file's name, which may be only a date."""
    found = _OPENS_WITH_DATE.match(heading)
    return (heading[found.end() :], moment) if found and (moment := moment_of(found[1])) else (heading, 0.0)


def as_iso(moment: float) -> str | None:
    return datetime.fromtimestamp(moment, UTC).isoformat() if moment else None


def _written(text: str) -> float:
    if re.fullmatch(r"\d{9,13}(?:\.\d+)?", text):
        return float(text)
    if re.fullmatch(r"[3-6]\d{4}(?:[.,]\d+)?", text):  # a spreadsheet counts days
        return ((int(text[:5]) - _SPREADSHEET_DAY_OF_1970) * 24 + _NOON) * 3600.0
    if re.match(r"\d{4}-\d\d-\d\d[T ]\d\d:", text):
        time = datetime.fromisoformat(text.upper().removesuffix(" UTC"))
        return time.replace(tzinfo=time.tzinfo or UTC).timestamp()
    if not (found := _WHOLE.fullmatch(text)):
        return 0.0
    return datetime(*_day(re.sub(_CLOCK, "", found[1])), _NOON, tzinfo=UTC).timestamp()


def _day(text: str) -> tuple[int, int, int]:
    """The year, month and day; the first, where one is left out. Raises ValueError."""
    numbers = [int(number) for number in re.findall(r"\d+", text)]
    if named := re.search(_MONTH, text, re.IGNORECASE):
        return numbers[-1], _MONTHS.index(named[0][:3].lower()) + 1, numbers[0] if numbers[1:] else 1
    if text[:4].isdecimal():
        year, month, day = [*numbers, 1, 1][:3]
        return year, month, day
    first, second, year = numbers
    if "." in text or first > len(_MONTHS) or first == second:
        return year, second, first
    if second > len(_MONTHS):
        return year, first, second
    raise ValueError(text)
