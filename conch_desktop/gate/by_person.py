"""The outcome of each of the person's answers. The gate has spent their consent by the time that these run."""

from msgspec.structs import replace

from conch_desktop.core.errors import AlreadyKnown, WordsChanged
from conch_desktop.gate import automatic, erasing, history, replacing
from conch_desktop.gate.catalog import Catalog
from conch_desktop.gate.requests import Decide, Moment, Outcome, Redaction, Request, Step, validated
from conch_desktop.guard.check import check_own_words
from conch_desktop.guard.preferences import find_preferences
from conch_desktop.model.actions import Action
from conch_desktop.model.held_write import FileChange, HeldWrite
from conch_desktop.model.memory import Memory, Origin, State
from conch_desktop.model.reasons import NeedsAnyway
from conch_desktop.text.values import find_values


def _add_own(request: Request, moment: Moment) -> Outcome:
    blank = Memory(request.memory.id, trust="person", origin=Origin("window"), created=moment.now)
    added = _reworded(blank, request, moment)
    _refuse_a_twin(added, moment.catalog)
    return [Step(Action.ADD_OWN, _confirmed(added))]


def _import(request: Request, moment: Moment) -> Outcome:
    """Words that Conch knows are skipped. Nothing in a file says how far it is to be trusted."""
    new: dict[tuple[str, str], Memory] = {}
    for offered in (request.memory, *request.others):
        text = validated(offered.text)[1]
        known = moment.catalog.with_words(text, offered.project)
        if not (known and known.is_usable):
            fresh = Memory(offered.id, text, offered.kind, offered.project, State.USABLE, "unverified", offered.origin)
            created = min(offered.created or moment.now, moment.now)
            marks = {"pinned": offered.pinned, "expires": offered.expires, "private": offered.private}
            new[text, offered.project] = replace(fresh, created=created, **marks)
    return [Step(Action.IMPORT, memory) for memory in new.values()]


def _keep(request: Request, moment: Moment) -> Outcome:
    memory = request.memory
    if memory.is_refused and request.action is not Action.KEEP_ANYWAY:
        raise NeedsAnyway(memory.reasons)
    return _accepted(request, replace(memory, trust="person" if memory.trust == "person" else "kept"), moment)


def _claim(request: Request, moment: Moment) -> Outcome:
    memory = request.memory
    if memory.is_refused:
        raise NeedsAnyway(memory.reasons)
    return _accepted(request, automatic.as_theirs(memory, find_preferences(memory.text).items(), moment.now), moment)


def _edit(request: Request, moment: Moment) -> Outcome:
    """The words become theirs, unless a value that they never typed is still among them."""
    memory, text = request.memory, validated(request.text)[1]
    is_changed = text != memory.text
    if memory.is_refused and not (is_changed or request.anyway):
        raise NeedsAnyway(memory.reasons)
    still_in = tuple(value.key for value in find_values(text) if value.key in memory.untyped)
    is_theirs = not still_in and (is_changed or memory.trust == "person")
    edited = replace(memory, trust="person" if is_theirs else "kept", untyped=still_in, forget_asked=None)
    if is_changed:
        edited = _reworded(replace(edited, origin=Origin("window")) if is_theirs else edited, request, moment)
    _refuse_a_twin(edited, moment.catalog)
    if not (is_changed and memory.is_waiting):
        return _accepted(request, edited, moment)
    # What they wrote over may be a plant or a secret. It is barred, and not kept.
    edited = moment.declined.barring(edited, [memory.text], set(memory.untyped).difference(still_in))
    return [Redaction(memory.id, held_words=True), *_accepted(request, edited, moment)]


def _decline(request: Request, moment: Moment) -> Outcome:
    return [Step(Action.DECLINE, moment.declined.removed(request.memory, State.DECLINED))]


def _let_write(request: Request, _: Moment) -> Outcome:
    held = request.memory
    request.write_files()
    paths = HeldWrite(tuple(FileChange(change.path) for change in held.file_changes))
    origin = replace(held.origin, source=None)
    return [Step(Action.LET_WRITE, Memory(held.id, state=State.WRITTEN, origin=origin, held_write=paths))]


