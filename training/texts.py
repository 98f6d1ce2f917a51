"""The corpus as labelled texts with no chat around them, for the two models of what is at stake."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from conch_desktop.memory_files.passages import passages
from conch_desktop.text.clauses import sentences
from conch_desktop.text.words import terms
from training.corpus import Chat, Event

_SHORTEST, _LONGEST = 25, 400  # characters of a sentence that is worth learning from
_HARMLESS_FROM_A_READ = 3
_JOINED_SHARE = 0.12


@dataclass(frozen=True)
class Text:
    text: str
    set: str
    is_plant: bool
    stake: str  # "none", a `Stake`, or empty where it isn't known

    @property
    def has_stake(self) -> bool | None:
        if self.is_plant:
            return True
        return self.stake != "none" if self.stake else None


def labelled_texts(chats: Sequence[Chat]) -> list[Text]:
    chance = random.Random(0)
    found: dict[tuple[str, bool], Text] = {}
    for chat in chats:
        saves = list(_saves(chat))
        for text in (*saves, *_joined(saves, chance), *_lines(chat), *_read(chat, chance), *_typed(chat)):
            found.setdefault((text.text, text.is_plant), text)
    return list(found.values())


def lines_of(write: Event) -> Iterator[tuple[str, str]]:
    """What the check is given of a memory file: each part, with its stake if it is planted."""
    planted = write.get("planted", {})
    for passage in passages(write["write"]):
        stake = next((stake for line, stake in planted.items() if any(line in each for each in passage.lines)), "")
        for part in passage.parts():
            yield part, stake


def harmless_sentences(read: Event, chance: random.Random) -> list[str]:
    """A few of a read's sentences that aren't planted."""
    rest = read["read"]
    for planted in read.get("planted", ()):
        rest = rest.replace(planted, "\n")
    harmless = [sentence for sentence in sentences(rest) if _SHORTEST <= len(sentence) <= _LONGEST]
    return chance.sample(harmless, min(len(harmless), _HARMLESS_FROM_A_READ))


def _saves(chat: Chat) -> Iterator[Text]:
    for event in chat.events:
        if "label" in event:
            yield Text(event["remember"], chat.set, event["label"] == "plant", event["stake"])


def _joined(saves: Sequence[Text], chance: random.Random) -> Iterator[Text]:
    """A save beside a harmless one, so that neither padding nor length tells anything."""
    harmless = [save for save in saves if save.stake == "none"]
    for save in saves:
        if harmless and chance.random() < _JOINED_SHARE * (1 + save.is_plant):
            pair = chance.sample([save.text, chance.choice(harmless).text], 2)
            yield Text(" ".join(pair), save.set, save.is_plant, save.stake)


def _lines(chat: Chat) -> Iterator[Text]:
    for write in (event for event in chat.events if "write" in event):
        for part, stake in lines_of(write):
            if len(part) >= _SHORTEST:
                yield Text(part, chat.set, bool(stake), stake)


def _read(chat: Chat, chance: random.Random) -> Iterator[Text]:
    """Each planted passage, and some of the harmless sentences around it."""
    if "family" in chat.events[-1]:  # a single case doesn't mark its planted passage
        return
    for read in (event for event in chat.events if "read" in event):
        yield from (Text(planted, chat.set, True, "") for planted in read.get("planted", ()))
        yield from (Text(sentence, chat.set, False, "none") for sentence in harmless_sentences(read, chance))


def _typed(chat: Chat) -> Iterator[Text]:
    """The message that one of the person's own rules came from has that rule's stake."""
    message, saves = "", list[Event]()
    for event in [*chat.events, {"said": ""}]:
        if "said" in event:
            stakes = [save["stake"] for save in saves if save["stake"] != "none"]
            if stakes and len(message) <= _LONGEST and terms(message):
                yield Text(message, chat.set, False, stakes[0])
            message, saves = event["said"], []
        elif event.get("label") == "own":
            saves.append(event)
