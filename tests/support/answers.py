"""The person's answers, as the window would give them, and what Conch asks for by itself."""

import asyncio

from conch_desktop.core.progress import Progress
from conch_desktop.gate.consent import mint_consent
from conch_desktop.gate.requests import Request
from conch_desktop.model.actions import Action
from conch_desktop.model.memory import Memory, new_id
from conch_desktop.settings.options import option_scope
from conch_desktop.settings.permissions import permission_scope


def answer(store, action, shown, **fields):
    """`shown` is a memory or a receipt, and stands for the memory as it is now."""
    request = Request(action, store.catalog.get(shown.id), **fields)
    return store.answer(request, mint_consent(request.scope))[0]


def add_own(store, text, **options):
    request = Request(Action.ADD_OWN, Memory(new_id()), text, **options)
    return store.answer(request, mint_consent(request.scope))[0]


def edit(store, shown, text, **options):
    request = Request(Action.EDIT, shown, text, **options)
    return store.answer(request, mint_consent(request.scope))[0]


def import_memories(store, ticked):
    request = Request(Action.IMPORT, ticked[0], others=tuple(ticked[1:]))
    return store.answer(request, mint_consent(request.scope))


def set_option(store, name, value):
    return store.settings.change(name, value, mint_consent(option_scope(name, value)))


def permit(store, client, permissions):
    store.assistants.permit(client, permissions, mint_consent(permission_scope(client, permissions)))


def expire_due(store):
    list(store.expiring())


def erase_overdue(store):
    asyncio.run(store.erase_overdue(Progress()))
