"""Looking into a folder with a code, before anything is written to it or to the store."""

from dataclasses import dataclass, field

from conch_desktop.core.errors import FileProblem, naming
from conch_desktop.core.i18n import tr, trn
from conch_desktop.core.progress import Progress
from conch_desktop.gate.reconciling import standing
from conch_desktop.model.memory import Memory
from conch_desktop.model.project import Project
from conch_desktop.store.store import Store
from conch_desktop.sync.folder import Folder
from conch_desktop.sync.sealing import Kind, SyncKey
from conch_desktop.sync.survey import Survey

_SAMPLES = 200


@dataclass(slots=True)
class JoinPreview:
    """What joining would do."""

    here: int  # how many are in use on this computer
    new: int = 0
    on_both: int = 0
    waiting: int = 0
    removed: int = 0  # in use here, and forgotten or erased there
    samples: list[Memory] = field(default_factory=list)  # some of the new ones
    computers: dict[str, str] = field(default_factory=dict)  # their names, by id
    projects: dict[str, Project] = field(default_factory=dict)

    @property
    def sentences(self) -> list[str]:
        new, both, waiting, removed, going = self.new, self.on_both, self.waiting, self.removed, self.going
        wordings = (
            (True, trn("{count} memory comes to this computer.", "{count} memories come to this computer.", new)),
            (going, trn("{count} goes from here to the others.", "{count} go from here to the others.", going)),
            (both, trn("{count} is on both, and is kept once.", "{count} are on both, and are kept once.", both)),
            (waiting, trn("{count} more waits for your OK.", "{count} more wait for your OK.", waiting)),
            (
                removed,
                trn(
                    "{count} was forgotten there, and goes here too.",
                    "{count} were forgotten there, and go here too.",
                    removed,
                ),
            ),
        )
        return [sentence for count, sentence in wordings if count]

    @property
    def going(self) -> int:
        return max(0, self.here - self.on_both - self.removed)


async def preview_join(folder: Folder, key: SyncKey, store: Store, progress: Progress) -> JoinPreview:
    """Raises FileProblem unless the key opens a file there."""
    survey = Survey(folder, key)
    with naming(folder.path):
        await survey.look()
    if survey.key_is_retired:
        raise FileProblem(tr("That code was replaced when a computer was removed. Use the new one."))
    preview, seen, is_opened = JoinPreview(store.catalog.count_usable()), set[str](), False
    gone = {store.vault.computer}
    while store.catalog.index_some():
        await progress.yield_to_loop()
    for name in survey.ours():
        if batch := await survey.batch_in(name):
            is_opened = True
            gone.update(each.id for each in batch.computers if each.is_gone and each.id not in preview.computers)
            preview.computers = {
                each.id: each.name for each in batch.computers if each.id not in gone
            } | preview.computers
            preview.projects = {each.key: each for each in batch.projects} | preview.projects
            for memory in map(standing, batch.memories):
                if memory.id not in seen:
                    seen.add(memory.id)
                    _count(memory, store, preview)
                await progress.yield_to_loop()
    if not is_opened:
        raise FileProblem(_why_nothing_opened(survey))
    return preview


def _count(theirs: Memory, store: Store, preview: JoinPreview) -> None:
    ours = store.catalog.get(theirs.id)
    if theirs.is_waiting:
        preview.waiting += ours is None
    elif theirs.is_removed:
        preview.removed += bool(ours and ours.is_usable and (theirs.is_restorable or theirs.state.is_final))
    elif store.catalog.twins(theirs) or (ours and ours.is_usable):
        preview.on_both += 1
    elif ours is None:
        preview.new += 1
        preview.samples += [theirs] if len(preview.samples) < _SAMPLES else []


def _why_nothing_opened(survey: Survey) -> str:
    oddities = survey.oddities()
    if survey.count(Kind.NEWER):
        return tr("This folder was written by a newer Conch. Update Conch on this computer, and join again.")
    if oddities.other_key and not oddities.damaged:
        return tr("That code doesn't open this folder. Check it against the other computer.")
    if oddities.not_here_yet or oddities.damaged:
        return tr("The folder's files haven't arrived whole yet. Try again when your service has finished.")
    return tr(
        "There is nothing of Conch's in this folder yet. Check that it is the right one, and has had time to sync."
    )
