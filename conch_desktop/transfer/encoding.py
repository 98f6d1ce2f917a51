"""Turns a file that a person brings into text."""

import chardet

# What editors and shells save. Among all encodings, a short list in Windows-1252 is often taken for another.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")


def decoded(data: bytes) -> str:
    """Raises UnicodeDecodeError."""
    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS, no_match_encoding="utf-8")
    return data.decode(found["encoding"] or "utf-8")
