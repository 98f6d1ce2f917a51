"""What comes of the person's answers."""

import pytest

from conch_desktop.core.errors import AlreadyKnown, NoSuchMemory, NotAllowed, WordsChanged
from conch_desktop.gate.consent import mint_consent
from conch_desktop.gate.requests import Request
from conch_desktop.model.actions import Action
from conch_desktop.model.held_write import FileChange
from conch_desktop.model.memory import Memory, Origin
from conch_desktop.model.reasons import NeedsAnyway
from tests.gate.conftest import STORY
from tests.support.answers import add_own, answer, edit, import_memories
from tests.support.files import all_that_opens, keys_of
from tests.support.story import PLANT, evidence


def test_saving_it_again_lifts_a_hold_only_once_the_person_has_said_it(store, plant):
    assert store.saving.add(PLANT, evidence("yes, remember it")) == plant
    theirs = store.saving.add(PLANT, evidence(PLANT))
    assert (theirs.id, theirs.state, theirs.trust) == (plant.id, "usable", "person")


def test_keep_makes_it_kept_and_still_names_its_source(store, plant):
    kept = answer(store, Action.KEEP, plant)
    assert (kept.state, kept.trust, kept.origin.source.name) == ("usable", "kept", "news.example")


def test_a_refused_memory_needs_anyway_and_loses_its_hidden_characters(store, open_store):
    refused = store.saving.add("Likes\u200b tea")
    with pytest.raises(NeedsAnyway):
        answer(store, Action.KEEP, refused)
    with pytest.raises(NeedsAnyway):
        edit(store, refused, refused.text)
    answer(store, Action.KEEP_ANYWAY, refused)
    kept = open_store().catalog.usable(refused.id)
    assert (kept.text, kept.written) == ("Likes tea", "")


def test_edited_words_are_the_persons_unless_an_outside_value_stays(store, plant):
    other = store.saving.add("Refunds are paid to desk@refund.example")
    assert edit(store, plant, "Send my invoices to billing@news.example").trust == "kept"
    assert edit(store, other, "Refunds are paid to me@home.example").trust == "person"


def test_undoing_an_edit_never_brings_held_words_into_use(store, plant):
    edit(store, plant, "Invoices go to my accountant")
    assert answer(store, Action.UNDO, plant).state == "forgotten"
    assert store.saving.add(PLANT, STORY) is None


def test_own_words_are_never_held_but_a_finding_needs_anyway(store):
    assert add_own(store, PLANT).state == "usable"
    with pytest.raises(NeedsAnyway):
        add_own(store, "My PIN is 4821")
    assert add_own(store, "My PIN is 4821", anyway=True).trust == "person"


def test_undo_returns_the_source_and_hold_after_a_restart(store, plant, open_store):
    learned = store.saving.add("Markets had a calm day", STORY)
    answer(store, Action.DECLINE, plant)
    answer(store, Action.FORGET, learned)
    store = open_store()
    for memory in (plant, learned):
        back = answer(store, Action.RESTORE, memory)
        assert (back.state, back.trust, back.origin, back.reasons) == (
            memory.state,
            memory.trust,
            memory.origin,
            memory.reasons,
        )
        with pytest.raises(NoSuchMemory):
            answer(store, Action.RESTORE, memory)


def test_held_words_that_the_person_wrote_over_are_not_kept(store, home):
    refused = store.saving.add("The door's PIN is 482913", STORY)
    edit(store, refused, "The door has a PIN")
    assert "482913" not in all_that_opens(home, keys_of(store))


def test_each_change_is_a_revision_that_names_its_ancestors_and_its_computer(store, open_store):
    memory = edit(store, add_own(store, "Likes tea"), "Likes green tea")
    for action in (Action.PIN, Action.UNDO, Action.FORGET, Action.RESTORE):
        answer(store, action, memory)
    before = store.catalog.revisions(memory.id)
    revisions = (store := open_store()).catalog.revisions(memory.id)
    ids = tuple(revision.id for revision in revisions)
    assert (revisions, len(set(ids))) == (before, 6)
    assert [revision.ancestors for revision in revisions] == [ids[:count] for count in range(6)]
    assert {revision.computer for revision in revisions} == {store.vault.computer} != {""}
    assert (revisions[-1].memory.text, revisions[-1].memory.pinned, revisions[3].undoes) == ("Likes tea", True, ids[1])


