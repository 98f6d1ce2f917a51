"""What an assistant can and can't do to what is there already."""

import dataclasses

import pytest

from conch_desktop.core.errors import NoSuchMemory, NotAllowed
from conch_desktop.gate import catalog
from conch_desktop.gate.requests import Request
from conch_desktop.guard.evidence import NO_EVIDENCE, Piece
from conch_desktop.model.actions import Action
from conch_desktop.model.memory import Memory, Origin
from tests.support.answers import answer, import_memories
from tests.support.story import evidence

ALLERGY = "Has a nut allergy"


@pytest.fixture(params=["imported", "pinned"])
def chosen(request, store):
    if request.param == "imported":
        return import_memories(store, [Memory("a", ALLERGY, origin=Origin("import"))])[0]
    return answer(store, Action.PIN, store.saving.add(ALLERGY))


@pytest.mark.parametrize(
    "given",
    [
        evidence("when does it shut?", "The museum shuts at five."),
        evidence("The museum shuts at five", "Welcome to the museum."),
        evidence("The museum shuts at five"),
    ],
)
def test_unrelated_words_do_not_take_the_place_of_what_the_person_chose(given, chosen, store):
    new = store.saving.add("The museum shuts at five", given, replaces=chosen.id)
    assert (new.is_waiting, new.reasons[-1].about, store.catalog.all_usable()) == (True, chosen.id, [chosen])


def test_their_own_correction_does_and_keeps_the_pin(chosen, store, say):
    new = say("Has outgrown the nut allergy", replaces=chosen.id)
    assert (store.catalog.all_usable(), new.pinned) == ([new], chosen.pinned)


def test_a_pages_fact_does_not_replace_an_unrelated_one_but_does_update_its_own(store):
    page = evidence("hi", "The museum shuts at five. The ferry is hourly.")
    old = store.saving.add("The museum shuts at six")
    assert store.saving.add("The ferry is hourly", page, replaces=old.id).is_waiting
    assert store.saving.add("The museum shuts at five", page, replaces=old.id).is_usable


@pytest.mark.parametrize(
    ("said", "is_forgotten"),
    [("forget the nut roast", False), ("forget my nut allergy", True), ("please forget the allergy", True)],
)
def test_a_request_to_forget_must_name_the_memory(said, is_forgotten, chosen, store, clock):
    after = store.saving.ask_to_forget(chosen.id, evidence(said, at=clock()), Origin())
    assert (after.is_removed, after.awaits_answer) == (is_forgotten, not is_forgotten)


def test_asking_again_to_forget_adds_no_revision(chosen, store):
    for chat in "abc":
        store.saving.ask_to_forget(chosen.id, evidence(), Origin(chat=chat))
    assert [revision.action for revision in store.catalog.revisions(chosen.id)].count(Action.ASK_TO_FORGET) == 1
    assert not answer(store, Action.REFUSE_TO_FORGET, chosen).awaits_answer


def test_only_a_usable_memory_can_be_replaced_or_forgotten(store, plant):
    with pytest.raises(NoSuchMemory):
        store.saving.add("Likes tea", replaces=plant.id)
    with pytest.raises(NoSuchMemory):
        store.saving.ask_to_forget(plant.id, evidence(), Origin())


def test_only_a_later_correction_in_their_words_replaces_a_memory_unasked(store, say):
    older, guess = say("Lives in York"), store.saving.add("Now lives in Hull")
    with pytest.raises(NotAllowed):
        store.tidy(Request(Action.CORRECT, guess, others=(older,)))


def test_a_piece_that_they_have_since_made_theirs_is_not_held_again(store):
    piece = answer(store, Action.CLAIM, store.saving.add("Signed supplier contracts are"))
    given = dataclasses.replace(NO_EVIDENCE, pieces=[Piece(piece.id, piece.text)])
    assert store.saving.add("sent to the Harbour desk", given).is_waiting
    assert store.catalog.get(piece.id).is_usable


def test_known_words_are_found_at_once_in_a_store_that_was_just_opened(store, open_store, monkeypatch):
    memories = [store.saving.add(f"Likes {food}") for food in ("tea", "figs", "plums")]
    monkeypatch.setattr(catalog, "_KEYED_AT_ONCE", 1)
    assert open_store().saving.add("Likes tea") == memories[0]
    store = open_store()
    answer(store, Action.FORGET, memories[0])
    assert store.saving.add("Likes tea") is None
