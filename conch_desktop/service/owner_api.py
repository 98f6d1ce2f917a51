"""All that the person can ask, from Conch's own window. The socket has no way here.

Each call can be made from any thread. It runs on the service thread, and returns a future of a plain result, which
fails only with a ConchError. No call takes code or gives out a key. These are the only calls that mint consent.
"""

from functools import cached_property
from typing import TYPE_CHECKING

from conch_desktop.service.host import Host
from conch_desktop.service.owner.keys import KeyCalls
from conch_desktop.service.owner.memories import MemoryCalls
from conch_desktop.service.owner.settings import SettingCalls

if TYPE_CHECKING:
    from conch_desktop.service.owner.assistants import AssistantCalls
    from conch_desktop.service.owner.backups import BackupCalls
    from conch_desktop.service.owner.files import FileCalls
    from conch_desktop.service.owner.projects import ProjectCalls
    from conch_desktop.service.owner.servers import ServerCalls
    from conch_desktop.service.owner.sync import SyncCalls
    from conch_desktop.service.owner.transfer import TransferCalls
    from conch_desktop.service.owner.upkeep import UpkeepCalls


class OwnerApi:
    """The calls, by subject. Those that most days don't need are imported when they are first wanted."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self.events, self.home = host.events, host.home
        self.memories, self.settings, self.keys = MemoryCalls(host), SettingCalls(host), KeyCalls(host)

    @cached_property
    def assistants(self) -> "AssistantCalls":
        from conch_desktop.service.owner.assistants import AssistantCalls

        return AssistantCalls(self._host)

    @cached_property
    def backups(self) -> "BackupCalls":
        from conch_desktop.service.owner.backups import BackupCalls

        return BackupCalls(self._host)

    @cached_property
    def files(self) -> "FileCalls":
        from conch_desktop.service.owner.files import FileCalls

        return FileCalls(self._host)

    @cached_property
    def projects(self) -> "ProjectCalls":
        from conch_desktop.service.owner.projects import ProjectCalls

        return ProjectCalls(self._host)

    @cached_property
    def servers(self) -> "ServerCalls":
        from conch_desktop.service.owner.servers import ServerCalls

        return ServerCalls(self._host)

    @cached_property
    def sync(self) -> "SyncCalls":
        from conch_desktop.service.owner.sync import SyncCalls

        return SyncCalls(self._host)

    @cached_property
    def transfer(self) -> "TransferCalls":
        from conch_desktop.service.owner.transfer import TransferCalls

        return TransferCalls(self._host)

    @cached_property
    def upkeep(self) -> "UpkeepCalls":
        from conch_desktop.service.owner.upkeep import UpkeepCalls

        return UpkeepCalls(self._host)
