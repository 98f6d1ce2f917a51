"""Which folder this store syncs through, and the keys that go with that."""

from collections.abc import Callable, Iterable

import msgspec

from conch_desktop.settings.rows import SettingRows

SYNC_ROW = "sync"


class Group(msgspec.Struct, frozen=True):
    """What the computers that sync know in common. It only grows. All of it is in hex."""

    mark_keys: frozenset[str] = frozenset()  # each computer's key for the hashes of what was turned down
    retired: frozenset[tuple[str, str]] = frozenset()  # of each key that was replaced: its tag, and the proof of that

    def __or__(self, other: "Group") -> "Group":
        return Group(self.mark_keys | other.mark_keys, self.retired | other.retired)


class Link(msgspec.Struct, frozen=True):
    """With no `folder`, this store doesn't sync."""

    folder: str = ""
    code: str = ""
    needs_code: bool = False  # a computer was removed elsewhere, so `code` is no longer the one
    group: Group = Group()


class SyncSetting:
    """The link in force."""

    def __init__(self, rows: SettingRows, know_mark_keys: Callable[[Iterable[bytes]], None]) -> None:
        self._rows, self._know_mark_keys = rows, know_mark_keys
        self._use(msgspec.convert(rows.get(SYNC_ROW), Link))

    def change(self, link: Link, action: str) -> None:
        """`action` is for the log. Raises CouldNotSave."""
        if link != self.link:
            self._rows.update(SYNC_ROW, msgspec.to_builtins(link), {"action": action})
            self._use(link)

    def _use(self, link: Link) -> None:
        self.link = link
        self._know_mark_keys(map(bytes.fromhex, link.group.mark_keys))
