"""Fitting text on a line."""

import hashlib


def one_line(text: str) -> str:
    return " ".join(text.split())


def clipped(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def digest(text: str) -> str:
    """Stands for `text` where only sameness matters. Unlike `hash`, it is the same after a restart."""
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=12).hexdigest()
