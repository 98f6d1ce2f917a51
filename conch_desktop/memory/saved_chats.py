"""Chats' evidence on disk: sealed, bounded, in no backup, and with secrets left out."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import islice

import msgspec
from msgspec.structs import replace

from conch_desktop.guard.content.secrets import without_secrets
from conch_desktop.memory.chat import Chat, ChatState, KeptText, reworded_state
from conch_desktop.model.sources import Source
from conch_desktop.store.store import Store

KEPT_SECONDS = 48 * 3600  # after a chat's last event
MOST_CHATS, MOST_CHARACTERS = 5000, 100_000_000
_TEXTS_AT_ONCE = 1  # looking for the secrets in one takes some milliseconds
_ROWS_AT_ONCE = 500
_SHARED, _OFF_THE_RECORD = "shared", "\0off the record "


class _Row(msgspec.Struct):
    name: str
    state: ChatState
    texts: list[str]  # the keys of its messages and reads, oldest first
    characters: int


class SavedChats:
    """One row for each chat, and one for each of its texts, which is written once. Writing raises CouldNotSave."""

    def __init__(self, store: Store) -> None:
        self._rows, self._texts, self._sources = store.chat_states, store.chat_texts, store.chat_sources

    def load(self, name: str, now: float) -> Chat:
        """A chat whose evidence has gone keeps the names of its sources, and so never looks clean."""
        row = self._row(name)
        if row is None or now - row.state.last_event > KEPT_SECONDS:
            chat = Chat(ChatState(sources=[Source(*source) for source in self._sources.load(name) or []]))
            chat.state.is_off_the_record = bool(self._sources.load(_OFF_THE_RECORD + name))
            chat.saved_keys = set(row.texts if row else ())
            chat.state.next_number = row.state.next_number if row else 0
            return chat
        chat = Chat(row.state)
        chat.restore(dict(self._texts_of(row)))
        chat.saved_keys = set(row.texts)
        return chat

    def save_some(self, name: str, chat: Chat) -> bool:
        """Its row, and one more of its texts. True when all of it is saved."""
        texts = chat.texts()
        new = list(islice((key for key in texts if key not in chat.saved_keys), _TEXTS_AT_ONCE))
        gone = chat.saved_keys.difference(texts)
        rows: dict[str, bytes | None] = {f"{key} {name}": None for key in gone}
        rows |= {f"{key} {name}": _encoded(texts[key](), without_secrets) for key in new}
        saved = chat.saved_keys.union(new) - gone
        # Its own row comes first, so that no text is ever on disk unlisted.
        state = reworded_state(chat.state, _short_text_without_secrets)
        row = _Row(name, state, [key for key in texts if key in saved], chat.characters)
        self._rows.save_many({name: msgspec.json.encode(row)})
        if rows:
            self._texts.save_many(rows)
        chat.saved_keys = saved
        return len(saved) == len(texts)

    def save_sources(self, name: str, chat: Chat) -> None:
        """And whether it is off the record: both outlast the rest of its evidence."""
        self._sources.save(name, [(source.name, source.kind) for source in chat.sources])
        if chat.state.is_off_the_record:
            self._sources.save(_OFF_THE_RECORD + name, True)

    def load_shared(self) -> bytes:
        return self._texts.load_many([_SHARED]).get(_SHARED, b"")

    def save_shared(self, shared: bytes) -> None:
        self._texts.save_many({_SHARED: shared})

    def removing_old(self, now: float) -> Iterator[str]:
        """Yields the name of each chat that it removes: those past their time, and the oldest past the limits."""
        characters = 0
        for number, row in enumerate(sorted(self._all(), key=lambda row: -row.state.last_event)):
            characters += row.characters
            is_old = abs(now - row.state.last_event) > KEPT_SECONDS
            if (is_old or number >= MOST_CHATS or characters > MOST_CHARACTERS) and self._row(row.name) == row:
                self._texts.save_many({f"{key} {row.name}": None for key in row.texts})
                self._rows.save_many({row.name: None})
                yield row.name

    def rewording(self, reword: Callable[[str], str]) -> Iterator[None]:
        """Puts every saved text through `reword`, and yields often so that the caller can give way."""
        for listed in self._all():
            if (row := self._row(listed.name)) and (state := reworded_state(row.state, reword)) != row.state:
                self._rows.save_many({row.name: msgspec.json.encode(replace(row, state=state))})
            for name in (f"{key} {listed.name}" for key in listed.texts):
                if before := self._texts.load_many([name]).get(name):
                    after = _encoded(msgspec.json.decode(before, type=KeptText), reword)
                    if after != before:
                        self._texts.save_many({name: after})
                yield

    def _row(self, name: str) -> _Row | None:
        found = self._rows.load_many([name]).get(name)
        return msgspec.json.decode(found, type=_Row) if found else None

    def _all(self) -> list[_Row]:
        return [msgspec.json.decode(row, type=_Row) for row in self._rows.all_rows()]

    def _texts_of(self, row: _Row) -> Iterator[tuple[str, KeptText]]:
        for start in range(0, len(row.texts), _ROWS_AT_ONCE):
            names = {f"{key} {row.name}": key for key in row.texts[start : start + _ROWS_AT_ONCE]}
            found = self._texts.load_many(list(names))
            yield from ((key, msgspec.json.decode(found[n], type=KeptText)) for n, key in names.items() if n in found)


def _encoded(kept: KeptText, reword: Callable[[str], str]) -> bytes:
    return msgspec.json.encode(replace(kept, text=reword(kept.text), answer=reword(kept.answer)))


_short_text_without_secrets = lru_cache(maxsize=64)(without_secrets)  # a chat's row is saved at each of its events
