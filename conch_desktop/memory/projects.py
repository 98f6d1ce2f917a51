"""A project is a repository, wherever it is and whatever its folder is called. docs/recall.md has the rules."""

import logging
import os
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from msgspec.structs import replace

from conch_desktop.core.errors import CouldNotSave
from conch_desktop.core.strings import digest
from conch_desktop.gate.requests import Request
from conch_desktop.memory.checkouts import commits_in, main_folder, read_checkout
from conch_desktop.model.actions import Action
from conch_desktop.model.events import MemoryChanged
from conch_desktop.model.memory import State
from conch_desktop.model.project import Checkout, Project, key_for, name_in
from conch_desktop.search.questions import parts_to_search_by
from conch_desktop.store.store import Store
from conch_desktop.text.words import words

_MOST_CHECKOUTS = 12
_MOST_UNRECORDED = 1000
_log = logging.getLogger(__name__)


class Projects:
    """Says which project a folder belongs to. One is recorded only once it has a memory or a setting."""

    def __init__(self, store: Store) -> None:
        self._store, self._records = store, store.projects
        self._unrecorded: dict[str, Checkout] = {}
        self._keys: dict[Checkout, str] = {}  # as the records stood at `_keys_at`
        self._keys_at = -1
        store.changes.add(self._follow)

    def key_of(self, folder: str | None) -> str:
        """Empty for no folder."""
        if not folder:
            return ""
        seen = read_checkout(main_folder(folder))
        if self._keys_at != self._records.changes or len(self._keys) > _MOST_UNRECORDED:
            self._keys, self._keys_at = {}, self._records.changes
        if seen not in self._keys:
            self._keys[seen] = self._place(seen)
        return self._keys[seen]

    def get(self, key: str) -> Project:
        if seen := self._unrecorded.get(key):
            return replace(self._records.get(key), checkouts=self._records.get(key).checkouts or (seen,))
        return self._records.get(key)

    def listed(self) -> list[Project]:
        """Those with usable memories, and those that are switched off."""
        keys = {*self._store.catalog.projects(), *(project.key for project in self._records if project.is_off)}
        return sorted(map(self.get, keys), key=lambda project: (project.title.casefold(), project.key))

    def names(self) -> dict[str, str]:
        """By key. Namesakes go by their folders."""
        listed = self.listed()
        counts = Counter(project.title for project in listed)
        return {project.key: project.title if counts[project.title] == 1 else project.folder for project in listed}

    def folders_of(self, key: str) -> list[str]:
        """Those that are there now; or else the last that it was seen in."""
        return [each.folder for each in self.get(key).checkouts if _as_it_is_now(each)] or [self.get(key).folder]

    def folder_of(self, key: str) -> str:
        """Where it is now, for an export. One whose folder another project has taken is told apart by its key."""
        project = self.get(key)
        living = [each.folder for each in project.checkouts if _as_it_is_now(each)]
        is_taken = any(_as_it_is_now(c) for p in self._records for c in p.checkouts if c.folder == project.folder)
        return living[-1] if living else f"{project.folder} (earlier)" if is_taken else project.folder

    def named_in(self, text: str, own_key: str) -> dict[str, str]:
        """The projects that `text` names, with the name that it uses. None, for a chat that has a project itself."""
        own = self.get(own_key)
        if own.checkouts and own.checkouts[-1].birth:
            return {}
        typed = " ".join(["", *words(" ".join(parts_to_search_by(text))), ""])
        # A plain folder is a project only if it has notes, and is none to the projects inside it.
        has_notes = own_key in self._store.catalog.projects()
        named = {}
        for project in self.listed():
            is_inside = project.folder.startswith(os.path.join(own.folder, ""))
            names = (project.title, name_in(project.folder))
            name = next((name for name in names if words(name) and f" {' '.join(words(name))} " in typed), "")
            if name and project.key != own_key and not project.is_off and (is_inside or not has_notes):
                named[project.key] = name
        return named

    def merge(self, key: str, into: str) -> None:
        """From now on the folders of `key` are those of `into`, and so are its memories. Raises CouldNotSave."""
        merged, staying = self._checkouts_here(key), self._checkouts_here(into)
        together = tuple(replace(each, joined_by="") for each in (*merged, *staying))
        self._records.note_checkouts(into, together[-_MOST_CHECKOUTS:])
        self._relink(key, into)
        self._unrecorded.pop(key, None)
        self._records.note_merged(key, into)

    def give_new_key(self, key: str) -> None:
        """For one whose key another computer uses for an unrelated repository. Raises CouldNotSave."""
        new_key = key_for(self.get(key).checkouts[-1], is_the_first_there=False)
        self._relink(key, new_key)
        self._records.note_new_key(key, new_key)

    def _checkouts_here(self, key: str) -> tuple[Checkout, ...]:
        project = self.get(key)
        return project.checkouts or (() if project.portraits else (read_checkout(key),))

    def _recognisable(self) -> list[Project]:
        """One that has only been seen on other computers goes by what those say of it."""
        return [
            replace(project, checkouts=project.checkouts or tuple(each.checkout for each in project.portraits))
            for project in self._records
            if project.checkouts or not project.merged_into
        ]

    def _place(self, seen: Checkout) -> str:
        projects = self._recognisable()
        project = next((p for p in projects if any(_is_the_same_folder(seen, each) for each in p.checkouts)), None)
        if project and _has_parted_from(seen, project):
            self._note(project.key, [each for each in project.checkouts if each.folder != seen.folder])
            projects, project = self._recognisable(), None
        project = project or _project_of_a_new_folder(seen, projects)
        # Before Conch recorded projects, a memory had its folder's path for a key.
        is_the_first_there = seen.folder not in self._records
        if project is None:
            # Another computer may be giving the same path to an unrelated repository right now.
            may_clash = bool(self._store.sync.link.folder and seen.birth and not self._has_memories(seen.folder))
            key = key_for(seen, is_the_first_there=is_the_first_there and not may_clash)
            self._unrecorded = dict([*self._unrecorded.items(), (key, seen)][-_MOST_UNRECORDED:])
            if self._has_memories(key):
                self._note(key, [seen])
            return key
        if known := next((each for each in project.checkouts if _is_the_same_folder(seen, each)), None):
            seen = replace(seen, joined_by=known.joined_by) if os.path.exists(seen.folder) else known
        else:
            was_moved = any(each.birth == seen.birth for each in project.checkouts)
            seen = replace(seen, joined_by="" if was_moved else seen.origin)
        with suppress(CouldNotSave):  # it is tried again when the repository next changes
            if is_the_first_there and not known:
                self._relink(seen.folder, project.key)
            self._note(project.key, _with(seen, self._records.get(project.key).checkouts))
        return project.key

    def _has_memories(self, key: str) -> bool:
        return bool(self._store.catalog.usable_in(key))

    def _relink(self, key: str, into: str) -> None:
        memories = (revisions[-1].memory for revisions in self._store.catalog.all_revisions().values())
        moving = (each for each in memories if each.project == key and each.state is not State.WITHHELD)
        self._store.tidy(*(Request(Action.RELINK, each, project=into) for each in moving if not each.held_write))

    def _follow(self, change: MemoryChanged) -> None:
        if (key := change.after.project) in self._unrecorded and not self._records.get(key).checkouts:
            self._note(key, [self._unrecorded.pop(key)])

    def _note(self, key: str, checkouts: Sequence[Checkout]) -> None:
        try:
            self._records.note_checkouts(key, tuple(checkouts[-_MOST_CHECKOUTS:]))
        except CouldNotSave as error:
            _log.warning("A project's folders weren't saved: %s", error)


