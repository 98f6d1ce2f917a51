"""The assistants' own memory files: scanning them, and the person's answers about their lines."""

from conch_desktop.assistants.registry import known_projects
from conch_desktop.core.background import off_thread
from conch_desktop.core.progress import Progress
from conch_desktop.gate.consent import mint_consent
from conch_desktop.memory_files.scan import Finding
from conch_desktop.memory_files.watch import FileState, Removal, line_scope
from conch_desktop.service.owner.calls import Calls, call

__all__ = ["FileCalls", "FileState", "Finding", "Removal"]


class FileCalls(Calls):
    """Each answer is given for the line that was on screen."""

    @call
    def states(self) -> list[FileState]:
        return self._service.files.states

    @call
    async def look_again(self) -> list[FileState]:
        """At the files that Conch knows already."""
        return await self._service.files.look(Progress())

    @call
    async def scan(self, progress: Progress) -> list[FileState]:
        """Also in every project that the assistants' settings list."""
        return await self._service.files.look(progress, await off_thread(known_projects))

    @call
    def leave_in(self, finding: Finding) -> None:
        self._service.files.leave_in(finding, mint_consent(line_scope("leave", finding)))

    @call
    def remove(self, finding: Finding) -> Removal:
        return self._service.files.remove(finding, mint_consent(line_scope("remove", finding)))

    @call
    def put_back(self, removal: Removal) -> None:
        self._service.files.put_back(removal, mint_consent(line_scope("put back", removal.finding)))
