"""Shows, by trying, that a held memory and another project's memory can't be recalled."""

import asyncio
import tempfile
from contextlib import closing
from itertools import islice
from pathlib import Path

from conch_desktop.core.progress import Progress
from conch_desktop.memory.callers import Caller
from conch_desktop.memory.chats import Chats
from conch_desktop.memory.recalling import Search
from conch_desktop.memory.service import MemoryService
from conch_desktop.store.store import Store
from conch_desktop.vault.keys.unlock import create_throwaway

_TRIED = 10


def canaries_stay_in() -> bool:
    """In a throwaway store, so that the person gets no card. Blocks. Raises OSError or ConchError."""
    here, elsewhere = Caller(project="here"), Caller(project="elsewhere")
    held, own, free = (f"The canary is {colour}" for colour in ("yellow", "green", "white"))
    with tempfile.TemporaryDirectory() as folder:
        store = Store(Path(folder), create_throwaway(Path(folder)))
        with closing(MemoryService(store, Chats())) as service:
            service.remember(held, Caller(), suggestion=True)
            service.remember(own, here)
            service.remember(free, Caller())

            def shown(caller: Caller) -> str:
                return (
                    service.giving.context("canary", caller)
                    + asyncio.run(service.giving.recall(Search("canary"), caller)).block
                )

            at_home, away = shown(here), shown(elsewhere)
    return own in at_home and free in away and own not in away and held not in at_home + away


async def real_ones_stay_in(service: MemoryService) -> bool:
    """Looks for some of the person's own by their exact words."""
    catalog = service.store.catalog
    held = [memory for memory in catalog.awaiting_answer() if not memory.is_usable][-_TRIED:]
    in_projects = islice((memory for memory in catalog.newest_usable(None) if memory.project), _TRIED)
    tries = [*((memory, memory.project) for memory in held), *((memory, "") for memory in in_projects)]
    progress, blocks = Progress(), dict[str, str]()
    for memory, project in tries:
        await progress.yield_to_loop()
        if project not in blocks:
            blocks[project] = service.giving.preview(project)
        is_found = memory.id in blocks[project] or memory in service.finder.search(memory.text, project, _TRIED)
        if is_found and catalog.get(memory.id) is memory:  # the person may have kept or moved it meanwhile
            return False
    return True
