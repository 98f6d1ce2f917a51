"""Options, preferences, and the state of the models."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from conch_desktop.bridge.launcher import own_command
from conch_desktop.core.progress import Progress
from conch_desktop.gate.consent import mint_consent
from conch_desktop.guard.preferences import CHOICES as PREFERENCE_CHOICES
from conch_desktop.search import models
from conch_desktop.service.owner.calls import Calls, call
from conch_desktop.service.service import Service
from conch_desktop.settings.options import option_scope
from conch_desktop.settings.preferences import preference_scope

__all__ = ["PREFERENCE_CHOICES", "SettingCalls", "SettingsState", "own_command"]


@dataclass(frozen=True, slots=True)
class SettingsState:
    """What the Settings page shows beyond the options."""

    preferences: dict[str, str] = field(default_factory=dict)
    has_model: bool = False  # for search
    own_model: Path | None = None  # the folder of a search model that the person chose
    backlog: int = 0
    model_problem: str = ""
    second_look_problem: str = ""
    check_has_model: bool = False


class SettingCalls(Calls):
    """Each change is sealed and logged."""

    @call
    def state(self) -> SettingsState:
        service, folder = self._service, models.chosen_folder(self._host.home)
        return SettingsState(
            service.store.preferences.current(),
            service.finder.has_model,
            folder if folder and not models.has_usual_model(folder) else None,
            service.finder.backlog,
            service.finder.problem,
            service.advisers.second_look_problem,
            service.judge.has_model,
        )

    @call
    async def set_option(self, name: str, value: object) -> None:
        await set_option(self._service, name, value)

    @call
    def prefer(self, name: str, value: str) -> None:
        self._service.store.preferences.choose(name, value, mint_consent(preference_scope(name, value)))

    @call
    def note(self, action: Literal["model", "login-on", "login-off"]) -> None:
        """Logs what the window did outside the store."""
        self._service.store.log.note(action)


async def set_option(service: Service, name: str, value: object) -> None:
    """Sets it, and does what follows from it."""
    service.store.settings.change(name, value, mint_consent(option_scope(name, value)))
    if name == "learns":
        service.message_log.erase_overdue()
    elif name == "backup_folder":
        service.backups_are_stale.set()
    elif name == "expiry_days":
        progress = Progress()
        for _ in service.store.expiring():
            await progress.yield_to_loop()
