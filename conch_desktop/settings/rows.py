"""The rows of the settings table, as they were verified and have been written since."""

from collections.abc import Callable, Iterable, Iterator

from conch_desktop.vault.ledger.chain import Entry, Row
from conch_desktop.vault.vault import RowWrite, Table


class SettingRows:
    """A row for each setting, so that damage to one resets no other. A row keeps fields that Conch doesn't know."""

    def __init__(self, table: Table, loaded: dict[str, Row], clock: Callable[[], float]) -> None:
        self._table, self._rows, self._clock = table, loaded, clock

    def get(self, row_id: str) -> Row:
        return self._rows.get(row_id, {})

    def beginning_with(self, prefix: str) -> Iterator[tuple[str, Row]]:
        """Each such row, with the rest of its id."""
        return ((row_id.removeprefix(prefix), row) for row_id, row in self._rows.items() if row_id.startswith(prefix))

    def update(self, row_id: str, fields: Row, entry: Entry) -> None:
        """Raises CouldNotSave."""
        row = self.get(row_id) | fields
        self._table.write([RowWrite(row_id, row, entry | {"at": self._clock()})])
        self._rows[row_id] = row

    def reseal(self, row_ids: Iterable[str]) -> None:
        entry = {"action": "reseal", "at": self._clock()}
        self._table.write([RowWrite(row_id, self._rows.get(row_id), entry) for row_id in row_ids])
