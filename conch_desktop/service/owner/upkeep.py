"""The checkup, the tidy-up, and the chats that quiet learning may read."""

from collections.abc import Sequence

from conch_desktop.core.progress import Progress
from conch_desktop.model.memory import Memory
from conch_desktop.service.owner.calls import Calls, call
from conch_desktop.upkeep.checkup import Report
from conch_desktop.upkeep.message_log import Message
from conch_desktop.upkeep.runs import Run, RunItem

__all__ = ["Message", "Report", "Run", "RunItem", "UpkeepCalls"]


class UpkeepCalls(Calls):
    """The long ones report to `progress`, and stop when it is cancelled."""

    @call
    async def check_up(self, progress: Progress) -> Report:
        return await self._service.checkup.run(progress)

    @call
    async def repair(self, progress: Progress) -> Report:
        return await self._service.checkup.repair(progress)

    @call
    async def tidy_up(self, progress: Progress) -> Run:
        return await self._service.tidy.run(progress)

    @call
    def runs(self) -> list[Run]:
        return self._service.tidy.runs.latest()

    @call
    def leave_alone(self, memories: Sequence[Memory]) -> None:
        """No later tidy-up asks about these together."""
        self._service.tidy.runs.dismiss(memories)

    @call
    def first_messages(self) -> list[Message]:
        """The first of each chat whose messages are kept."""
        return list({message.chat: message for message in reversed(self._service.message_log.messages)}.values())

    @call
    def make_quiet(self, chats: Sequence[str]) -> None:
        for chat in chats:
            self._service.message_log.make_quiet(chat)