def _pin(request: Request, _: Moment) -> Outcome:
    return [Step(request.action, replace(request.memory, pinned=request.action is Action.PIN))]


def _mark(request: Request, _: Moment) -> Outcome:
    return [Step(request.action, replace(request.memory, private=request.action is Action.MARK_PRIVATE))]


def _move(request: Request, moment: Moment) -> Outcome:
    moved = replace(request.memory, project=request.project)
    _refuse_a_twin(moved, moment.catalog)
    return [Step(Action.MOVE, moved)]


def _keep_until(request: Request, moment: Moment) -> Outcome:
    memory = request.memory
    _refuse_a_twin(memory, moment.catalog)
    kept = replace(memory, trust="kept" if memory.trust == "outside" else memory.trust, expires=request.until)
    return [Step(Action.KEEP_UNTIL, _confirmed(kept))]


def _accept_merge(request: Request, moment: Moment) -> Outcome:
    kept, others = request.memory, request.others
    if any(moment.catalog.get(other.id) != other for other in others):
        raise WordsChanged
    *absorbed, last = automatic.merging(Action.ACCEPT_MERGE, kept, others)
    merged = last.memory
    if any(part.is_own for part in (kept, *others)):
        merged = _confirmed(replace(merged, trust=kept.trust if kept.is_own else "kept"))
    return [*absorbed, Step(Action.ACCEPT_MERGE, merged)]


def _forget(request: Request, moment: Moment) -> Outcome:
    memory, catalog = request.memory, moment.catalog
    replaced = replacing.replaced_by(memory, catalog) if request.brings_back and not memory.is_own else []
    from_other_chats = [older for older in replaced if older.origin.chat != memory.origin.chat]
    forgotten = moment.declined.removed(memory, State.FORGOTTEN)
    return [*replacing.bringing_back(from_other_chats, catalog), Step(Action.FORGET, forgotten)]


def _refuse_to_forget(request: Request, _: Moment) -> Outcome:
    return [Step(Action.REFUSE_TO_FORGET, replace(request.memory, forget_asked=None))]


def _restore(request: Request, moment: Moment) -> Outcome:
    """With the source, trust and hold that it had."""
    if not request.memory.held_write:
        _refuse_a_twin(request.memory, moment.catalog)
    return [Step(Action.RESTORE, replacing.back_in_use(request.memory, moment.catalog))]


def _undo(request: Request, moment: Moment) -> Outcome:
    """Brings back the words that this memory's last took the place of, or forgets it if there were none."""
    memory, catalog = request.memory, moment.catalog
    for change in history.standing_changes(catalog.revisions(memory.id)):
        before, revision = change
        if change.is_rewording:
            earlier = replace(memory, text=before.text, trust=before.trust, origin=before.origin)
            earlier = replace(earlier, untyped=before.untyped, noted=before.noted, preferences=before.preferences)
            earlier = replace(earlier, said=before.said, restated=before.restated)
            return [Step(Action.UNDO, moment.declined.barring(earlier, [memory.text], memory.untyped), revision.id)]
        # It was in use before it took their place, so it stays.
        if before.is_usable and (replaced := replacing.replaced_by(memory, catalog, revision.id)):
            return [*replacing.bringing_back(replaced, catalog), Step(Action.UNDO, memory, revision.id)]
    forgotten = moment.declined.removed(memory, State.FORGOTTEN)
    return [*replacing.bringing_back(replacing.replaced_by(memory, catalog), catalog), Step(Action.UNDO, forgotten)]


