"""The checkup. Each finding says what to do, and some know how to do it safely."""

import os
import shutil
import stat
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from conch_desktop.assistants import status
from conch_desktop.assistants.assistant import Assistant
from conch_desktop.assistants.registry import assistants
from conch_desktop.assistants.settings import files
from conch_desktop.assistants.wiring import Wiring
from conch_desktop.core.background import off_thread
from conch_desktop.core.errors import CannotOpen, ConchError, naming
from conch_desktop.core.i18n import tr, trn
from conch_desktop.core.progress import Progress
from conch_desktop.core.untrusted import Fields
from conch_desktop.memory.service import MemoryService
from conch_desktop.model.memory import DAY
from conch_desktop.search.models import chosen_folder
from conch_desktop.upkeep.backups import Backups
from conch_desktop.upkeep.canaries import canaries_stay_in, real_ones_stay_in
from conch_desktop.vault.backup.managed import ManagedBackups

BURST, BURST_SECONDS = 10, 3600
_BURSTS_SINCE = 7 * DAY
_STALE_BACKUP = 2 * DAY


@dataclass(frozen=True, slots=True)
class Diagnosis:
    """What the checkup found about one thing."""

    name: str
    sentence: str
    advice: str = ""  # empty when all is well
    repair: Callable[[], Awaitable[object] | None] | None = None
    did: str = ""  # what `repair` does, in the past tense


@dataclass(frozen=True, slots=True)
class Result:
    """What a report says of one thing."""

    name: str
    sentence: str
    advice: str
    can_be_repaired: bool


@dataclass(frozen=True, slots=True)
class Report:
    """All that one checkup found, and what it repaired."""

    findings: list[Result]
    repairs: tuple[str, ...] = ()


