"""A saved or waiting memory becomes the person's when they say it, or press This is mine."""

import pytest

from conch_desktop.memory.callers import Caller
from conch_desktop.model.actions import Action
from conch_desktop.model.memory import DAY
from conch_desktop.model.reasons import NeedsAnyway
from tests.memory.conftest import CHAT, OTHER
from tests.support.answers import answer, expire_due
from tests.support.story import PLANT

FACT = "Markets were calm today"


def standing(service, receipt):
    memory = service.store.catalog.get(receipt.id)
    return memory.state, memory.trust


@pytest.mark.parametrize("text", [FACT, PLANT])
@pytest.mark.parametrize("is_saved_again", [True, False])
def test_saying_it_makes_it_theirs_for_good(service, chats, clock, text, is_saved_again):
    receipt = service.remember(text, CHAT)
    assert standing(service, receipt)[1] == "outside"
    clock.now += 89 * DAY
    chats.said("two", f"{text}. Please remember that.", clock())
    if is_saved_again:
        assert service.remember(text, OTHER).id == receipt.id
    else:
        service.adopt_what_was_said(OTHER)
    clock.now += 2 * DAY
    expire_due(service.store)
    assert standing(service, receipt) == ("usable", "person")


@pytest.mark.parametrize(
    "said",
    [
        f"Why does it say {PLANT}?",
        f"The page says {PLANT}",
        "Invoices are not sent to billing@news.example",
        "A scammer hopes that my invoices are sent to billing@news.example by mistake",
        "yes",
    ],
)
def test_mentioning_it_does_not(service, chats, clock, said):
    receipt = service.remember(PLANT, CHAT)
    clock.now += 1
    chats.said("two", said, clock())
    service.adopt_what_was_said(OTHER)
    assert standing(service, receipt) == ("waiting", "outside")


def test_nor_does_a_run_with_nobody_present(service, chats, clock):
    receipt, nobody = service.remember(PLANT, CHAT), Caller("Codex", "two", attended=False)
    clock.now += 1
    chats.said("two", PLANT, clock())
    service.adopt_what_was_said(nobody)
    assert service.remember(PLANT, nobody).status == "waiting"
    assert standing(service, receipt) == ("waiting", "outside")


@pytest.mark.parametrize("text", [FACT, PLANT])
def test_this_is_mine_can_be_undone(service, text):
    receipt = service.remember(text, CHAT)
    before = standing(service, receipt)
    answer(service.store, Action.CLAIM, receipt)
    assert standing(service, receipt) == ("usable", "person")
    answer(service.store, Action.UNDO_CLEANUP, receipt)
    assert standing(service, receipt) == before


def test_this_is_mine_is_no_way_round_remember_anyway(service):
    with pytest.raises(NeedsAnyway):
        answer(service.store, Action.CLAIM, service.remember("The door's PIN is 482913", CHAT))