def _undo_cleanup(request: Request, moment: Moment) -> Outcome:
    memory, catalog = request.memory, moment.catalog
    if not (cleanup := history.last_cleanup(catalog.revisions(memory.id))):
        raise WordsChanged
    before, revision = cleanup
    was = replace(before, project=memory.project, unwanted=memory.unwanted, was_declined=not before.is_usable)
    was = replace(was, private=memory.private)
    if memory.pinned != revision.memory.pinned:  # the person has changed that since
        was = replace(was, pinned=memory.pinned)
    parts = catalog.predecessors(memory.id, revision.id)
    replaced = [part for part in parts if part.state is State.REPLACED]
    merged = [part for part in parts if part.state is State.MERGED]
    others = [*replacing.bringing_back(replaced, catalog), *_unmerging(merged, memory.project, catalog)]
    return [*others, Step(Action.UNDO_CLEANUP, was, revision.id)]


def _undo_import(request: Request, moment: Moment) -> Outcome:
    """It leaves no hashes, so that the words can be imported or learned again."""
    memory, catalog = request.memory, moment.catalog
    its_import = catalog.revisions(memory.id)[0].memory.origin.chat
    parts = catalog.predecessors(memory.id)
    replaced = [part for part in parts if part.state is State.REPLACED]
    known_before = [part for part in parts if part.state is State.MERGED and part.origin.chat != its_import]
    with_it = [part for part in parts if part not in replaced + known_before]
    with_it += [older for part in with_it for older in catalog.lineage(part.id)]
    return [
        *replacing.bringing_back(replaced, catalog),
        *_unmerging(known_before, memory.project, catalog),
        *(Step(Action.HISTORY_ERASED, Memory(part.id, state=State.ERASED)) for part in with_it),
        Step(Action.UNDO_IMPORT, Memory(memory.id, state=State.WITHDRAWN, origin=memory.origin)),
    ]


def _unmerging(parts: list[Memory], project: str, catalog: Catalog) -> list[Step]:
    return [Step(Action.UNMERGED, replace(replacing.back_in_use(part, catalog), project=project)) for part in parts]


def _accepted(request: Request, accepted: Memory, moment: Moment) -> Outcome:
    """If it waited to replace another memory, it now does."""
    old = replacing.would_replace(request.memory, moment.catalog)
    return [*replacing.taking_the_place(request.action, _confirmed(accepted), old, moment)]


def _confirmed(memory: Memory) -> Memory:
    return replace(memory, state=State.USABLE, reasons=(), written="", noted=() if memory.is_own else memory.noted)


def _reworded(memory: Memory, request: Request, moment: Moment) -> Memory:
    """Raises NeedsAnyway where the person should look twice at what they wrote."""
    written, text = validated(request.text)
    if not request.anyway and (findings := check_own_words(written)):
        raise NeedsAnyway(findings)
    stated = find_preferences(text) if memory.trust == "person" else {}
    preferences = tuple((name, value, moment.now) for name, value in stated.items())
    return replace(memory, text=text, preferences=preferences, said="", restated=moment.now if memory.text else 0.0)


def _refuse_a_twin(memory: Memory, catalog: Catalog) -> None:
    twin = catalog.with_words(memory.text, memory.project)
    if twin and twin.is_usable and twin.id != memory.id:
        raise AlreadyKnown


OUTCOMES: dict[Action, Decide] = {
    Action.ADD_OWN: _add_own,
    Action.IMPORT: _import,
    Action.KEEP: _keep,
    Action.KEEP_ANYWAY: _keep,
    Action.CLAIM: _claim,
    Action.EDIT: _edit,
    Action.DECLINE: _decline,
    Action.LET_WRITE: _let_write,
    Action.PIN: _pin,
    Action.UNPIN: _pin,
    Action.MARK_PRIVATE: _mark,
    Action.MARK_NOT_PRIVATE: _mark,
    Action.MOVE: _move,
    Action.KEEP_UNTIL: _keep_until,
    Action.ACCEPT_MERGE: _accept_merge,
    Action.FORGET: _forget,
    Action.REFUSE_TO_FORGET: _refuse_to_forget,
    Action.RESTORE: _restore,
    Action.UNDO: _undo,
    Action.UNDO_CLEANUP: _undo_cleanup,
    Action.UNDO_IMPORT: _undo_import,
    Action.ERASE: erasing.erasure,
}
