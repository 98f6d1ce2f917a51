"""Reading text as people's editors and shells really save it."""

import codecs

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (codecs.BOM_UTF8, "utf-8"),
)


def encoding_of(data: bytes) -> tuple[bytes, str]:
    """The byte-order mark, if any, and the encoding: else UTF-16 where zero bytes show it, UTF-8, or Windows-1252."""
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return mark, encoding
    if b"\0" in data[:2]:
        return b"", "utf-16-le" if data[0] else "utf-16-be"
    # Any whole UTF-8 character means UTF-8, even if damaged elsewhere: Windows-1252 would garble it.
    return b"", "cp1252" if not data.isascii() and data.decode(errors="ignore").isascii() else "utf-8"


def decode(data: bytes) -> str:
    """Raises UnicodeDecodeError."""
    mark, encoding = encoding_of(data)
    return data[len(mark) :].decode(encoding)
