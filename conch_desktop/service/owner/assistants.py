"""Connecting assistants, and what each may do."""

from dataclasses import dataclass

from conch_desktop.assistants import status
from conch_desktop.assistants.assistant import Assistant, HookedAssistant, Wiring
from conch_desktop.assistants.registry import assistants
from conch_desktop.assistants.settings import files
from conch_desktop.assistants.settings.edits import Edit
from conch_desktop.core.background import off_thread
from conch_desktop.gate.consent import mint_consent
from conch_desktop.model.options import Permissions
from conch_desktop.service.owner.calls import Calls, call
from conch_desktop.settings.permissions import permission_scope

__all__ = ["AssistantCalls", "AssistantState"]


@dataclass(frozen=True, slots=True)
class AssistantState:
    """How things stand with one assistant."""

    name: str
    title: str
    has_hooks: bool
    is_installed: bool
    is_connected: bool
    summary: str
    permissions: Permissions
    seen: dict[str, float]  # the time of each kind of contact that there has been


class AssistantCalls(Calls):
    """They read and write the assistants' own settings files."""

    def titles(self) -> dict[str, str]:
        """By name."""
        return {name: assistant.title for name, assistant in assistants().items()}

    @call
    async def states(self) -> list[AssistantState]:
        records, known = self._service.store.assistants, list(assistants().values())
        found = await off_thread(lambda: [status.presence(each, self._wiring) for each in known])
        return [
            AssistantState(
                each.name,
                each.title,
                isinstance(each, HookedAssistant),
                presence.installed,
                presence.connected,
                status.in_words(each, presence, records.last_seen(each.name)),
                records.permissions(each.name),
                records.last_seen(each.name),
            )
            for each, presence in zip(known, found, strict=True)
        ]

    @call
    def permit(self, name: str, permissions: Permissions) -> None:
        self._service.store.assistants.permit(name, permissions, mint_consent(permission_scope(name, permissions)))

    @call
    async def describe_connecting(self, name: str, *, connect: bool) -> str:
        """The lines that would change."""
        return await off_thread(lambda: files.describe(files.plan(self._edits(assistants()[name]), connect=connect)))

    @call
    async def connect(self, name: str, *, connect: bool) -> None:
        await off_thread(lambda: files.apply(self._edits(assistants()[name]), connect=connect))
        self._service.store.log.note("connect" if connect else "disconnect", client=name)

    @property
    def _wiring(self) -> Wiring:
        return Wiring.of_this_conch(str(self._host.home))

    def _edits(self, assistant: Assistant) -> list[Edit]:
        return assistant.edits(self._wiring)
