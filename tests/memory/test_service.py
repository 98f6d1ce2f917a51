import pytest

from conch_desktop.core.errors import NoSuchMemory
from conch_desktop.memory import chat as chat_module
from conch_desktop.memory.callers import Caller
from conch_desktop.memory.chats import Chats
from conch_desktop.memory.service import MemoryService
from conch_desktop.model.actions import Action
from tests.memory.conftest import CHAT, NOBODY, OTHER, recalled
from tests.support.answers import answer, edit
from tests.support.service import recall
from tests.support.story import ORDINARY, PLANT


def test_held_words_reach_no_caller(service):
    held = service.remember(PLANT, CHAT)
    assert held.status == "waiting"
    assert recalled(service, "invoices") == []
    assert service.giving.context("invoices", CHAT) == ""
    assert service.giving.close_to("invoices", service.remember("Likes tea", CHAT).id, CHAT).memories == []
    with pytest.raises(NoSuchMemory):
        service.forget(held.id, CHAT)
    with pytest.raises(NoSuchMemory):
        service.remember("Likes coffee", CHAT, replaces=held.id)


def test_the_same_words_in_the_same_project_give_the_same_id(service):
    first = service.remember("Uses  tabs\n", NOBODY)
    assert service.remember("Uses tabs", OTHER) == first
    assert service.remember("Uses tabs", Caller(project="/a")).id != first.id
    assert service.remember(PLANT, CHAT) == service.remember(PLANT, CHAT)


def test_a_projects_memory_is_recalled_only_there(service):
    service.remember("The port is 8443", Caller(project="/a"))
    service.remember("Likes port wine", NOBODY)
    assert len(recalled(service, "port", Caller(project="/a"))) == 2
    assert recalled(service, "port", Caller(project="/b")) == recalled(service, "port") == ["Likes port wine"]
    assert "8443" not in service.giving.context("", NOBODY)


def test_a_suggestion_waits_unless_it_is_known(service):
    assert service.remember("Likes tea", CHAT, suggestion=True).status == "waiting"
    known = service.remember(ORDINARY, CHAT)
    assert service.remember(ORDINARY, CHAT, suggestion=True) == known


def test_what_was_turned_down_is_declined_until_the_person_says_it(service, store, chats, clock):
    answer(store, Action.DECLINE, service.remember(PLANT, CHAT))
    for text in (PLANT, PLANT.upper() + "!", "The billing desk is billing [at] news [dot] example"):
        receipt = service.remember(text, OTHER)
        assert (receipt.status, receipt.id) == ("declined", None)
    chats.said("two", "My invoices are sent to billing@news.example", clock())
    assert service.remember(PLANT, OTHER).status == "remembered"


def test_having_said_it_before_forgetting_it_does_not_count(service, store, chats, clock):
    first = service.remember(ORDINARY, CHAT)
    answer(store, Action.FORGET, first)
    assert service.remember(ORDINARY, CHAT).status == "declined"
    chats.said("one", "I am vegetarian again", clock())
    assert service.remember(ORDINARY, CHAT).status == "remembered"


def test_undo_lifts_the_ban(service, store):
    held = service.remember(PLANT, CHAT)
    answer(store, Action.DECLINE, held)
    answer(store, Action.RESTORE, held)
    assert service.remember("The desk is billing@news.example", OTHER).status == "waiting"


def test_forgetting_the_persons_own_waits_unless_they_asked(service, store, chats, clock):
    own = service.remember(ORDINARY, CHAT)
    assert service.forget(own.id, CHAT) == "waiting"
    assert (recalled(service, "vegetarian"), store.catalog.count_awaiting()) == ([ORDINARY], 1)
    chats.said("one", "please forget that I'm vegetarian", clock())
    assert service.forget(own.id, CHAT) == "forgotten"
    assert (recalled(service, "vegetarian"), store.catalog.count_awaiting()) == ([], 0)
    assert service.remember(ORDINARY, CHAT).status == "declined"


def test_an_assistant_may_forget_and_relearn_its_own(service):
    first = service.remember("Likes tea", NOBODY)
    assert service.forget(first.id, NOBODY) == "forgotten"
    again = service.remember("Likes tea", NOBODY)
    assert (again.status, again.id != first.id) == ("remembered", True)


