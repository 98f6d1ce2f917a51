"""Starting, joining and leaving, and the rounds in between. Use it on the service thread."""

import asyncio
import logging
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from conch_desktop.core.background import without_full_collections
from conch_desktop.core.errors import ConchError, CouldNotSave, FileProblem, naming
from conch_desktop.core.i18n import tr
from conch_desktop.core.progress import Progress
from conch_desktop.gate.consent import Consent, Scope, spend_consent
from conch_desktop.memory.projects import Projects
from conch_desktop.settings.sync import Group, Link
from conch_desktop.store.store import Store
from conch_desktop.sync import doubles
from conch_desktop.sync.computers import Computers
from conch_desktop.sync.exchange import Exchange, KeyRetired
from conch_desktop.sync.folder import Folder
from conch_desktop.sync.joining import JoinPreview, preview_join
from conch_desktop.sync.sealing import Kind, SyncKey
from conch_desktop.sync.status import OtherComputer, State, SyncStatus
from conch_desktop.sync.survey import Survey
from conch_desktop.vault.keys.key_slots import new_recovery_code

LOOK_SECONDS = 5.0
_GATHER_SECONDS = 1.0  # changes that come together share a file
_log = logging.getLogger(__name__)


def sync_scope(action: str, subject: str = "") -> Scope:
    return Scope("sync", action, subject)


