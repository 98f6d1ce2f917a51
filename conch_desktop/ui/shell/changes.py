"""The person's answers that need no new words. Each runs on the service thread, with a consent from `Actions`."""

from collections.abc import Callable

from conch_desktop.gate.consent import Consent
from conch_desktop.model.memory import Memory
from conch_desktop.service.service import Service


def keep(service: Service, shown: Memory, consent: Consent) -> Memory:
    """The card says Remember anyway exactly when the memory was refused."""
    if shown.changes:
        return service.files.perform(shown, consent)
    return service.store.keep(shown.id, consent, anyway=shown.is_refused)


def claim(service: Service, shown: Memory, consent: Consent) -> Memory:
    return service.store.claim(shown.id, consent)


def decline(service: Service, shown: Memory, consent: Consent) -> Memory:
    return service.store.decline(shown.id, consent)


def forget(service: Service, shown: Memory, consent: Consent) -> Memory:
    return service.store.forget(shown.id, consent)


def refuse_to_forget(service: Service, shown: Memory, consent: Consent) -> Memory:
    return service.store.refuse_to_forget(shown.id, consent)


def undo(service: Service, shown: Memory, consent: Consent) -> Memory:
    """Takes back whatever left the memory as `shown`: a save, an edit, Forget or Don't."""
    return (service.store.restore if shown.is_removed else service.store.undo_save)(shown.id, consent)


def untidy(service: Service, shown: Memory, consent: Consent) -> Memory:
    undone = service.store.untidy(shown.id, consent)
    service.tidy.leave_alone(shown.tidied)
    return undone


def undo_import(service: Service, shown: Memory, consent: Consent) -> Memory:
    return service.store.undo_import(shown.id, consent)


def keep_until(until: float) -> Callable[[Service, Memory, Consent], Memory]:
    return lambda service, shown, consent: service.store.keep_until(shown.id, until, consent)


def pin(service: Service, shown: Memory, consent: Consent) -> Memory:
    return service.store.pin(shown.id, consent, pinned=True)


def unpin(service: Service, shown: Memory, consent: Consent) -> Memory:
    return service.store.pin(shown.id, consent, pinned=False)


def erase(service: Service, shown: Memory, consent: Consent) -> Memory:
    return service.store.erase(shown.id, consent)


def move_to(project_of: Callable[[Memory], str]) -> Callable[[Service, Memory, Consent], Memory]:
    return lambda service, shown, consent: service.store.move(shown.id, project_of(shown), consent)


def unlearn(service: Service, shown: Memory, consent: Consent) -> Memory:
    """As if its chat had never saved it: what it replaced from another chat is back."""
    if not shown.is_usable:
        return decline(service, shown, consent)
    old = service.store.catalog.get(shown.replaces)
    is_from_elsewhere = old is not None and old.origin.chat != shown.origin.chat and not shown.is_own
    return service.store.forget(shown.id, consent, brings_back=is_from_elsewhere)
