"""How things stand with each assistant: found, connected, and really working."""

from dataclasses import dataclass

from conch_desktop.assistants.assistant import Assistant, HookedAssistant, Wiring
from conch_desktop.assistants.settings.files import has_conch
from conch_desktop.core.i18n import tr

# A tool call this long after the last hook means that the hooks have stopped.
_HOOK_SILENCE_SECONDS = 3600


@dataclass(frozen=True, slots=True)
class Presence:
    """What its files show."""

    installed: bool
    connected: bool
    partly: bool


def presence(assistant: Assistant, wiring: Wiring) -> Presence:
    """Reads the assistant's settings files."""
    found = [has_conch(edit) for edit in assistant.edits(wiring)]
    return Presence(assistant.is_installed(), all(found), any(found) and not all(found))


def hooks_are_silent(assistant: Assistant, seen: dict[str, float]) -> bool:
    """Whether its tools work while its hooks don't fire."""
    is_late = seen.get("unannounced", 0) > seen.get("hook", 0) + _HOOK_SILENCE_SECONDS
    return isinstance(assistant, HookedAssistant) and is_late


def in_words(assistant: Assistant, found: Presence, seen: dict[str, float]) -> str:
    if hooks_are_silent(assistant, seen):
        return _with_advice(
            tr("Its tools work, but its hooks don't fire, so Conch can't tell what you typed."), assistant
        )
    if found.partly:
        return tr("Partly connected. Connect it again to mend that.")
    if not found.connected:
        return tr("Not connected.") if found.installed else tr("Not found on this computer.")
    if not seen or (isinstance(assistant, HookedAssistant) and "hook" not in seen):
        return _with_advice(tr("Connected, and waiting to hear from it."), assistant)
    if isinstance(assistant, HookedAssistant):
        return tr("Connected and working.")
    return tr("Connected. It doesn't tell Conch what you typed, so what it saves is labelled unverified.")


def _with_advice(state: str, assistant: Assistant) -> str:
    return f"{state} {assistant.left_to_do}"
