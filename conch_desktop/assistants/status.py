"""How things stand with each assistant. Connected means that a call or a hook has arrived from it."""

from dataclasses import dataclass

from conch_desktop.assistants.assistant import Assistant, HookedAssistant
from conch_desktop.assistants.settings.files import has_conch
from conch_desktop.assistants.wiring import Wiring
from conch_desktop.core.i18n import tr

# A tool call this long after the last hook means that the hooks have stopped.
_HOOK_SILENCE_SECONDS = 3600


@dataclass(frozen=True, slots=True)
class Presence:
    """What its files show."""

    installed: bool
    is_set_up: bool
    partly: bool


def presence(assistant: Assistant, wiring: Wiring) -> Presence:
    """Reads the assistant's settings files."""
    found, package = [has_conch(edit) for edit in assistant.edits(wiring)], assistant.package(wiring)
    is_set_up = bool(found and all(found)) or bool(package and package.is_installed)
    return Presence(assistant.is_installed(), is_set_up, any(found) and not is_set_up)


def hooks_are_silent(assistant: Assistant, seen: dict[str, float]) -> bool:
    """Whether its tools work while its hooks don't fire."""
    is_late = seen.get("unannounced", 0) > seen.get("hook", 0) + _HOOK_SILENCE_SECONDS
    return isinstance(assistant, HookedAssistant) and is_late


def in_words(assistant: Assistant, found: Presence, seen: dict[str, float]) -> str:
    if found.partly:
        return tr("Only partly set up. Connect it again to mend that.")
    if hooks_are_silent(assistant, seen):
        silent = tr("Its tools work, but its hooks don't fire, so Conch can't tell what you typed.")
        return silent + " " + (assistant.left_to_do if found.is_set_up else tr("Connect it to add them."))
    if not found.is_set_up:
        return tr("Not connected.") if found.installed else tr("Not found on this computer.")
    if not seen:
        return tr("Set up, but not heard from yet.") + " " + assistant.left_to_do
    if isinstance(assistant, HookedAssistant) and "hook" not in seen:
        return tr("It has called Conch, but none of its hooks has fired yet.") + " " + assistant.left_to_do
    if isinstance(assistant, HookedAssistant) and assistant.hears_prompts:
        return tr("Connected and working.")
    return without_hooks()


def without_hooks() -> str:
    return tr("Connected. It doesn't tell Conch what you typed, so what it saves isn't counted as your words.")