class Sync:
    """What the person asks of it raises a ConchError to refuse. A round's failure is only reported, in `status`."""

    def __init__(self, home: Path, store: Store, projects: Projects, tell: Callable[[], None] = lambda: None) -> None:
        """`tell` is called when `status` has changed."""
        self._home, self._store, self._projects, self._tell = home, store, projects, tell
        self._computers = Computers(store)
        self._exchange: Exchange | None = None
        self._problem: str | None = None  # None until the first round has ended
        self._busy, self._has_news = asyncio.Lock(), asyncio.Event()
        self._told = SyncStatus()
        store.rewrites.add(lambda _: self._has_news.set())

    @property
    def _link(self) -> Link:
        return self._store.sync.link

    def status(self) -> SyncStatus:
        link, withheld, now = self._link, len(self._store.catalog.withheld()), self._store.clock()
        if not link.folder:
            return SyncStatus(withheld=withheld)
        state: State = "starting" if self._problem is None else "problem" if self._problem else "ok"
        problem, era = self._problem or "", self._computers.era
        if link.needs_code:
            state, problem = "needs-code", tr("A computer was removed, so this one needs the new code to go on.")
        others = (OtherComputer(c.id, c.name, min(c.heard, now), c.era < era) for c in self._computers.others())
        status = SyncStatus(state, link.folder, problem, tuple(others), withheld=withheld)
        if not self._exchange:
            return status
        return replace(
            status, unsent=len(self._exchange.records.holdings.unwritten), files=self._exchange.survey.oddities()
        )

    async def run(self) -> None:
        """Until it is cancelled."""
        while True:
            self._has_news.clear()
            try:
                await self.exchange(Progress())
            except Exception:
                _log.exception("A round of sync failed")
                self._problem = tr("Conch failed to sync; its log file has the place.")
            with suppress(TimeoutError):
                await asyncio.wait_for(self._has_news.wait(), LOOK_SECONDS if self._link.folder else None)
                await asyncio.sleep(_GATHER_SECONDS)

    async def exchange(self, progress: Progress, *, is_asked_for: bool = False) -> SyncStatus:
        """Reads and writes the folder once."""
        async with self._busy:
            await self._round(progress, is_asked_for=is_asked_for)
        return self.status()

    async def start(self, path: str, consent: Consent, progress: Progress) -> str:
        """Returns the joining code. For the folder that is in use already, that is all it does."""
        spend_consent(consent, sync_scope("start", path))
        async with self._busy:
            folder, code = self._folder(path), new_recovery_code()
            if self._link.folder == str(folder.path) and not self._link.needs_code:
                return self._link.code
            self._refuse_a_second_folder()
            survey = Survey(folder, SyncKey(code))
            with naming(folder.path):
                await folder.make()
                await survey.look()
            if survey.count(Kind.OTHER_KEY) or survey.oddities().not_here_yet:
                raise FileProblem(
                    tr("Conch already syncs through this folder. Join it with its code, or choose another.")
                )
            await self._record_projects(progress)
            self._use(Link(str(folder.path), code, group=self._own_group()), "sync-started")
            await self._round(progress)
            if problem := self._problem:
                await self._say_goodbye()
                self._stop()
                raise FileProblem(problem)
        return code

    async def preview(self, path: str, code: str, progress: Progress) -> JoinPreview:
        with without_full_collections():
            return await preview_join(self._folder(path), SyncKey(code), self._store, progress)

    async def join(self, path: str, code: str, consent: Consent, progress: Progress) -> JoinPreview:
        """Also for taking up a new code, and for following the folder to a new place."""
        spend_consent(consent, sync_scope("join", path))
        async with self._busy:
            link, folder, group = self._link, str(self._folder(path).path), self._own_group()
            is_the_same_key = SyncKey(link.code).tag == SyncKey(code).tag
            if folder != link.folder and not (is_the_same_key or link.needs_code):
                self._refuse_a_second_folder()
            preview = await self.preview(path, code, progress)
            if folder == link.folder and not is_the_same_key:
                group |= _retiring(link.code)
            await self._record_projects(progress)
            doubles.set_namesakes_apart(preview.projects.values(), self._store, self._projects)
            self._use(Link(folder, code.strip().upper(), group=group), "sync-joined")
            await self._round(progress)
        return preview

    async def remove(self, computer_id: str, consent: Consent, progress: Progress) -> str:
        """Returns the new code, which each of the other computers then needs."""
        spend_consent(consent, sync_scope("remove", computer_id))
        async with self._busy:
            await self._round(progress)  # what is under the old key is read for the last time
            if problem := self.status().problem:
                raise FileProblem(problem)
            if not (computer := next((each for each in self._computers.others() if each.id == computer_id), None)):
                raise ConchError(tr("There is no such computer."))
            link = self._link
            self._use(Link(link.folder, new_recovery_code(), group=link.group | _retiring(link.code)), "sync-removed")
            self._computers.remove(computer)
            await self._round(progress)
        return self._link.code

    async def leave(self, consent: Consent) -> None:
        """The memories stay. The last computer to leave takes Conch's files out of the folder."""
        spend_consent(consent, sync_scope("leave"))
        async with self._busy:
            await self._round(Progress())
            if not self.status().problem:
                await self._say_goodbye()
            self._stop()

    async def _round(self, progress: Progress, *, is_asked_for: bool = False) -> None:
        link = self._link
        if link.folder and not link.needs_code:
            self._exchange = self._exchange or Exchange(self._home, self._store, self._projects, self._computers)
            try:
                with without_full_collections():
                    await self._exchange.run(progress, is_asked_for=is_asked_for)
                self._problem = ""
            except KeyRetired:
                self._use(replace(self._link, needs_code=True), "sync-needs-code")
            except (OSError, CouldNotSave) as error:
                self._problem = _in_words(error, link.folder)
        self._tell_of_changes()

    async def _say_goodbye(self) -> None:
        """If the folder can't be written, the others go on listing this computer."""
        if not (exchange := self._exchange):
            return
        with suppress(OSError):
            if self._computers.others():
                exchange.records.speak(is_leaving=True)
                await exchange.write(Progress())
            else:
                for name in exchange.survey.ours():
                    await exchange.folder.remove(name)

    async def _record_projects(self, progress: Progress) -> None:
        """A project that hasn't been opened since Conch began to record them is known only by its path."""
        for key in self._store.catalog.projects():
            if key not in self._store.projects and os.path.isdir(key):
                self._projects.key_of(key)
                await progress.yield_to_loop()

    def _use(self, link: Link, action: str) -> None:
        self._store.sync.change(link, action)
        if self._exchange:
            self._exchange.records.close()
        self._exchange = self._problem = None
        self._has_news.set()

    def _stop(self) -> None:
        """The other computers' keys for what was turned down are still needed."""
        self._use(Link(group=Group(self._link.group.mark_keys)), "sync-left")
        self._computers.clear()
        self._tell_of_changes()

    def _tell_of_changes(self) -> None:
        if (status := self.status()) != self._told:
            self._told = status
            self._tell()

    def _own_group(self) -> Group:
        return self._link.group | Group(frozenset([self._store.vault.key_of_marks.hex()]))

    def _folder(self, path: str) -> Folder:
        place = Path(os.path.abspath(os.path.expanduser(path)))
        if place.is_relative_to(os.path.abspath(self._home)):
            raise FileProblem(tr("Conch's own folder must never be synced. Choose one outside it."))
        return Folder(place, self._home)

    def _refuse_a_second_folder(self) -> None:
        if self._link.folder:
            raise FileProblem(tr("Conch already syncs through {path}. Stop that first.", path=self._link.folder))


def _retiring(code: str) -> Group:
    key = SyncKey(code)
    return Group(retired=frozenset([(key.tag, key.proof_of_retirement)]))


def _in_words(error: OSError | CouldNotSave, folder: str) -> str:
    if isinstance(error, CouldNotSave):
        return str(error)
    if isinstance(error, FileNotFoundError | NotADirectoryError):
        return tr("The folder {path} isn't there.", path=folder)
    return tr("Conch can't use {path}: {cause}.", path=folder, cause=error.strerror or error)
