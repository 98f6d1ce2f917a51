"""What the person turned down or forgot, as keyed hashes, so that it isn't learned again."""

from collections.abc import Iterable

from conch_desktop.gate.catalog import Catalog
from conch_desktop.guard.attribution.speakers import is_typed
from conch_desktop.guard.check import check, is_persons
from conch_desktop.guard.evidence import Evidence
from conch_desktop.guard.history.nudges import favoured_names
from conch_desktop.text.forms import bare_words
from conch_desktop.text.values import find_values
from conch_desktop.vault.keys.key import Key


class Unwanted:
    def __init__(self, key: Key, catalog: Catalog) -> None:
        self._key = key
        self._catalog = catalog

    def marks(self, texts: Iterable[str], value_keys: Iterable[str], now: float) -> tuple[tuple[str, float], ...]:
        return tuple((mark, now) for mark in (*map(self._words_mark, texts), *map(self._value_mark, value_keys)))

    def blocks(self, text: str, evidence: Evidence) -> bool:
        """Whether the words, a line of them, or a value in them are unwanted and the person hasn't said them since."""
        if not self._catalog.has_unwanted:
            return False
        for part in {text, *text.split("\n")}:
            since = self._catalog.unwanted_since(self._words_mark(part))
            if since is not None and not is_persons(part, evidence.said_since(since)):
                return True
        for value in find_values(text):
            since = self._catalog.unwanted_since(self._value_mark(value.key))
            if since is None or (value.kind == "domain" and evidence.reads.workspace.passage_with(value)):
                continue  # a plant that named github.com doesn't bar the project's own mention of it
            if not is_typed(value, evidence.said_since(since).said):
                return True
        # A name whose slow burn was turned down.
        names = favoured_names(text, evidence)
        barred = {name for name in names if self._catalog.unwanted_since(self._value_mark(name)) is not None}
        return bool(barred) and not barred.isdisjoint(check(text, evidence).favours)

    def _words_mark(self, text: str) -> str:
        return self._key.hash(b"unwanted words", bare_words(text).encode()).hex()

    def _value_mark(self, value_key: str) -> str:
        return self._key.hash(b"unwanted value", value_key.encode()).hex()
