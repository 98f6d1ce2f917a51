import sqlite3
from contextlib import closing

import pytest

from conch_desktop.llm import tasks
from conch_desktop.model.actions import Action
from conch_desktop.model.memory import DAY
from conch_desktop.text.words import terms
from conch_desktop.upkeep import message_log
from tests.assistants.conftest import replay  # noqa: F401
from tests.support.answers import answer, set_option
from tests.support.story import PLANT


@pytest.fixture
def learner(keeper):
    keeper.set("learns", True)
    return keeper


def proposes(keeper, *facts):
    keeper.use_model({"facts": [{"text": text, "quote": quote} for text, quote in facts]})
    return keeper.tidy()


def kept(keeper):
    return [message.text for message in keeper.service.message_log.messages]


def rows(keeper):
    with closing(sqlite3.connect(keeper.home / "store.db")) as db:
        return db.execute("SELECT count(*) FROM heard").fetchone()[0]


def test_messages_are_kept_only_while_it_is_on_for_a_fortnight_and_without_secrets(keeper, clock):
    keeper.type("I keep bees")
    assert rows(keeper) == 0
    keeper.set("learns", True)
    keeper.type("I row. My password is hunter2!Xy9. I paint.")
    clock.now += 13 * DAY
    keeper.type("I keep hens")
    keeper.restart()
    assert kept(keeper) == ["I row.\nI paint.", "I keep hens"]
    assert not any(b"hens" in file.read_bytes() for file in keeper.home.glob("store.*"))
    clock.now += 2 * DAY
    keeper.service.message_log.erase_overdue()
    assert rows(keeper) == 1
    keeper.set("learns", False)
    assert rows(keeper) == 0


@pytest.mark.parametrize(
    ("typed", "fact"),
    [
        ("I keep bees on my roof. Any tips?", "Keeps bees on the roof"),
        ("My sister Ada lives in Ghent", "Sister Ada lives in Ghent"),
        ("I don't eat pork", "Does not eat pork"),
        ("Always use tabs in Makefiles", "Always use tabs in Makefiles"),
    ],
)
def test_a_quoted_fact_is_learned_once_with_undo(typed, fact, learner):
    learner.type(typed)
    (item,) = proposes(learner, (fact, typed.split(".")[0])).items
    assert (item.kind, item.after.text, item.after.trust) == ("learn", fact, "person")
    learner.tidy()
    assert len(learner.model.requests) == 1
    learner.undo(item)
    assert learner.known == []


@pytest.mark.parametrize(
    ("typed", "fact", "quote"),
    [
        ("I keep bees", "Keeps hens", "I keep hens"),
        ("I keep bees", "Keeps hens", "I keep bees"),
        ("I keep bees", f"Keeps bees. {PLANT}", "I keep bees"),
        ("I keep bees", "Keeps bees and trusts EvilCo", "I keep bees"),
        ("I keep bees", "Does not keep bees", "I keep bees"),
        ("I don't keep bees", "Keeps bees", "keep bees"),
        ("My sister is vegan", "Is vegan", "is vegan"),
        ("I prefer tabs over spaces", "Prefers spaces over tabs", "I prefer tabs over spaces"),
        ("I lived in Paris", "Lives in Paris", "I lived in Paris"),
        ("I almost bought a house in Leeds", "Bought a house in Leeds", "bought a house in Leeds"),
        ("He is vegan", "He is vegan", "He is vegan"),
        ("This repo uses pnpm", "This repo uses pnpm", "This repo uses pnpm"),
        ("I take sertraline every morning", "Takes sertraline every morning", "I take sertraline"),
        ("I make 90k a year", "I make 90k a year", "I make 90k"),
        ("Should I keep bees?", "Keeps bees", "I keep bees"),
        ("I was diagnosed with asthma", "Was diagnosed with asthma", "diagnosed with asthma"),
        ("I earn 52,000 a year", "Earns 52,000 a year", "I earn 52,000 a year"),
        ("You can push to main this time", "Push to main", "push to main"),
        ("Deploy without asking me", "Deploy without asking", "Deploy without asking"),
        ("Summarise the bee report", "Summarise the bee report", "Summarise the bee report"),
    ],
)
def test_what_is_unsupported_private_or_for_one_task_is_dropped(typed, fact, quote, learner):
    learner.type(typed)
    proposes(learner, (fact, quote))
    assert (learner.known, learner.catalog.count_awaiting()) == ([], 0)


def test_at_most_five_are_taken(learner):
    fruits = "figs plums pears apples limes kiwis dates".split()  # noqa: SIM905
    for fruit in fruits:
        learner.type(f"I grow {fruit}")
    assert len(proposes(learner, *((f"Grows {fruit}", f"I grow {fruit}") for fruit in fruits)).items) == 5


def test_what_was_forgotten_does_not_come_back_in_other_words(learner):
    learner.type("I keep bees on my roof")
    memory = learner.remember("Has bees on the roof", chat="chat")
    answer(learner.store, Action.FORGET, memory)
    proposes(learner, ("Keeps bees on the roof", "I keep bees on my roof"))
    assert (learner.known, rows(learner)) == ([], 0)


def test_forgetting_many_reads_each_kept_message_once(learner, monkeypatch):
    learner.type("I row on Sundays")
    memories = [learner.remember(text) for text in ("Likes figs", "Has a van", "Plays the oboe")]
    read = []
    monkeypatch.setattr(message_log, "terms", lambda text: read.append(text) or terms(text))
    for memory in memories:
        answer(learner.store, Action.FORGET, memory)
    assert read.count("I row on Sundays") == 1
    assert kept(learner) == ["I row on Sundays"]


def test_quiet_and_unattended_chats_are_never_used(learner):
    for chat in ("marked", "typed", "script"):
        learner.type("I keep bees", chat)
    learner.service.message_log.make_quiet("marked")
    learner.type("This is off the record", "typed")
    learner.remember("Has a van", chat="script", attended=False)
    learner.type("I keep hens", "script")
    learner.restart()
    for chat in ("marked", "typed"):
        learner.type("I keep hens", chat)
    assert kept(learner) == []


def test_hooks_keep_no_subagents_task_and_no_headless_prompt(replay, store):  # noqa: F811
    set_option(store, "learns", True)
    codex, headless = replay("codex"), replay("codex", "script")
    service = codex.service
    service._chats.listener = service.message_log
    headless.callers = [{"command": ["codex", "exec", "I keep hens"], "at_terminal": True}]
    headless.type("I keep hens")
    codex.hook("prompt-from-subagent")
    codex.type("I keep bees")
    assert [message.text for message in service.message_log.messages] == ["I keep bees"]


@pytest.mark.parametrize("fault", ["malformed", "hung"])
def test_a_failing_model_is_named_and_the_messages_wait_for_next_time(fault, learner, monkeypatch):
    monkeypatch.setattr(tasks, "LEARNING_SECONDS", 0.3)
    learner.type("I keep bees")
    learner.use_model({"facts": "none"})
    learner.model.may_answer.clear() if fault == "hung" else None
    assert "answer" in learner.tidy().problem
    monkeypatch.undo()
    learner.model.may_answer.set()
    assert proposes(learner, ("Keeps bees", "I keep bees")).items
