"""Unlocking, the passphrase and the recovery code."""

from contextlib import suppress

from conch_desktop.core.errors import ConchError
from conch_desktop.service.owner.calls import Calls, call
from conch_desktop.vault.keys.key_slots import new_recovery_code

__all__ = ["KeyCalls", "new_recovery_code"]


class KeyCalls(Calls):
    """They take passphrases and codes, and never give a key. An `Opened` event says that the store has opened."""

    def has_store(self) -> bool:
        return self._host.unlocker.has_store

    @call
    def try_again(self) -> None:
        self._host.unlocker.try_again()

    @call
    async def use_passphrase(self, passphrase: str) -> None:
        """Where there is no store yet, it makes one."""
        await self._host.unlocker.use_passphrase(passphrase)

    @call
    async def use_recovery_code(self, code: str, new_passphrase: str | None) -> None:
        await self._host.unlocker.use_recovery_code(code, new_passphrase)

    @call
    def start_again(self) -> None:
        """Sets a store that won't open aside, and makes a new one."""
        self._host.close_store()
        self._host.unlocker.start_again()

    @call
    async def check_passphrase(self, passphrase: str) -> None:
        await self._service.store.vault.check_passphrase(passphrase)

    @call
    async def change_passphrase(self, present: str, new: str) -> None:
        store = self._service.store
        await store.vault.change_passphrase(present, new)
        if self._host.unlocker.passphrase:
            self._host.unlocker.passphrase = new
        store.log.note("new-passphrase")

    @call
    def note_recovery_code_saved(self) -> None:
        self._service.store.vault.note_recovery_code_saved()
        self._service.store.log.note("recovery-code-saved")

    @call
    async def replace_recovery_code(self, code: str, passphrase: str) -> None:
        """Call it once the person has saved `code`. Their passphrase is needed, if they have one, for the new key."""
        service = self._service
        async with service.backups.working:
            await service.store.vault.begin_epoch(code, passphrase)
        with suppress(ConchError):  # the checkup says why, and it is tried again each hour
            await service.backups.bring_up_to_date()