def _is_the_same_folder(seen: Checkout, known: Checkout) -> bool:
    """Also a plain folder that has since become a repository, and one that isn't on this computer."""
    return seen.folder == known.folder and (known.birth in ("", seen.birth) or not os.path.exists(seen.folder))


def _as_it_is_now(known: Checkout) -> Checkout | None:
    """None if it has gone, or another has its place."""
    now = read_checkout(known.folder)
    return now if now.birth == known.birth and os.path.exists(known.folder) else None


def _project_of_a_new_folder(seen: Checkout, projects: Sequence[Project]) -> Project | None:
    if not seen.birth:
        return None
    # One question to git rules out nearly all of them.
    present = commits_in(seen.folder, {commit for p in projects for each in p.checkouts for commit in each.commits})
    for project in projects:
        has_its_history = any(not present.isdisjoint(each.commits) for each in project.checkouts)
        may_be = has_its_history or any(
            each.birth == seen.birth or (seen.origin and each.origin == seen.origin) for each in project.checkouts
        )
        if may_be and _belongs(seen, project, present, has_its_history=has_its_history):
            return project
    return None


def _belongs(seen: Checkout, project: Project, present: set[str], *, has_its_history: bool) -> bool:
    """Shared history alone isn't enough, since two repositories that began from one template have that too."""
    living = list(filter(None, map(_as_it_is_now, project.checkouts)))
    if any(each.birth == seen.birth for each in project.checkouts) and all(x.birth != seen.birth for x in living):
        return True  # it was moved
    others = living or project.checkouts
    origins = {each.origin for each in others} | {digest(each.folder) for each in project.checkouts}
    if (seen.origin and seen.origin in origins) or digest(seen.folder) in origins:
        # Another repository may have taken a folder's place, which seldom happens to an address.
        return has_its_history or not (seen.origin_is_a_folder or digest(seen.folder) in origins)
    for other in others:
        is_where_it_was = bool(seen.commits) and seen.commits[:1] == other.commits[:1]
        has_two_origins = bool(seen.origin and other.origin)
        if living and is_where_it_was and not has_two_origins:
            return True  # a mount, or a copy
        if not living and other.commits and other.commits[0] in present and not has_two_origins:
            return True
    return False


def _has_parted_from(seen: Checkout, project: Project) -> bool:
    """Whether it and the project were clones of one template, and each now has a remote and commits of its own."""
    template = next(each for each in project.checkouts if _is_the_same_folder(seen, each)).joined_by
    others = (_as_it_is_now(each) for each in project.checkouts if each.folder != seen.folder and not each.joined_by)
    if not (template and template != seen.origin and (other := next(filter(None, others), None))):
        return False
    if other.origin == template or (seen.origin and seen.origin in (other.origin, digest(other.folder))):
        return False
    return not (commits_in(seen.folder, other.commits[:1]) or commits_in(other.folder, seen.commits[:1]))


def _with(seen: Checkout, checkouts: Sequence[Checkout]) -> list[Checkout]:
    """Of a folder that it was moved from only the path is kept, since a clone may have that for its remote."""
    if seen in checkouts:
        return list(checkouts)
    others = [each for each in checkouts if each.folder != seen.folder]
    left = [each for each in others if each.birth == seen.birth and not _as_it_is_now(each)]
    return [*(Checkout(each.folder, each.birth) if each in left else each for each in others), seen]
