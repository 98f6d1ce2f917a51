"""Which assistant was shown which memory, and when. Written a moment later, so that recall never waits for the disk."""

import json
import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import astuple, dataclass
from itertools import takewhile

from conch_desktop.core.errors import CouldNotSave
from conch_desktop.vault.side_table import SideTable

_MOST_ASSISTANTS = 20
_log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Showing:
    """When, and how often, one assistant was shown one memory."""

    first: float
    last: float
    times: int

    def then(self, later: "Showing") -> "Showing":
        return Showing(self.first, later.last, self.times + later.times)


class AccessLog:
    """For each memory, the assistants that were shown it."""

    def __init__(self, table: SideTable) -> None:
        self._table = table
        self._unsaved: defaultdict[str, dict[str, Showing]] = defaultdict(dict)

    @property
    def has_unsaved(self) -> bool:
        return bool(self._unsaved)

    def note(self, memory_ids: Iterable[str], client: str, now: float) -> None:
        for memory_id in memory_ids:
            _merge(self._unsaved[memory_id], client, Showing(now, now, 1))

    def of(self, memory_id: str) -> dict[str, Showing]:
        """By assistant, the latest last."""
        shown = {client: Showing(*fields) for client, fields in (self._table.load(memory_id) or {}).items()}
        for client, showing in self._unsaved.get(memory_id, {}).items():
            _merge(shown, client, showing)
        return shown

    def shown_since(self, moment: float) -> Iterator[float]:
        """When each memory was last shown, back to `moment`. A row is saved anew at each showing, so order tells."""
        self.save()
        latest = (max(Showing(*fields).last for fields in row.values()) for row in self._table.newest_first())
        return takewhile(lambda last: last >= moment, latest)

    def erase(self, memory_id: str) -> None:
        self._unsaved.pop(memory_id, None)
        with suppress(CouldNotSave):  # the row has no words
            self._table.save_many({memory_id: None})

    def save(self) -> None:
        rows = {
            memory_id: json.dumps({client: astuple(showing) for client, showing in self.of(memory_id).items()}).encode()
            for memory_id in self._unsaved
        }
        try:
            self._table.save_many(rows)
        except CouldNotSave as error:
            _log.warning("What assistants were shown wasn't saved yet: %s", error)
        else:
            self._unsaved.clear()


def _merge(shown: dict[str, Showing], client: str, showing: Showing) -> None:
    earlier = shown.pop(client, None)
    shown[client] = earlier.then(showing) if earlier else showing
    if len(shown) > _MOST_ASSISTANTS:
        del shown[next(iter(shown))]
