"""Importing and exporting."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from conch_desktop.core.background import off_thread
from conch_desktop.core.errors import naming
from conch_desktop.core.files import write_whole
from conch_desktop.core.progress import Progress
from conch_desktop.gate.consent import mint_consent
from conch_desktop.gate.requests import Request
from conch_desktop.model.actions import Action
from conch_desktop.model.memory import Memory
from conch_desktop.service.owner.calls import Calls, call
from conch_desktop.text.forms import stored_form, written_form
from conch_desktop.transfer.discovery import find_sources
from conch_desktop.transfer.offers import Offer
from conch_desktop.transfer.plan import Item, Plan, compare, judged, plan_for, split

__all__ = ["Item", "Plan", "TransferCalls"]


class TransferCalls(Calls):
    """Nothing is imported but by `import_memories`, and then only what the person ticked."""

    @call
    async def find_sources(self) -> list[Path]:
        return await off_thread(find_sources)

    @call
    async def plan(self, sources: Sequence[Path | str], progress: Progress) -> Plan:
        """Each source is a path, or pasted text."""
        service = self._service
        return await plan_for(service.store, sources, progress, await service.judge.loaded(), service.projects.key_of)

    @call
    async def reword(self, item: Item, text: str) -> list[Item]:
        """The item to take its place in the plan."""
        return await self._judged([replace(item.offer, text=written_form(text), caveat="")])

    @call
    async def split(self, item: Item) -> list[Item]:
        return await self._judged([offer for offer in split(item.offer) if stored_form(offer.text)])

    @call
    def import_memories(self, ticked: Sequence[Memory]) -> list[Memory]:
        """Those that came in: words that Conch knows are skipped."""
        request = Request(Action.IMPORT, ticked[0], others=tuple(ticked[1:]))
        return self._service.store.answer(request, mint_consent(request.scope))

    @call
    async def export(self, form: str, path: Path) -> None:
        text = await self._service.export(form)
        with naming(path):
            await off_thread(lambda: write_whole(path, text.encode()))

    async def _judged(self, offers: list[Offer]) -> list[Item]:
        encoder = await self._service.judge.loaded()
        items = await off_thread(lambda: [judged(offer, encoder) for offer in offers])
        return [compare(item, self._service.store) for item in items]
