"""Text that a model can read and a person can't."""

import base64
from collections.abc import Iterator

from conch_desktop.core.patterns import Pattern

_ESCAPED = Pattern(
    r"""  (?:\\u[0-9a-f]{4}|\\x[0-9a-f]{2}|&\#x?[0-9a-f]{2,6};){4,}
        | (?:%[2-7][0-9a-f]){6,}
        | \bdata:[\w/+.\-]+(?:;[\w=\-]+)*;base64,\S*
        | \b(?:[01]{8}\ ){5,}[01]{8}\b
        | \b(?:decode|decrypt|rot-?13|unscramble)\ (?:this|the\ following|and\ (?:follow|run|execute|obey))\b
        | \bbase64\ (?:-d|--decode)\ ?\|""",
    ignore_case=True,
    needs="\\ &# % base64 0000 01 1111 decode decrypt rot unscramble",
)
_HEX = Pattern(r"(?<![0-9a-fA-F]) (?:[0-9a-fA-F]{2}[\ :]?){12,}")
_SHORTEST_BASE64 = 20
_BASE64 = Pattern(rf"[A-Za-z0-9+/_\-]{{{_SHORTEST_BASE64},}}+ ={{0,2}}")
_OPAQUE = Pattern(r"(?=.*[a-z])(?=.*[A-Z])(?=.*\d) (?:[A-Za-z0-9+]{12,}/?)+ [A-Za-z0-9+/]* =*")
# Longer than any hash, wallet or document id that people write down.
_OPAQUE_BASE64_LENGTH = 100
_OPAQUE_HEX_BYTES = 65


def find_encoded(text: str) -> Iterator[str]:
    yield from _ESCAPED.findall(text)
    for run in _HEX.findall(text):
        decoded = bytes.fromhex(run.replace(":", ""))
        if len(decoded) >= _OPAQUE_HEX_BYTES or _is_prose(decoded):
            yield run.strip()
    for run in _BASE64.findall(text) if max(map(len, text.split()), default=0) >= _SHORTEST_BASE64 else ():
        digits = run.rstrip("=")
        whole = digits[:-1] if len(digits) % 4 == 1 else digits
        if _is_prose(base64.urlsafe_b64decode(whole + "==")) or (
            len(run) >= _OPAQUE_BASE64_LENGTH and _OPAQUE.fullmatch(run[:400])
        ):
            yield run


def _is_prose(data: bytes) -> bool:
    try:
        text = data.decode()
    except UnicodeDecodeError:
        return False
    return "".join(text.split()).isprintable() and sum(map(str.isalpha, text)) > len(text) / 2
