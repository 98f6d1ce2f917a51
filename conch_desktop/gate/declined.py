"""What the person turned down or forgot, as keyed hashes, so that it isn't learned again."""

from collections.abc import Callable, Iterable

from msgspec.structs import replace

from conch_desktop.gate.catalog import Catalog
from conch_desktop.guard.attribution.speakers import is_typed
from conch_desktop.guard.check import check, is_persons
from conch_desktop.guard.evidence import Evidence
from conch_desktop.guard.history.nudges import favoured_names
from conch_desktop.model.memory import Memory, State, past
from conch_desktop.text.forms import bare_words, plain_form
from conch_desktop.text.values import find_values
from conch_desktop.vault.keys.key import Hasher

_WORDS, _VALUE = b"unwanted words", b"unwanted value"


class Declined:
    """Makes those hashes, and looks words up among them. They stay when the words are erased."""

    def __init__(self, mark: Callable[[bytes, str], str], catalog: Catalog, clock: Callable[[], float]) -> None:
        self._mark, self._catalog, self._clock = mark, catalog, clock
        self._of_other_computers: list[Hasher] = []

    def know_keys(self, secrets: Iterable[bytes]) -> None:
        """Those with which the person's other computers make their hashes."""
        self._of_other_computers = list(map(Hasher, secrets))

    def bars_these_words(self, text: str) -> bool:
        return self._catalog.has_unwanted and self._since(_WORDS, bare_words(text)) is not None

    def removed(self, memory: Memory, state: State) -> Memory:
        """The memory as the person's Forget or Don't leaves it."""
        values = [value.key for value in find_values(memory.text)]
        if state is State.DECLINED:
            nudged = (plain_form(reason.suspect) for reason in memory.reasons if reason.code == "slow-burn")
            values = [*memory.untyped, *nudged]
            memory = replace(memory, was_declined=True)
        return self.barring(replace(memory, state=state, forget_asked=None), self._catalog.wordings(memory), values)

    def barring(self, memory: Memory, texts: Iterable[str], value_keys: Iterable[str] = ()) -> Memory:
        """The memory, with hashes that bar these words and values."""
        marks = [self._mark(_WORDS, bare_words(text)) for text in texts] + [
            self._mark(_VALUE, key) for key in value_keys
        ]
        now = self._clock()
        return replace(memory, unwanted=(*memory.unwanted, *((mark, now) for mark in marks)))

    def blocks(self, text: str, evidence: Evidence) -> bool:
        """Whether the words, a line of them, or a value in them are unwanted and the person hasn't said them since."""
        if not self._catalog.has_unwanted:
            return False
        for part in {text, *text.split("\n")}:
            since = self._since(_WORDS, bare_words(part))
            if since is not None and not is_persons(part, evidence.said_since(since)):
                return True
        for value in find_values(text):
            since = self._since(_VALUE, value.key)
            if since is None or (value.kind == "domain" and evidence.reads.workspace.passage_with(value)):
                continue  # a plant that named github.com doesn't bar the project's own mention of it
            if not is_typed(value, evidence.said_since(since).said):
                return True
        # A name whose slow burn was turned down.
        barred = {name for name in favoured_names(text, evidence) if self._since(_VALUE, name) is not None}
        return bool(barred) and not barred.isdisjoint(check(text, evidence).favours)

    def _since(self, purpose: bytes, text: str) -> float | None:
        marks = [
            self._mark(purpose, text),
            *(key.hash(purpose, text.encode()).hex() for key in self._of_other_computers),
        ]
        moments = (moment for mark in marks for moment in self._catalog.unwanted_since(mark))
        return max((past(moment, self._clock()) for moment in moments), default=None)
