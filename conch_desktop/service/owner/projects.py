"""Naming projects, merging them, and switching them off."""

from dataclasses import dataclass

from msgspec.structs import replace

from conch_desktop.core.errors import BadParameter
from conch_desktop.core.i18n import tr
from conch_desktop.core.strings import one_line
from conch_desktop.gate.consent import mint_consent
from conch_desktop.model.project import Project
from conch_desktop.service.owner.calls import Calls, call
from conch_desktop.settings.projects import project_scope
from conch_desktop.text.forms import stored_form

NAME_CHARACTERS = 60


@dataclass(frozen=True, slots=True)
class ProjectState:
    """A project, with what the window says of it."""

    project: Project
    folders: list[str]
    memories: int

    @property
    def id(self) -> str:
        return self.project.key


class ProjectCalls(Calls):
    """A project is named by its key."""

    @call
    def states(self) -> list[ProjectState]:
        projects, catalog = self._service.projects, self._service.store.catalog
        return [
            ProjectState(each, projects.folders_of(each.key), len(catalog.usable_in(each.key)))
            for each in projects.listed()
        ]

    @call
    def key_of(self, folder: str) -> str:
        return self._service.projects.key_of(folder)

    @call
    def rename(self, key: str, name: str) -> None:
        """With no name it goes by its folder again."""
        if len(name := one_line(stored_form(name))) > NAME_CHARACTERS:
            raise BadParameter(tr("A project's name can have at most {limit} characters.", limit=NAME_CHARACTERS))
        self._change(replace(self._service.projects.get(key), name=name), "project-renamed")

    @call
    def switch(self, key: str, *, off: bool) -> None:
        self._change(replace(self._service.projects.get(key), is_off=off), "project-off" if off else "project-on")

    @call
    def merge(self, key: str, into: str) -> None:
        """If either was switched off, the whole is."""
        projects = self._service.projects
        is_off = projects.get(key).is_off or projects.get(into).is_off
        self._change(replace(projects.get(into), is_off=is_off), "project-merged")
        projects.merge(key, into)

    def _change(self, changed: Project, action: str) -> None:
        self._service.store.projects.change(changed, action, mint_consent(project_scope(changed)))
