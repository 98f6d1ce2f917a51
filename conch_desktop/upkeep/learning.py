"""Quiet learning: the chosen model proposes facts from what the person typed, and Conch verifies each."""

from conch_desktop.core.strings import one_line
from conch_desktop.guard.attribution.said import Said
from conch_desktop.guard.evidence import Evidence
from conch_desktop.guard.learning import is_durable_fact
from conch_desktop.memory.advice import fit_to_show
from conch_desktop.memory.service import MemoryService
from conch_desktop.model.memory import Memory, Origin
from conch_desktop.text.forms import stored_form
from conch_desktop.text.words import terms
from conch_desktop.upkeep.message_log import Message, MessageLog

SENT_CHARACTERS = 8000
_COMPARED = 5


async def learn(service: MemoryService, message_log: MessageLog) -> list[Memory]:
    """Raises ConchError if the model fails; the messages are then used next time."""
    store = service.store
    sent: dict[Message, str] = {}
    held, room = service.held_words(), SENT_CHARACTERS
    for message in message_log.messages:
        if not message.is_used and room > 0:
            sent[message] = fit_to_show(Said(message.text).asserted, held)
            room -= len(sent[message])
    if not (store.settings.now.second_look and any(sent.values())) or service.is_paused:
        return []
    facts = await service.advisers.proposed_facts(store.settings.now.second_look, list(filter(None, sent.values())))
    # Learning may have been turned off, or something forgotten, while the model was thinking.
    messages = [message for message in message_log.messages if message in sent]
    learned = [_learned(service, one_line(stored_form(text)), quote, messages) for text, quote in facts]
    message_log.note_used(messages)
    return list(filter(None, learned))


def _learned(service: MemoryService, text: str, quote: str, messages: list[Message]) -> Memory | None:
    for message in reversed(messages):
        said = Said(message.text, message.at)
        if not (text and is_durable_fact(text, quote, said)):
            continue
        is_known = any(terms(text) <= terms(other.text) for other in service.finder.search(text, None, _COMPARED))
        evidence = Evidence(said=[said], chat=message.chat)
        verdict = None if is_known else service.store.saving.preview_verdict(text, evidence, "")
        if verdict and verdict.trust == "person" and not (verdict.reasons or verdict.noted):
            return service.store.saving.add(text, evidence, Origin("learning", "", message.chat))
    return None
