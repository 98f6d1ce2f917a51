"""The computers that sync, as each last described itself."""

import socket
from collections.abc import Iterator

import msgspec
from msgspec.structs import replace

from conch_desktop.store.store import Store
from conch_desktop.sync.batch import Computer

_ROW = "sync computers"


class Computers:
    """They are kept in the store too, so that they can be listed while the folder is away."""

    def __init__(self, store: Store) -> None:
        self._store, self.own_id = store, store.vault.computer
        self._all = {each.id: each for each in msgspec.convert(store.upkeep.load(_ROW) or [], list[Computer])}

    def __iter__(self) -> Iterator[Computer]:
        return iter(self._all.values())

    def get(self, computer_id: str) -> Computer | None:
        return self._all.get(computer_id)

    @property
    def era(self) -> int:
        return len(self._store.sync.link.group.retired)

    def others(self) -> list[Computer]:
        return [each for each in self if each.id != self.own_id and not each.is_gone]

    def receive(self, theirs: Computer) -> None:
        """Raises CouldNotSave, as do the methods below."""
        ours = self.get(theirs.id)
        if ours is None or ours < theirs:
            self._save(self._all | {theirs.id: theirs})

    def speak(self, *, is_leaving: bool = False) -> None:
        own = self.get(self.own_id)
        era, count = (max(own.era, self.era), own.count + 1) if own else (self.era, 0)
        self.receive(Computer(self.own_id, era, count, is_leaving, self._store.clock(), socket.gethostname()))

    def remove(self, computer: Computer) -> None:
        self.receive(replace(computer, era=max(computer.era, self.era), count=computer.count + 1, is_gone=True))

    def clear(self) -> None:
        self._save({})

    def _save(self, computers: dict[str, Computer]) -> None:
        self._store.upkeep.save(_ROW, msgspec.to_builtins(list(computers.values())))
        self._all = computers
