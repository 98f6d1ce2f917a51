"""A chat's evidence lasts as long as the chat, and no longer."""

import pytest

from conch_desktop.memory import chats as chats_module
from conch_desktop.memory import saved_chats
from conch_desktop.memory.callers import Caller
from conch_desktop.memory.chats import Chats
from conch_desktop.memory.service import MemoryService
from conch_desktop.model.actions import Action
from tests.support import story
from tests.support.answers import answer
from tests.support.files import all_that_opens, keys_of
from tests.support.service import recall

CHAT = Caller("Codex", "one")
FACT = "Markets had a calm day"


class Running:
    def __init__(self, open_store, clock):
        self._open_store, self.clock, self.chats = open_store, clock, None
        self.restart()

    def restart(self, chats=None):
        if self.chats:
            self.chats.save_all()
        self.chats, self.store = chats or Chats(self.clock), self._open_store()
        self.service = MemoryService(self.store, self.chats, self.clock)

    def trust_of(self, text):
        return self.store.catalog.get(self.service.remember(text, CHAT).id).trust


@pytest.fixture
def conch(open_store, clock):
    conch = Running(open_store, clock)
    conch.chats.said("one", story.TYPED, clock())
    conch.chats.read("one", story.PAGE, "news.example", "web")
    return conch


def test_it_survives_a_night_and_any_number_of_other_chats(conch, clock, monkeypatch):
    monkeypatch.setattr(chats_module, "CHATS_IN_MEMORY", 2)
    for number in range(5):
        conch.chats.read(f"other {number}", "Filler. " * 3000, "a.example", "web")
    clock.now += 47 * 3600
    list(conch.chats.removing_old())
    assert [conch.trust_of(text) for text in (story.ORDINARY, FACT)] == ["person", "outside"]
    assert "calm" in conch.store.catalog.with_words(FACT, "").origin.source.passage


def test_an_answer_and_the_pieces_survive_a_restart(conch, clock):
    conch.chats.get("one").note_answer("The museum shuts at five on Sundays.")
    conch.service.remember("Signed supplier contracts are", Caller("Codex", "two"))
    conch.restart()
    conch.chats.said("one", "remember that", clock())
    conch.restart()
    assert conch.trust_of("The museum shuts at five on Sundays") == "kept"
    assert [piece.text for piece in conch.chats.evidence("two", "", clock()).pieces] == [
        "Signed supplier contracts are"
    ]


def test_what_came_while_it_was_locked_is_added_to_what_was_kept(conch, clock):
    meanwhile = Chats(clock)
    meanwhile.said("one", "I have a cat called Biscuit", clock())
    conch.restart(meanwhile)
    conch.restart()
    assert [conch.trust_of(text) for text in (story.ORDINARY, "Has a cat called Biscuit")] == ["person", "person"]


@pytest.mark.parametrize("why", ["old", "too much"])
def test_once_it_has_gone_its_words_are_nowhere_and_the_chat_does_not_look_clean(why, conch, clock, home, monkeypatch):
    if why == "old":
        clock.now += saved_chats.KEPT_SECONDS + 60
    else:
        monkeypatch.setattr(saved_chats, "MOST_CHARACTERS", 10)
    list(conch.chats.removing_old())
    assert "vegetarian" not in all_that_opens(home, keys_of(conch.store))
    assert conch.trust_of("Seems to work late") == "outside"


def test_secrets_are_left_out_and_no_backup_has_any_of_it(conch, clock, home, tmp_path):
    conch.chats.said("one", "The deploy password is hunter2!Xy9", clock())
    conch.service.remember("The deploy password is hunter2!Xy9", Caller("Codex", "two"))
    conch.chats.save_all()
    kept = b"".join([*conch.store.chat_texts.all_rows(), *conch.store.chat_states.all_rows()])
    assert (b"vegetarian" in kept, b"hunter2" in kept) == (True, False)
    (tmp_path / "copy").mkdir()
    conch.store.backups().back_up_to(tmp_path / "copy/a.conchbackup")
    assert "vegetarian" not in all_that_opens(tmp_path / "copy", keys_of(conch.store))


def test_erasing_a_memory_takes_its_words_out(conch, clock, home):
    conch.chats.said("one", "I see Dr Quill on Mondays. I cycle to work.", clock())
    conch.chats.get("one").note_answer("Noted: you see Dr Quill on Mondays.")
    saved = conch.service.remember("Sees Dr Quill on Mondays", CHAT)
    recall(conch.service, "Quill", Caller("Codex", "two"))
    for action in (Action.FORGET, Action.ERASE):
        answer(conch.store, action, saved)
    list(conch.service.erasing_from_chats())
    assert conch.trust_of("Cycles to work") == "person"
    conch.chats.save_all()
    assert "Quill" not in all_that_opens(home, keys_of(conch.store))
