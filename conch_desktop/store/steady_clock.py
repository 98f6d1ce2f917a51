"""The time by which memories expire and are erased. It doesn't follow a clock that has suddenly leapt ahead."""

from collections.abc import Callable
from contextlib import suppress

from conch_desktop.core.errors import CouldNotSave
from conch_desktop.model.memory import DAY
from conch_desktop.vault.side_table import SideTable

LEAP_SECONDS = 180 * DAY
DOUBT_SECONDS = 3 * DAY  # a computer that was really away so long is believed after this
_ROW = "clock"


class SteadyClock:
    """The wall clock, except that after a leap it stands still until the new time has lasted a few days."""

    def __init__(self, wall_clock: Callable[[], float], table: SideTable, last_known: float) -> None:
        self._wall_clock, self._table = wall_clock, table
        believed, doubted = table.load(_ROW) or (last_known, 0.0)
        self._believed, self._doubted = float(believed), float(doubted)

    def __call__(self) -> float:
        now = self._wall_clock()
        has_lasted = DOUBT_SECONDS <= now - self._doubted <= LEAP_SECONDS
        if now - self._believed <= LEAP_SECONDS or has_lasted:
            if self._doubted or abs(now - self._believed) > DAY:
                self._note(now, 0.0)
            return now
        if not 0 <= now - self._doubted < DOUBT_SECONDS:
            self._note(self._believed, now)
        return self._believed

    def _note(self, believed: float, doubted: float) -> None:
        self._believed, self._doubted = believed, doubted
        with suppress(CouldNotSave):
            self._table.save(_ROW, [believed, doubted])