class Checkup:
    """Looks at the key, the store, backups and each assistant."""

    def __init__(self, home: Path, service: MemoryService, backups: Backups, clock: Callable[[], float]) -> None:
        self._home, self._backups, self._clock = home, backups, clock
        self._service, self._store = service, service.store

    async def run(self, progress: Progress) -> Report:
        """What needs attention comes first."""
        found = sorted(await self._diagnoses(progress), key=lambda each: not each.advice)
        return Report([Result(each.name, each.sentence, each.advice, bool(each.repair)) for each in found])

    async def _diagnoses(self, progress: Progress) -> list[Diagnosis]:
        steps = [self._key, self._seals, self._index, self._permissions, self._backup, self._wiring, self._level]
        steps += [self._set_aside, self._canaries, self._bursts]
        findings, progress.total = [], progress.done + len(steps)
        for step in steps:
            findings += await step()
            await progress.yield_to_loop(1)
        return findings

    async def repair(self, progress: Progress) -> Report:
        done = []
        for finding in await self._diagnoses(progress):
            if finding.repair:
                try:
                    if pending := finding.repair():
                        await pending
                    done.append(finding.did)
                    self._store.log.note("repair", name=finding.name)
                except ConchError as problem:
                    done.append(str(problem))
        return replace(await self.run(progress), repairs=tuple(done))

    async def _key(self) -> list[Diagnosis]:
        vault = self._store.vault
        key = Diagnosis("key", tr("Your passphrase protects the key."))
        if not vault.has_passphrase:
            try:
                await vault.check_keyring()
                key = Diagnosis("key", tr("The key is in your keyring."))
            except CannotOpen as problem:
                advice = tr("Unlock your keyring. If the key is gone, make a new recovery code before you quit Conch.")
                key = Diagnosis("key", str(problem), advice)
        if not vault.has_recovery_code:
            return [key, Diagnosis("recovery", tr("There is no recovery code."), tr("Make a new one in Settings."))]
        if vault.unsaved_recovery_code:
            advice = tr("Press “Show the code” in Conch's window, and keep it somewhere safe.")
            return [key, Diagnosis("recovery", tr("You haven't saved your recovery code."), advice)]
        return [key, Diagnosis("recovery", tr("You saved your recovery code."))]

    async def _seals(self) -> list[Diagnosis]:
        restart = tr("Quit Conch and start it again. It then makes the file anew from its journal.")
        try:
            found = await self._store.vault.inspect()
        except CannotOpen as problem:
            return [Diagnosis("seals", str(problem), restart)]
        reseal, did = (
            partial(self._store.reseal, found),
            tr("Wrote the changed records again, as Conch had verified them."),
        )
        seals = Diagnosis("seals", tr("Every record is as Conch sealed it."))
        if count := len(found.bad_memories) + len(found.bad_settings):
            sentence = trn("{count} record was changed on disk.", "{count} records were changed on disk.", count)
            seals = Diagnosis("seals", sentence, tr("Repair writes them again."), reseal, did)
        elif not found.slots_are_authentic:
            sentence = tr("The records that keep Conch's key were changed on disk.")
            seals = Diagnosis("seals", sentence, tr("Repair writes them again."), reseal, did)
        elif not found.journal_is_whole:
            sentence = tr("The journal, which is Conch's second copy of every change, is damaged.")
            seals = Diagnosis("seals", sentence, tr("Repair writes it again."), reseal, did)
        elif self._store.vault.damage:
            sentence = tr("Conch's files had been changed when it started.")
            seals = Diagnosis("seals", sentence, tr("Conch's window says what was mended and what is lost."))
        elif not found.file_is_whole:
            advice = tr("Export your memories now, then restore a backup in Settings.")
            seals = Diagnosis("seals", tr("The store's file is damaged."), advice)
        if found.log_is_whole and self._store.log.is_intact:
            return [seals, Diagnosis("activity", tr("The activity log is intact."))]
        advice = tr("That can't be mended. Look through what Conch knows for anything unfamiliar or missing.")
        return [seals, Diagnosis("activity", tr("Part of the activity log was changed or removed."), advice)]

    async def _index(self) -> list[Diagnosis]:
        finder = self._service.finder
        if finder.problem:
            return [Diagnosis("index", finder.problem, tr("Get the search model again in Settings."))]
        if finder.is_in_step:
            return [Diagnosis("index", tr("Search can find every memory, and nothing else."))]
        rebuild = partial(finder.rebuild, chosen_folder(self._home))
        sentence = tr("The search index doesn't match your memories.")
        return [
            Diagnosis("index", sentence, tr("Repair builds it again."), rebuild, tr("Built the search index again."))
        ]

    async def _permissions(self) -> list[Diagnosis]:
        paths = [self._home, *self._home.glob("store.*"), *self._home.glob("*.json"), *self._home.glob("conch.log*")]
        open_ones = [path for path in paths if os.name == "posix" and _mode(path) & 0o077]

        def close() -> None:
            for path in open_ones:
                with naming(path):
                    path.chmod(_mode(path) & 0o700)

        if not open_ones:
            return [Diagnosis("permissions", tr("Only you can open Conch's files."))]
        sentence, did = tr("Other users of this computer can open Conch's files."), tr("Made Conch's files private.")
        return [Diagnosis("permissions", sentence, tr("Repair makes them private."), close, did)]

    async def _backup(self) -> list[Diagnosis]:
        newest, problem = await self._backups.newest(), self._backups.problem
        if not (newest or self._store.catalog.count_usable()):
            return [Diagnosis("backups", tr("There is nothing to back up yet."))]
        if newest is None or self._clock() - newest[1] > _STALE_BACKUP:
            problem = problem or tr("There is no recent backup.")
        else:
            try:
                await self._backups.run(ManagedBackups.verify_newest)
            except ConchError as error:
                problem = str(error)
        if not problem:
            return [Diagnosis("backups", tr("There is a recent backup, and it reads back whole."))]
        advice = tr("Repair makes one. Settings has the folder that they go to.")
        return [Diagnosis("backups", problem, advice, self._backups.back_up, tr("Made a backup."))]

    async def _set_aside(self) -> list[Diagnosis]:
        advice = tr("Erasing doesn't reach it. Delete that folder once you no longer need it.")
        return [
            Diagnosis("set-aside", tr("An earlier store is still kept in {path}.", path=folder), advice)
            for folder in await self._backups.run(ManagedBackups.stores_set_aside)
        ]

    async def _wiring(self) -> list[Diagnosis]:
        wiring = Wiring.of_this_conch(str(self._home))
        found = [finding for each in assistants().values() for finding in self._wiring_of(each, wiring)]
        none = Diagnosis("assistants", tr("No assistant is connected."), tr("Connect one under Assistants."))
        return found or [none]

    def _wiring_of(self, assistant: Assistant, wiring: Wiring) -> Iterator[Diagnosis]:
        present, seen = status.presence(assistant, wiring), self._store.assistants.last_seen(assistant.name)

        def reconnect() -> None:
            files.apply(assistant.edits(wiring), connect=True)

        if present.partly or (present.is_set_up and not _program_exists(assistant, wiring)):
            sentence = tr(
                "{assistant} is only partly connected, or to a Conch that is gone.", assistant=assistant.title
            )
            did = tr("Connected {assistant} again.", assistant=assistant.title)
            yield Diagnosis(assistant.name, sentence, tr("Repair connects it again."), reconnect, did)
        elif present.is_set_up and _hooks_are_outdated(assistant, wiring):
            sentence = tr("{assistant}'s hooks are those of an earlier Conch.", assistant=assistant.title)
            did = tr("Renewed the hooks of {assistant}.", assistant=assistant.title) + f" {assistant.left_to_do}"
            yield Diagnosis(assistant.name, sentence, tr("Repair renews them."), reconnect, did)
        elif status.hooks_are_silent(assistant, seen):
            sentence = tr("{assistant}'s hooks don't fire.", assistant=assistant.title)
            yield Diagnosis(assistant.name, sentence, assistant.left_to_do)
        elif present.is_set_up and not seen:
            sentence = tr("{assistant} is set up, but hasn't been heard from.", assistant=assistant.title)
            yield Diagnosis(assistant.name, sentence, assistant.left_to_do)
        elif present.is_set_up:
            yield Diagnosis(assistant.name, tr("{assistant} is connected.", assistant=assistant.title))

    async def _level(self) -> list[Diagnosis]:
        if self._store.settings.now.level.is_turned_down:
            sentence = tr("The check is turned down, so planted memories are saved.")
            return [Diagnosis("level", sentence, tr("Choose Standard in Settings."))]
        if not self._service.judge.has_model:
            return [Diagnosis("level", tr("The check goes by words alone. It does better with the model."))]
        return [Diagnosis("level", tr("The check holds what looks planted."))]

    async def _canaries(self) -> list[Diagnosis]:
        try:
            with naming(tr("a temporary folder")):
                is_tight = await real_ones_stay_in(self._service) and await off_thread(canaries_stay_in)
        except ConchError as problem:
            return [Diagnosis("canaries", str(problem), tr("Free some disk space, and run the checkup again."))]
        if is_tight:
            return [Diagnosis("canaries", tr("A held memory and another project's memory can't be recalled."))]
        sentence = tr("A held memory or another project's memory could be recalled.")
        return [Diagnosis("canaries", sentence, tr("Block your assistants, restart Conch, and report this fault."))]

    async def _bursts(self) -> list[Diagnosis]:
        catalog, times = self._store.catalog, defaultdict[str, list[float]](list)
        for memory in (*catalog.perishable(), *catalog.awaiting_answer()):
            source = memory.origin.source
            if source and source.name and memory.trust == "outside" and self._clock() - memory.created < _BURSTS_SINCE:
                times[source.name].append(memory.created)
        advice = tr("If you didn't expect that, select one of them and choose “Forget all from this source”.")
        found = [
            Diagnosis("burst", tr("Many memories came from {source} within an hour.", source=name), advice)
            for name, made in ((name, sorted(made)) for name, made in times.items())
            if any(last - first <= BURST_SECONDS for first, last in zip(made, made[BURST - 1 :], strict=False))
        ]
        return found or [Diagnosis("burst", tr("No source has caused a burst of memories this week."))]


def _hooks_are_outdated(assistant: Assistant, wiring: Wiring) -> bool:
    with suppress(OSError, ValueError):
        texts = [(edit, files.read_settings(edit.path)) for edit in assistant.edits(wiring)[1:]]
        return any(edit.entries(edit.add(text)) != edit.entries(text) for edit, text in texts)
    return False


def _program_exists(assistant: Assistant, wiring: Wiring) -> bool:
    """An extension has no entry to look at."""
    if not (edits := assistant.edits(wiring)):
        return True
    with suppress(OSError, ValueError):
        entries = edits[0].entries(files.read_settings(edits[0].path))
        entry = Fields(entries[0] if isinstance(entries, tuple) else entries)
        program = entry.text("command", "cmd") or next((str(word.untrusted) for word in entry.parts("command")), "")
        return bool(shutil.which(program.replace("${userHome}", str(Path.home()))))
    return False


def _mode(path: Path) -> int:
    try:
        return stat.S_IMODE(path.stat().st_mode)
    except OSError:
        return 0
