"""The person's answers, as the window would give them."""

from conch_desktop.gate.consent import mint_consent
from conch_desktop.gate.options import option_subject
from conch_desktop.model.memory import new_id


def yes(memory):
    return mint_consent(memory.id, memory.text)


def add_own(store, text, **options):
    memory_id = new_id()
    return store.add_own(memory_id, text, mint_consent(memory_id, text), **options)


def edit(store, memory, text, **options):
    return store.edit(memory.id, memory.text, text, mint_consent(memory.id, text), **options)


def set_option(store, name, value):
    return store.settings.change(name, value, mint_consent(*option_subject(name, value)))
