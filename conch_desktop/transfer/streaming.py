"""Reads a long JSON list one entry at a time.

ijson would do this, but it rejects half a surrogate pair, which exports have wherever a message was cut short.
"""

import json
import re
from collections.abc import Callable, Iterator
from itertools import count
from typing import Any

from conch_desktop.core.i18n import tr
from conch_desktop.transfer import offers as limits
from conch_desktop.transfer.offers import MIB, Unfit

_BETWEEN = re.compile(r"\s*([\[,\]]?)\s*")
_CUT_WITHIN = 16  # characters; an error this near the end may only mean that more must be read


def entries(read: Callable[[int], str]) -> Iterator[tuple[str, Any]]:
    """Each with its place. `read` gives about that many characters, and none at the end. Raises Unfit."""
    decoder, text, at = json.JSONDecoder(strict=False), "", 0
    for number in count(1):
        place = tr("entry {number}", number=number)
        broken = Unfit(tr("its JSON is broken or cut short."), place)
        while True:
            between = _BETWEEN.match(text, at)
            sign, start = (between[1], between.end()) if between else ("", at)
            try:
                if sign == "]" and number > 1:
                    return
                if start < len(text) and sign != ("[" if number == 1 else ","):
                    raise broken
                value, at = decoder.raw_decode(text, start)
                break
            except json.JSONDecodeError as error:
                if error.pos < len(text) - _CUT_WITHIN and not error.msg.startswith("Unterminated"):
                    raise broken from None
            except (RecursionError, ValueError):
                raise broken from None
            text, at = text[at:], 0
            if len(text) >= limits.RECORD_BYTES:
                raise Unfit(tr("it is larger than {limit} MiB.", limit=limits.RECORD_BYTES // MIB), place)
            if not (more := read(min(max(MIB, len(text)), limits.RECORD_BYTES - len(text)))):
                raise broken
            refuse_too_many_parts(text := text + more, place)
        yield place, value


def refuse_too_many_parts(text: str, place: str = "") -> None:
    """Each takes twenty times its size once it is parsed."""
    if text.count("[") + text.count("{") > limits.JSON_CONTAINERS:
        raise Unfit(tr("it has more than {limit:,} objects and lists.", limit=limits.JSON_CONTAINERS), place)
