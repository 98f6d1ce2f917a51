"""Connecting assistants, and what each may do."""

from dataclasses import dataclass

from conch_desktop.assistants import connecting, status
from conch_desktop.assistants.assistant import HookedAssistant
from conch_desktop.assistants.registry import assistants
from conch_desktop.assistants.wiring import Wiring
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
    is_set_up: bool | None  # None for a caller whose settings Conch doesn't know
    summary: str
    permissions: Permissions
    seen: dict[str, float]  # the time of each kind of contact that there has been


class AssistantCalls(Calls):
    """They read and write the assistants' own settings files."""

    @call
    async def states(self) -> list[AssistantState]:
        records, known = self._service.store.assistants, list(assistants().values())
        found = await off_thread(lambda: [status.presence(each, self._wiring) for each in known])
        others = [
            AssistantState(
                name,
                name,
                False,
                True,
                None,
                status.without_hooks(),
                records.permissions(name),
                records.last_seen(name),
            )
            for name in records.names()
            if name not in assistants()
        ]
        own = [
            AssistantState(
                each.name,
                each.title,
                isinstance(each, HookedAssistant) and each.hears_prompts,
                presence.installed,
                presence.is_set_up,
                status.in_words(each, presence, records.last_seen(each.name)),
                records.permissions(each.name),
                records.last_seen(each.name),
            )
            for each, presence in zip(known, found, strict=True)
        ]
        return own + others

    @call
    def permit(self, name: str, permissions: Permissions) -> None:
        self._service.store.assistants.permit(name, permissions, mint_consent(permission_scope(name, permissions)))

    @call
    async def describe_connecting(self, name: str, *, connect: bool) -> str:
        """The lines that would change."""
        return await off_thread(lambda: connecting.describe(assistants()[name], self._wiring, connect=connect))

    @call
    async def connect(self, name: str, *, connect: bool) -> str:
        """Returns what is left for the person to do."""
        told = await off_thread(lambda: connecting.carry_out(assistants()[name], self._wiring, connect=connect))
        self._service.store.log.note("connect" if connect else "disconnect", client=name)
        return " ".join(told.notes)

    def snippet(self) -> str:
        return connecting.snippet(self._wiring)

    @property
    def _wiring(self) -> Wiring:
        return Wiring.of_this_conch(str(self._host.home))