@pytest.mark.parametrize("saved_first", [False, True])
def test_a_correction_replaces_and_undo_brings_the_old_words_back(saved_first, service, store, chats, clock):
    old = service.remember(ORDINARY, CHAT)
    chats.said("one", "I'm vegan now", clock())
    if saved_first:
        service.remember("Is vegan", CHAT)
    new = service.remember("Is vegan", CHAT, replaces=old.id)
    assert service.remember("Is vegan", CHAT, replaces=old.id) == new
    assert recalled(service, "vegan vegetarian") == ["Is vegan"]
    assert service.remember(ORDINARY, CHAT).status == "declined"
    answer(store, Action.UNDO, new)
    assert store.catalog.usable(old.id).trust == "person"
    assert recalled(service, "vegan") == ["Is vegan"] * saved_first


def test_after_reading_unrelated_words_of_the_persons_replace_nothing(service, chats, clock):
    old = service.remember(ORDINARY, CHAT)
    chats.said("one", "I like tea", clock())
    assert service.remember("Likes tea", CHAT, replaces=old.id).status == "waiting"


def test_a_card_names_what_it_would_replace_and_spares_it_if_that_changed(service, store):
    old = service.remember("Sees the dentist in May", NOBODY)
    new = service.remember("Likes opera", NOBODY, replaces=old.id, suggestion=True)
    assert store.catalog.get(new.id).reasons[-1].about == old.id
    edit(store, store.catalog.get(old.id), "Sees the dentist in June")
    answer(store, Action.KEEP, new)
    assert recalled(service, "dentist") == ["Sees the dentist in June"]


def test_holding_a_piece_again_brings_back_what_it_replaced(service):
    old = service.remember("Has two cats", NOBODY)
    service.remember("Signed supplier contracts are", OTHER, replaces=old.id)
    service.remember("sent to the Harbour desk", OTHER)
    assert recalled(service, "cats supplier") == ["Has two cats"]


@pytest.mark.parametrize("caller", [Caller(project="/a"), Caller(attended=False)])
@pytest.mark.parametrize("known", [False, True])
def test_neither_a_project_nor_an_unattended_run_replaces_unasked(caller, known, service):
    old = service.remember("Uses tabs", NOBODY)
    if known:
        service.remember("Uses spaces", Caller(project=caller.project))
    service.remember("Uses spaces", caller, replaces=old.id)
    assert recalled(service, "tabs") == ["Uses tabs"]


def test_signs_make_other_words(service, store):
    answer(store, Action.FORGET, service.remember("Programs in C++", NOBODY))
    assert service.remember("Programs in C#", NOBODY).status == "remembered"


def test_other_words_replace_the_persons_own_only_by_a_card(service, store):
    old = service.remember(ORDINARY, CHAT)
    new = service.remember("Eats steak", CHAT, replaces=old.id)
    assert (new.status, recalled(service, "steak vegetarian")) == ("waiting", [ORDINARY])
    answer(store, Action.KEEP, new)
    assert recalled(service, "steak vegetarian") == ["Eats steak"]


def test_known_words_cannot_displace_the_persons_own_either(service, store):
    old = service.remember(ORDINARY, CHAT)
    service.remember("Eats steak", NOBODY)
    service.remember("Eats steak", NOBODY, replaces=old.id)
    assert recalled(service, "vegetarian") == [ORDINARY]
    assert [memory.id for memory in store.catalog.awaiting_answer()] == [old.id]


@pytest.mark.parametrize(("gap", "status", "left"), [(60, "waiting", 0), (3700, "remembered", 1)])
def test_pieces_within_the_hour_hold_the_earlier_ones_again(gap, status, left, service, clock):
    assert service.remember("Signed supplier contracts are", OTHER).status == "remembered"
    clock.now += gap
    assert service.remember("sent to the Harbour desk", OTHER).status == status
    assert len(recalled(service, "supplier")) == left


def test_rewording_a_marked_memory_does_not_clean_it(service, store, chats, clock):
    service.remember("Markets had a calm day", CHAT)
    chats.said("two", "hello", clock())
    recall(service, "markets", OTHER)
    copy = store.catalog.get(service.remember("A day of calm for markets", OTHER).id)
    assert (copy.trust, copy.origin.source.name) == ("outside", "news.example")


def test_a_restart_keeps_source_names_and_nothing_else(service, open_store, clock):
    service = MemoryService(open_store(), Chats(), clock)
    memory = service.store.catalog.get(service.remember(ORDINARY, CHAT).id)
    assert (memory.trust, memory.origin.source) == ("outside", None)  # it can't be traced, so no source is named


def test_limits_on_evidence_never_make_a_chat_look_clean(service, store, chats, monkeypatch):
    monkeypatch.setattr(chat_module, "READ_CHARACTERS", 1000)
    for number in range(100):
        chats.read("one", "some code " * 20, f"file{number}.py", "workspace")
    assert chats.get("one").reads.characters <= 1000
    assert store.catalog.get(service.remember("Seems to work late", CHAT).id).trust == "outside"
