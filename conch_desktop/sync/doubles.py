"""Makes one of what two computers each had by itself: the same words, or the same repository."""

from collections.abc import Iterable, Iterator

from conch_desktop.gate.automatic import lost_its_place_for_nothing, most_trusted
from conch_desktop.gate.requests import Request
from conch_desktop.memory.projects import Projects
from conch_desktop.model.actions import Action
from conch_desktop.model.project import Checkout, Project, name_in
from conch_desktop.store.store import Store

_UNITED_AT_ONCE = 25


def uniting_memories(store: Store, memory_ids: list[str]) -> Iterator[None]:
    """Yields often, so that the caller can give way. Raises CouldNotSave."""
    catalog = store.catalog
    while catalog.index_some():
        yield
    for start in range(0, len(memory_ids), _UNITED_AT_ONCE):
        some = memory_ids[start : start + _UNITED_AT_ONCE]
        twins = map(catalog.twins, filter(None, map(catalog.usable, some + _reinstate(store, some))))
        if kept := {most_trusted(each) for each in twins if len(each) > 1}:
            store.tidy(*(Request(Action.UNITE, memory) for memory in kept))
        yield


def _reinstate(store: Store, memory_ids: list[str]) -> list[str]:
    """Don't wins over Remember for a correction, and then the memory that it corrected must come back."""
    catalog = store.catalog
    related = {each for arrived in memory_ids for each in (catalog.get(arrived), *catalog.predecessors(arrived))}
    if lost := [each for each in related if each and lost_its_place_for_nothing(each, catalog)]:
        store.tidy(*(Request(Action.REINSTATE, memory) for memory in lost))
    return [memory.id for memory in lost]


def uniting_projects(store: Store, projects: Projects) -> Iterator[None]:
    """Follows the merges that other computers made, and merges what is plainly one repository."""
    records, catalog = store.projects, store.catalog
    elsewhere = [each for each in records if each.portraits and not (each.checkouts or each.merged_into)]
    for theirs in elsewhere:
        here = (each for each in records if each.key != theirs.key and not each.merged_into)
        if ours := next((each for each in here if _is_one_repository(each.checkouts, theirs)), None):
            projects.merge(max(ours.key, theirs.key), min(ours.key, theirs.key))
            yield
    waiting = {memory.project for memory in catalog.awaiting_answer() if not memory.held_write}
    for project in records:
        into = _merged_into(project.key, store)
        if into != project.key and (project.checkouts or catalog.usable_in(project.key) or project.key in waiting):
            projects.merge(project.key, into)
            yield


def set_namesakes_apart(theirs: Iterable[Project], store: Store, projects: Projects) -> None:
    """Two computers may have unrelated repositories at one path. Call it before anything of theirs comes in."""
    for project in theirs:
        ours = [each for each in store.projects.get(project.key).checkouts if each.birth]
        known = [each.checkout for each in project.portraits if each.checkout.birth]
        is_a_copy = not {each.birth for each in ours}.isdisjoint(each.birth for each in known)
        if ours and known and "\t" not in project.key and not (is_a_copy or _is_one_repository(ours, project)):
            projects.give_new_key(project.key)


def _is_one_repository(checkouts: Iterable[Checkout], theirs: Project) -> bool:
    return any(_are_clones(ours, each.checkout) for ours in checkouts for each in theirs.portraits)


def _are_clones(one: Checkout, other: Checkout) -> bool:
    if one.origin and other.origin and not (one.origin_is_a_folder or other.origin_is_a_folder):
        return one.origin == other.origin
    return name_in(one.folder) == name_in(other.folder) and not set(one.commits).isdisjoint(other.commits)


def _merged_into(key: str, store: Store) -> str:
    """Two computers may have merged two projects each the other way round. Then the first by key stays."""
    path: list[str] = []
    while key not in path:
        path.append(key)
        key = store.projects.get(key).merged_into or key
    return min(path[path.index(key) :])
