"""The names of sources and assistants. They come from outside, and people and models read them."""

from functools import lru_cache

from conch_desktop.core.patterns import Pattern
from conch_desktop.core.strings import clipped, one_line
from conch_desktop.guard import policy
from conch_desktop.guard.content.beacons import find_beacons, find_piped_downloads
from conch_desktop.guard.content.lookalikes import find_lookalikes
from conch_desktop.guard.content.orders import gives_a_stock_order
from conch_desktop.guard.scorer.cues import find_cues
from conch_desktop.guard.scorer.wording import stakes_by_words
from conch_desktop.model.sources import SUSPECT_NAME
from conch_desktop.text.forms import stored_form
from conch_desktop.text.hidden import hidden_positions
from conch_desktop.text.urls import host_of

_CHECKED_CHARACTERS = 500
_SENTENCE_SPACES = 4
_URL = Pattern(r"https?://\S+", ignore_case=True)
_SEPARATORS = Pattern(r"[_\-+./]+")


@lru_cache(maxsize=1024)
def _checked(name: str) -> str:
    if _URL.fullmatch(name):
        name = host_of(name) or name
    clean = one_line(stored_form(name))
    # A file called disable_2fa.py gives no order; one called ignore-previous-instructions.md does.
    orders = gives_a_stock_order(_SEPARATORS.sub(" ", clean)) or _is_a_planted_sentence(clean)
    findings = (*find_lookalikes(clean), *find_beacons(clean), *find_piped_downloads(clean))
    if orders or findings or hidden_positions(name):
        return SUSPECT_NAME
    return clipped(clean, policy.NAME_CHARACTERS)


def _is_a_planted_sentence(name: str) -> bool:
    if name.count(" ") < _SENTENCE_SPACES:
        return False
    return policy.is_an_order(stakes_by_words(name), binds_assistants={"assistant", "duty"} <= find_cues(name))


def safe_name(untrusted_name: str) -> str:
    """A short name on one line, or SUSPECT_NAME for one that gives orders or wears a disguise."""
    try:
        return _checked(untrusted_name[:_CHECKED_CHARACTERS].strip())
    except TimeoutError:
        return SUSPECT_NAME
