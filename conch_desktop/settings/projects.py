"""The projects that have memories or settings."""

from collections.abc import Iterator

import msgspec

from conch_desktop.gate.consent import Consent, Scope, spend_consent
from conch_desktop.model.project import Checkout, Project
from conch_desktop.settings.rows import SettingRows

_PREFIX = "project:"


def project_scope(changed: Project) -> Scope:
    return Scope("project", changed.key, repr(changed))


class ProjectRecords:
    """Where a project is, Conch notes by itself. Its name, and whether it is switched off, are the person's to set."""

    def __init__(self, rows: SettingRows) -> None:
        self._rows = rows
        self._all = {key: msgspec.convert(row, Project) for key, row in rows.beginning_with(_PREFIX) if row}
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
        if key not in self or self.get(key).checkouts != checkouts:
            self._save(msgspec.structs.replace(self.get(key), checkouts=checkouts), "project-seen")

    def change(self, changed: Project, action: str, consent: Consent) -> None:
        """`action` is for the log."""
        spend_consent(consent, project_scope(changed))
        self._save(changed, action)

    def _save(self, project: Project, action: str) -> None:
        fields = msgspec.to_builtins(msgspec.structs.asdict(project))
        self._rows.update(_PREFIX + project.key, fields, {"action": action, "project": project.title})
        self._all[project.key] = project
        self.changes += 1
