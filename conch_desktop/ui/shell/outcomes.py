"""What the foot of the window says after a change to one memory or many."""

from collections.abc import Sequence

from conch_desktop.core.i18n import tr, trn
from conch_desktop.model.memory import Memory
from conch_desktop.ui.widgets.phrases import date, project_name, quoted


def forgot(memories: Sequence[Memory]) -> str:
    return tr("Forgot {memory}.", memory=_named(memories))


def kept(memories: Sequence[Memory]) -> str:
    if until := memories[0].expires:
        return tr("Keeping {memory} until {date}.", memory=_named(memories), date=date(until))
    return tr("Keeping {memory} for good.", memory=_named(memories))


def claimed(memories: Sequence[Memory]) -> str:
    return tr("Keeping {memory} as your own words.", memory=_named(memories))


def pinned(memories: Sequence[Memory]) -> str:
    return tr("Pinned {memory}.", memory=_named(memories))


def unpinned(memories: Sequence[Memory]) -> str:
    return tr("Unpinned {memory}.", memory=_named(memories))


def marked(memories: Sequence[Memory]) -> str:
    if memories[0].private:
        return tr("Marked {memory} as private.", memory=_named(memories))
    return tr("{memory} is no longer private.", memory=_named(memories))


def moved(memories: Sequence[Memory]) -> str:
    if project := memories[0].project:
        return tr("Moved {memory} to {project}.", memory=_named(memories), project=project_name(project))
    return tr("Moved {memory} to everywhere.", memory=_named(memories))


def restored(memories: Sequence[Memory]) -> str:
    if all(memory.is_usable for memory in memories):
        return tr("Brought back {memory}.", memory=_named(memories))
    return tr("Brought back {memory}. What you had turned down is under Waiting.", memory=_named(memories))


def erased(memories: Sequence[Memory]) -> str:
    return trn("Erased {count} memory for good.", "Erased {count} memories for good.", len(memories))


def _named(memories: Sequence[Memory]) -> str:
    return quoted(memories[0].text) if len(memories) == 1 else trn("{count} memory", "{count} memories", len(memories))
