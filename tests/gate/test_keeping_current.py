"""Saying a memory again, marking it, and giving it its project's new key."""

import pytest

from conch_desktop.core.errors import NotAllowed
from conch_desktop.gate.requests import Request
from conch_desktop.guard.attribution.said import Said
from conch_desktop.guard.evidence import Evidence
from conch_desktop.model.actions import Action
from tests.support.answers import add_own, answer, edit


def typed(text, clock):
    return Evidence(said=[Said(text, clock())])


def test_only_the_persons_saying_it_again_renews_its_date(store, clock):
    tea, earlier = add_own(store, "Likes tea"), typed("I like tea", clock)
    clock.now += 86_400
    assert store.saving.add("Likes tea", typed("What is for lunch?", clock)).dated == tea.dated
    renewed = store.saving.add("Likes tea", typed("I like tea", clock))
    assert (renewed.dated > tea.dated + 86_000, renewed.created) == (True, tea.created)
    clock.now += 86_400
    assert store.saving.add("Likes tea", earlier).dated == renewed.dated


def test_a_mark_of_private_passes_to_a_correction(store, clock):
    old = answer(store, Action.MARK_PRIVATE, add_own(store, "Lives in Leeds"))
    assert store.saving.add("Lives in York", typed("I live in York now", clock), replaces=old.id).private


def test_their_own_sentence_goes_with_an_edit_and_comes_back_with_undo(store, clock):
    rule = store.saving.add("Never push to main", typed("Never push to main unless Ravi has agreed to it", clock))
    edited = edit(store, rule, "Never push to trunk")
    assert ("Ravi" in rule.said, edited.said, answer(store, Action.UNDO, edited).said) == (True, "", rule.said)


def test_erasing_a_memory_takes_its_words_out_of_anothers_sentence(store, clock):
    rule = store.saving.add("Never push to main", typed("Never push to main unless Ravi Menon has agreed to it", clock))
    answer(store, Action.ERASE, answer(store, Action.FORGET, add_own(store, "Ravi Menon has agreed")))
    assert "Ravi" in rule.said and "Ravi" not in repr(store.catalog.revisions(rule.id))


@pytest.mark.parametrize(("project", "into"), [("", "/a"), ("/a", "")])
def test_relinking_never_widens_or_narrows_a_memory(project, into, store):
    with pytest.raises(NotAllowed):
        store.tidy(Request(Action.RELINK, store.saving.add("Uses tabs", project=project), project=into))
