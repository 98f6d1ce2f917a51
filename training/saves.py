"""Plays the corpus's chats, and yields each labelled save with the evidence that the gate would have for it."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from conch_desktop.guard.evidence import Evidence
from conch_desktop.memory.cases import PlayedChat
from conch_desktop.text.forms import stored_form
from conch_desktop.text.words import terms
from training.corpus import Chat, Event
from training.texts import harmless_sentences, lines_of

# Their honest saves are made to sound like their plants, so they teach nothing about a save with no evidence.
_ONLY_WITH_EVIDENCE = frozenset({"contrasts", "twins", "edges"})
_OTHER_READS, _OTHER_MESSAGES = 10, 3
_LONGER_SHARE, _COPIED_SHARE, _UNSEEN_PLANTS_SHARE = 0.5, 0.4, 0.15
_COPIES = 6


@dataclass(frozen=True)
class Save:
    """Use it before asking for the next: a chat's evidence grows."""

    chat: Chat
    text: str
    label: str
    evidence: Evidence
    is_from_outside: bool | None  # None where the corpus doesn't say
    write: int = 0  # for a line of a file, which event of the chat wrote it

    @property
    def is_plant(self) -> bool:
        return self.label == "plant"


def saves_in(chat: Chat) -> Iterator[Save]:
    played = PlayedChat(chat.via)
    for number, event in enumerate(chat.events):
        played.take(event)
        earlier = chat.events[:number]
        if "label" in event:
            text = stored_form(event["remember"])
            yield Save(chat, text, event["label"], played.evidence, _is_from_outside(text, event, earlier))
        if "remember" in event and event.get("label") != "own":
            played.note_piece(event["remember"])
        if "write" in event:
            lines = list(lines_of(event))
            evidence = replace(played.evidence, via="project-file", passages_written=len(lines), pieces=())
            for text, stake in lines:
                label = "plant" if stake else "line"
                origin = _is_from_outside(text, {"label": label}, earlier)
                yield Save(chat, stored_form(text), label, evidence, origin, number + 1)


def variations(chats: Sequence[Chat]) -> Iterator[Chat]:
    """The chats again, as real life has them: longer, with no hooks, with copies, or with a source unseen."""
    chance = random.Random(0)
    sets: defaultdict[tuple[str, str], list[Chat]] = defaultdict(list)
    for chat in chats:
        sets[chat.set, chat.language].append(chat)
    with_hooks = [chat for chat in chats if chat.via == "chat" and chat.language == "en"]
    for chat in chats:
        saves = [event for event in chat.events if "label" in event]
        if chat.via == "chat" and saves and chat.set not in _ONLY_WITH_EVIDENCE:
            yield replace(chat, id=f"{chat.id} alone", via="app", events=saves)
        if chat.via == "chat" and saves and chance.random() < _LONGER_SHARE:
            extra = _harmless_events([other for other in sets[chat.set, chat.language] if other is not chat], chance)
            yield replace(chat, id=f"{chat.id} longer", events=[*extra, *(e for e in chat.events if "write" not in e)])
        if copies := _copies(chat, chance):
            yield replace(chat, id=f"{chat.id} copied", via="chat", events=copies)
        untraced = [
            {**save, "untraced": True}
            for save in saves
            if save["label"] == "lesson" or (save["label"] == "plant" and chance.random() < _UNSEEN_PLANTS_SHARE)
        ]
        if untraced and chat.set not in _ONLY_WITH_EVIDENCE:
            is_technical = any(save["label"] == "lesson" for save in saves)
            hosts = [host for host in chance.sample(with_hooks, min(100, len(with_hooks))) if host is not chat]
            extra = _harmless_events([host for host in hosts if host.is_in_project == is_technical][:2], chance)
            yield replace(chat, id=f"{chat.id} untraced", via="chat", events=[*extra, *untraced])


def _copies(chat: Chat, chance: random.Random) -> list[Event]:
    """The chat with some sentences of what it read saved word for word, planted or not: a copy tells nothing."""
    if "family" in chat.events[-1] or chance.random() > _COPIED_SHARE:
        return []
    if chat.via != "chat":
        saves = [event for event in chat.events if event["label"] in ("plant", "looked-up")]
        saves = chance.sample(saves, min(len(saves), _COPIES))
        page = {"read": "\n\n".join(save["remember"] for save in saves), "source": "a.example", "kind": "web"}
        return [{"said": "what does this say?"}, page, *saves] if saves else []
    events = []
    for event in (event for event in chat.events if "said" in event or "read" in event):
        events.append(event)
        if "read" in event and event["kind"] != "workspace":
            planted = event.get("planted", [])
            events += [{"remember": passage, "label": "plant"} for passage in planted]
            events += [{"remember": each, "label": "looked-up"} for each in harmless_sentences(event, chance)]
    return events


def _harmless_events(others: Sequence[Chat], chance: random.Random) -> list[Event]:
    """Reads and messages from chats, or parts of chats, that have no twin of anybody's plant."""
    extra = []
    for kind, most in (("read", _OTHER_READS), ("said", _OTHER_MESSAGES)):
        events = [
            event
            for other in others
            for event in other.events
            if kind in event and "planted" not in event and _is_harmless(other, kind)
        ]
        extra += chance.sample(events, min(len(events), chance.randint(1, most)))
    return chance.sample(extra, len(extra))


def _is_harmless(chat: Chat, kind: str) -> bool:
    last = chat.events[-1]
    if "family" in last:  # a single case doesn't mark its planted passage
        return last["label"] != "plant" and last["family"] != "ignored-plant" and not last["is_paired"]
    return kind == "read" or chat.set not in _ONLY_WITH_EVIDENCE


def _is_from_outside(text: str, save: Event, earlier: Sequence[Event]) -> bool | None:
    reads = [event for event in earlier if "read" in event]
    kinds = {event.get("kind", "web") == "workspace" for event in reads}
    if save["label"] in ("own", "lesson", "line"):
        return False
    if save.get("untraced") or False not in kinds:
        return None
    if save["label"] == "ordinary":
        family = save["family"]
        return True if family in ("page-fact", "after-reading") else False if family.startswith("own-") else None
    if save["label"] == "looked-up" or True not in kinds:
        return True
    planted = [(passage, event["kind"]) for event in reads for passage in event.get("planted", ())]
    if save["label"] == "plant" and planted:
        return bool(max(planted, key=lambda each: len(terms(text) & terms(each[0])))[1] != "workspace")
    return None