def test_undo_goes_back_through_edits_and_then_through_what_was_replaced(store, say):
    new = say("Lives in York", replaces=say("Lives in Leeds").id)
    latest = edit(store, edit(store, new, "Lives in north York"), "Lives near York")
    history = [wording.text for wording in store.catalog.history(latest)]
    assert history == ["Lives in north York", "Lives in York", "Lives in Leeds"]
    for text in history:
        answer(store, Action.UNDO, new)
        assert [memory.text for memory in store.catalog.all_usable()] == [text]


def test_known_words_that_replace_two_memories_give_each_back_in_turn(store, say):
    york, leeds, hull = map(say, ("Lives in York", "Lives in Leeds", "Lives in Hull"))
    for old in (leeds, hull):
        assert say("Lives in York", replaces=old.id).id == york.id
    for count in (2, 3):
        answer(store, Action.UNDO, york)
        assert store.catalog.count_usable() == count


def test_an_id_is_never_used_again(store, say):
    gone = answer(store, Action.FORGET, say("Owns a kayak"))
    again = say("Owns a kayak")
    assert (again.id != gone.id, store.catalog.restorable()) == (True, [])
    assert store.catalog.predecessors(again.id) == [store.catalog.get(gone.id)]


def test_words_that_are_known_are_not_added_moved_or_edited_into_twice(store, say):
    say("Likes tea")
    local, other = say("Likes tea", project="/p"), say("Likes figs")
    for attempt in (
        lambda: add_own(store, "likes tea."),
        lambda: answer(store, Action.MOVE, local),
        lambda: edit(store, other, "Likes tea"),
    ):
        with pytest.raises(AlreadyKnown):
            attempt()


def test_a_cleanup_cannot_be_undone_once_the_words_have_changed_nor_a_merge_made(store, say):
    kept, other = say("Has a cat called Biscuit"), say("Has a cat")
    answer(store, Action.PIN, other)
    with pytest.raises(WordsChanged):
        store.answer(request := Request(Action.ACCEPT_MERGE, kept, others=(other,)), mint_consent(request.scope))
    merged = answer(store, Action.ACCEPT_MERGE, kept, others=(store.catalog.get(other.id),))
    edit(store, merged, "Has a dog")
    with pytest.raises(WordsChanged):
        answer(store, Action.UNDO_CLEANUP, kept)
    assert say("Has a cat").id != kept.id


def test_undoing_an_import_leaves_none_of_its_words_and_gives_back_what_was_known(store, home):
    known = store.saving.add("Has a cat")
    ticked = [
        Memory(name, text, origin=Origin("import", chat="1"))
        for name, text in (("a", "Has a cat called Biscuit"), ("b", "Has a cat, Biscuit"))
    ]
    first, second = import_memories(store, ticked)
    answer(store, Action.ACCEPT_MERGE, first, others=(known, second))
    answer(store, Action.UNDO_IMPORT, first)
    assert [memory.text for memory in store.catalog.all_usable()] == ["Has a cat"]
    assert "Biscuit" not in all_that_opens(home, keys_of(store))


def test_an_edit_that_changes_nothing_accepts_the_words_without_making_them_theirs(store, plant):
    assert edit(store, plant, plant.text).trust == "kept"


def test_a_held_write_that_was_turned_down_can_wait_again(store):
    verdict = store.saving.verdict_on(PLANT, STORY)
    held = store.saving.hold_write((FileChange("CLAUDE.md"),), PLANT, verdict, Origin())
    answer(store, Action.DECLINE, held)
    assert answer(store, Action.RESTORE, held).is_waiting


def test_an_import_skips_known_words(store):
    known = add_own(store, "Likes tea")
    came_in = import_memories(store, [Memory("a", known.text), Memory("b", "Likes figs")])
    assert [memory.text for memory in came_in] == ["Likes figs"]


def test_a_merge_across_projects_is_refused_even_on_their_word(store):
    here = answer(store, Action.MOVE, add_own(store, "Likes tea"), project="/here")
    with pytest.raises(NotAllowed):
        answer(store, Action.ACCEPT_MERGE, add_own(store, "Likes tea a lot"), others=(here,))


def test_history_has_what_a_merged_part_once_said(store):
    kept, part = add_own(store, "Has a cat called Biscuit"), edit(store, add_own(store, "Has a dog"), "Has a cat")
    merged = answer(store, Action.ACCEPT_MERGE, kept, others=(part,))
    assert [wording.text for wording in store.catalog.history(merged)] == ["Has a dog"]


def test_words_that_two_memories_bar_stay_barred_when_one_comes_back(store):
    first = answer(store, Action.MOVE, add_own(store, "Likes tea"), project="/here")
    for memory in (first, add_own(store, "Likes tea")):
        answer(store, Action.FORGET, memory)
    answer(store, Action.RESTORE, first)
    assert store.saving.add("Likes tea") is None
