"""The projects that have memories or settings."""

from collections.abc import Callable, Iterable, Iterator

import msgspec
from msgspec.structs import replace

from conch_desktop.gate.consent import Consent, Scope, spend_consent
from conch_desktop.model.project import Checkout, Portrait, Project
from conch_desktop.settings.rows import SettingRows

_PREFIX = "project:"
_MOST_PORTRAITS = 24


def project_scope(changed: Project) -> Scope:
    return Scope("project", changed.key, repr(changed))


class ProjectRecords:
    """Where a project is, Conch notes by itself. Its name, and whether it is switched off, are the person's to set."""

    def __init__(self, rows: SettingRows, mark: Callable[[bytes, str], str]) -> None:
        """A row's id isn't sealed, so it has a `mark` of the project's key, which is a path."""
        self._rows, self._mark = rows, mark
        self._all = {row["key"]: msgspec.convert(row, Project) for _, row in rows.beginning_with(_PREFIX) if row}
        self.changes = 0

    def __contains__(self, key: object) -> bool:
        return key in self._all

    def __iter__(self) -> Iterator[Project]:
        return iter(list(self._all.values()))

    def get(self, key: str) -> Project:
        """One that has no record is known only by its key, which is then its folder."""
        return self._all.get(key) or Project(key)

    def note_checkouts(self, key: str, checkouts: tuple[Checkout, ...]) -> None:
        """Raises CouldNotSave."""
        project = self.get(key)
        portraits = _latest((*project.portraits, *(_renewed(each, project) for each in checkouts)))
        self._note(replace(project, checkouts=checkouts, portraits=portraits))

    def note_merged(self, key: str, into: str) -> None:
        """If either was switched off, the whole is. Raises CouldNotSave."""
        merged, staying = self.get(key), self.get(into)
        whole = replace(staying, name=staying.name or merged.name, is_off=staying.is_off or merged.is_off)
        whole = whole if whole == staying else replace(whole, version=staying.version + 1)
        self._note(replace(whole, portraits=_latest((*staying.portraits, *merged.portraits))))
        left = replace(merged, name="", is_off=False, merged_into=merged.merged_into or into)
        left = left if left == merged else replace(left, version=merged.version + 1)
        self._note(replace(left, checkouts=()))

    def note_new_key(self, key: str, new_key: str) -> None:
        """Raises CouldNotSave."""
        self._note(replace(self.get(key), key=new_key))
        self._note(Project(key))

    def receive(self, theirs: Project) -> None:
        """From another computer. Of two choices made at once, switching off wins. Raises CouldNotSave."""
        ours = self.get(theirs.key)
        later = max(ours, theirs, key=lambda each: (each.version, each.is_off, each.merged_into, each.name))
        self._note(replace(later, checkouts=ours.checkouts, portraits=_latest((*ours.portraits, *theirs.portraits))))

    def change(self, changed: Project, action: str, consent: Consent) -> None:
        """`action` is for the log."""
        spend_consent(consent, project_scope(changed))
        self._save(replace(changed, version=self.get(changed.key).version + 1), action)

    def _note(self, project: Project) -> None:
        if project != self._all.get(project.key):
            self._save(project, "project-seen")

    def _save(self, project: Project, action: str) -> None:
        fields = msgspec.to_builtins(msgspec.structs.asdict(project))
        row_id = _PREFIX + self._mark(b"project", project.key)
        self._rows.update(row_id, fields, {"action": action, "project": project.title})
        self._all[project.key] = project
        self.changes += 1


def _renewed(checkout: Checkout, project: Project) -> Portrait:
    known = next((each for each in project.portraits if _place_of(each.checkout) == _place_of(checkout)), None)
    if known is None:
        return Portrait(checkout)
    # A clone that has been given another remote may be on its way to being a project of its own.
    has_new_remote = checkout.origin != known.checkout.origin and not checkout.joined_by
    has_changed = bool(checkout.commits) and (has_new_remote or not known.checkout.commits)
    return Portrait(checkout, known.version + 1) if has_changed else known


def _latest(portraits: Iterable[Portrait]) -> tuple[Portrait, ...]:
    in_order = sorted(portraits, key=lambda each: (_place_of(each.checkout), each.version, repr(each)))
    return tuple({_place_of(each.checkout): each for each in in_order}.values())[-_MOST_PORTRAITS:]


def _place_of(checkout: Checkout) -> tuple[str, str]:
    return checkout.birth, checkout.folder
