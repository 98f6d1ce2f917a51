"""Fitting text on a line."""


def one_line(text: str) -> str:
    return " ".join(text.split())


def clipped(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"
