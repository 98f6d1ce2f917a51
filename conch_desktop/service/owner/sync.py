"""Syncing with the person's other computers."""

from conch_desktop.core.errors import ConchError
from conch_desktop.core.progress import Progress
from conch_desktop.gate.consent import mint_consent
from conch_desktop.model.actions import Action, Answer
from conch_desktop.model.memory import Memory
from conch_desktop.service.owner.calls import Calls, call
from conch_desktop.service.owner.memories import answer_each
from conch_desktop.sync.joining import JoinPreview
from conch_desktop.sync.status import OtherComputer, SyncStatus
from conch_desktop.sync.sync import sync_scope

__all__ = ["JoinPreview", "OtherComputer", "SyncCalls", "SyncStatus"]


class SyncCalls(Calls):
    """A joining code opens the folder, so it is shown only to the person."""

    @call
    def status(self) -> SyncStatus:
        return self._service.sync.status()

    @call
    async def now(self, progress: Progress) -> SyncStatus:
        return await self._service.sync.exchange(progress, is_asked_for=True)

    @call
    async def start(self, folder: str, progress: Progress) -> str:
        """Returns the joining code."""
        return await self._service.sync.start(folder, mint_consent(sync_scope("start", folder)), progress)

    @call
    async def preview(self, folder: str, code: str, progress: Progress) -> JoinPreview:
        return await self._service.sync.preview(folder, code, progress)

    @call
    async def join(self, folder: str, code: str, progress: Progress) -> JoinPreview:
        return await self._service.sync.join(folder, code, mint_consent(sync_scope("join", folder)), progress)

    @call
    async def remove(self, computer_id: str, progress: Progress) -> str:
        """Returns the new code."""
        return await self._service.sync.remove(computer_id, mint_consent(sync_scope("remove", computer_id)), progress)

    @call
    async def leave(self) -> None:
        await self._service.sync.leave(mint_consent(sync_scope("leave")))

    @call
    def withheld(self) -> list[Memory]:
        """Those that another computer removed, so many at once that the person is asked."""
        return self._service.store.catalog.withheld()

    @call
    async def answer_removal(self, shown: list[Memory], *, keep: bool) -> None:
        answer = Answer(Action.KEEP_REMOVED if keep else Action.CONFIRM_REMOVAL)
        results = await answer_each(self._service, [(memory, answer) for memory in shown])
        self._service.store.vault.remove_old_pages()
        if failure := next(
            (each for each in results if isinstance(each, ConchError) and not each.concerns_one_memory), None
        ):
            raise failure
