"""Making and restoring backups."""

import time
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import msgspec

from conch_desktop.core.background import off_thread
from conch_desktop.core.errors import CannotOpen, FileProblem
from conch_desktop.core.i18n import tr
from conch_desktop.core.progress import Progress
from conch_desktop.gate import from_backups, rows
from conch_desktop.model.memory import State
from conch_desktop.model.options import Level
from conch_desktop.service.owner.calls import Calls, call
from conch_desktop.settings.options import OPTION_PREFIX
from conch_desktop.settings.sync import SYNC_ROW
from conch_desktop.vault import switching
from conch_desktop.vault.backup.managed import ManagedBackups
from conch_desktop.vault.backup.restoring import OpenedBackup, StagedStore
from conch_desktop.vault.database import opening
from conch_desktop.vault.ledger.chain import MEMORIES, SETTINGS
from conch_desktop.vault.location import backup_folder

__all__ = ["BackupCalls", "RestorePreview", "backup_folder"]


@dataclass(frozen=True, slots=True)
class RestorePreview:
    """What restoring a backup would do."""

    path: Path
    made: float
    memories: int
    waiting: int
    left_behind: int  # usable now, and not in the backup
    level: Level
    lowers_the_level: bool


class BackupCalls(Calls):
    """Restoring works while the store is locked, too."""

    @call
    async def last_made(self) -> float | None:
        newest = await self._service.backups.newest()
        return newest[1] if newest else None

    @call
    async def back_up(self) -> Path:
        return await self._service.backups.back_up()

    @call
    async def preview_restore(self, path: Path, code: str) -> RestorePreview | None:
        """None if it takes a recovery code, and `code` is empty."""
        backup = await self._open(path, code)
        return await self._preview(path, backup) if backup else None

    @call
    async def restore(self, seen: RestorePreview, code: str, passphrase: str | None, progress: Progress) -> None:
        """With no keyring for another store's key, it fails with a CannotOpen that asks for `passphrase`."""
        host, backup = self._host, await self._open(seen.path, code)
        if not backup or (backup.made, (await self._preview(seen.path, backup)).level) != (seen.made, seen.level):
            raise FileProblem(tr("{path} has changed since, so nothing was restored.", path=seen.path))
        if host.service:  # or the key of a computer that has been removed would come back into use
            backup.keep_setting(SYNC_ROW, msgspec.json.encode(host.service.store.sync.link))
        passphrase = passphrase or host.unlocker.passphrase
        staged = await off_thread(partial(backup.stage, host.home, passphrase, progress, time.time()))
        try:
            keep_as = await self._keep_the_present(staged)
            progress.advance(0)
        except BaseException:
            switching.discard(staged.folder)
            raise
        host.close_store()
        try:
            with opening():
                switching.switch_to(host.home, staged.folder, keep_as=keep_as)
        except CannotOpen as problem:
            host.offer(problem)
        else:
            host.offer(staged.key)

    async def _open(self, path: Path, code: str) -> OpenedBackup | None:
        if service := self._host.service:
            return await service.store.open_backup(path, code)
        admit = partial(from_backups.admitted, present={}, now=time.time())
        return await off_thread(partial(OpenedBackup.open, path, code, admit, None))

    async def _preview(self, path: Path, backup: OpenedBackup) -> RestorePreview:
        store = self._host.service.store if self._host.service else None
        present = store.catalog.all_usable() if store else []
        present_level = store.settings.now.level if store else Level.STANDARD

        def count() -> RestorePreview:
            states = {name: rows.decode(row)[-1].memory.state for name, row in backup.table(MEMORIES).items()}
            usable, waiting = (list(states.values()).count(state) for state in (State.USABLE, State.WAITING))
            left_behind = sum(states.get(memory.id) is not State.USABLE for memory in present)
            level_row = backup.table(SETTINGS).get(f"{OPTION_PREFIX}level")
            level = Level(msgspec.json.decode(level_row)["value"]) if level_row else Level.STANDARD
            return RestorePreview(path, backup.made, usable, waiting, left_behind, level, level.is_below(present_level))

        return await off_thread(count)

    async def _keep_the_present(self, staged: StagedStore) -> str:
        """As a backup where the new store could erase from one. Otherwise it says how the files are to be kept."""
        if staged.is_another or not self._host.service:
            return switching.SET_ASIDE
        try:
            await self._host.service.backups.run(ManagedBackups.back_up_before_restoring)
        except CannotOpen:
            return switching.DAMAGED
        return ""
