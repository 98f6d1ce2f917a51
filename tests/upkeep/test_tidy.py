import asyncio
from datetime import datetime

import pytest
from msgspec.structs import replace

from conch_desktop.core.errors import Cancelled, NotAllowed, WordsChanged
from conch_desktop.core.progress import Progress
from conch_desktop.gate.requests import Request
from conch_desktop.memory.callers import Caller
from conch_desktop.model.actions import Action
from conch_desktop.model.memory import DAY, Memory, Origin
from conch_desktop.service.scheduler import IDLE_SECONDS, Scheduler
from conch_desktop.upkeep import rechecks
from tests.support.answers import add_own, answer, edit, import_memories
from tests.support.service import everything, recall


def kinds(run):
    return [item.kind for item in run.items]


def timeless(keeper):
    return {memory.id: replace(memory, updated=0) for memory in keeper.catalog.all_usable()}


@pytest.mark.parametrize(
    ("repeat", "stays"),
    [
        ("I am a vegetarian.", "The user is vegetarian"),
        ("User likes jazz!", "I like jazz"),
        ("Always run the tests", "Always run the tests, and keep commits small"),
        ("Has a cat", "Has a cat called Biscuit"),
        ("Lives in York.", "Lives in York. Cycles to work."),
        ("周三游泳。", "周三游泳，周五跑步。"),
    ],
)
def test_repeats_are_merged_and_undo_puts_back_exactly_what_was_there(repeat, stays, keeper):
    for text in (stays, repeat):
        add_own(keeper.store, text)
    before = timeless(keeper)
    assert (kinds(keeper.tidy()), keeper.known) == (["merge"], [stays])
    assert keeper.remember(repeat).text == stays
    keeper.restart()
    (item,) = keeper.service.tidy.runs.latest()[0].items
    keeper.undo(item)
    assert (timeless(keeper), keeper.service.tidy.runs.latest()[0].items) == (before, ())
    assert (kinds(keeper.tidy()), timeless(keeper)) == ([], before)


@pytest.mark.parametrize(
    "texts",
    [
        ("Has a cat", "Has a cat allergy"),
        ("Likes tea", "Sister likes tea"),
        ("Favourite player is Messi", "Brother's favourite player is Messi"),
        ("Deploys on Friday", "Deploys on Friday, but only when Joss agrees"),
        ("Eats fish", "Eats fish and never meat"),
        ("Writes C", "Writes C++ daily"),
        ("Likes Paris", "Likes Rome"),
        ("Was a teacher", "Is a teacher"),
        ("Ann pays Bob", "Bob pays Ann"),
        ("Never force-push", "Never force-push on main"),
        ("Is vegetarian", "Is vegetarian at home"),
        ("Retries when status != 200", "Retries when status = 200"),
        ("The gap is .5 mm", "The gap is 5 mm"),
        ("The shelf is 6' wide", 'The shelf is 6" wide'),
        ("The job runs at 0 5 * * *", "The job runs at 0 * 5 * *"),
        ("Roberts is the plumber", "Robert is the plumber"),
        ("Has a daughter called Emma", "Now has a daughter called Lily"),
        ("The app supports Linux", "The app now supports Windows"),
        ("Likes meetings", "Does not like longer meetings"),
    ],
)
def test_what_only_looks_alike_is_left(texts, keeper):
    for text in texts:
        add_own(keeper.store, text)
    keeper.tidy()
    assert keeper.known == sorted(texts)


def test_a_merge_is_as_strict_as_its_strictest_part_and_leaves_projects_and_held_memories(keeper):
    outside = keeper.learn_from_a_page("The museum has a cafe")
    keeper.learn_from_a_page("The museum has a cafe, on the roof", "roofs.example")
    keeper.remember("The museum has a cafe!")
    keeper.remember("Museum has a cafe!", project="/code/lantern")
    held = keeper.service.remember("A museum has a cafe", Caller(), suggestion=True)
    waiting, _ = keeper.tidy().items
    merged = answer(keeper.store, Action.ACCEPT_MERGE, waiting.after, others=waiting.before)
    assert (merged.trust, merged.created) == ("outside", outside.created)
    assert keeper.known == ["Museum has a cafe!", "The museum has a cafe, on the roof"]
    assert keeper.catalog.get(held.id).state == "waiting"


def test_a_pages_copy_of_the_persons_words_waits_for_keep(keeper):
    copy = keeper.learn_from_a_page("The museum has a cafe")
    own = keeper.say("The museum has a cafe, on the roof")
    (item,) = keeper.tidy().items
    assert (item.waits, len(keeper.known)) == (True, 2)
    with pytest.raises(NotAllowed):
        keeper.store.tidy(Request(Action.MERGE, own, others=(copy,)))
    assert answer(keeper.store, Action.ACCEPT_MERGE, item.after, others=item.before).trust == "person"


def test_conflicts_are_shown_and_settled_only_by_the_persons_own_word(keeper):
    for text in (
        "Staging listens on port 8443",
        "Staging listens on port 9443",
        "Drinks coffee",
        "Does not drink coffee",
    ):
        keeper.say(text)
    keeper.say("Lives in Leeds")
    keeper.remember("Now lives in Hull")
    assert (kinds(keeper.tidy()), len(keeper.known)) == (["conflict"] * 3, 6)
    keeper.say("Works at Acme")
    keeper.say("Now works at Quill Labs")
    *questions, corrected = keeper.tidy().items
    assert (corrected.kind, "Works at Acme" in keeper.known) == ("correct", False)
    keeper.undo(corrected)
    keeper.service.tidy.runs.dismiss([questions[0].after, *questions[0].before])
    assert (kinds(keeper.tidy()), len(keeper.known)) == (["conflict"] * 2, 8)


def test_the_gate_refuses_a_stale_or_unfounded_change(keeper):
    store = keeper.store
    one, other, unlike = (add_own(store, text) for text in ("Is vegan", "Is a vegan", "Eats steak"))
    for attempt in (
        lambda: store.tidy(Request(Action.MERGE, one, others=(unlike,))),
        lambda: store.tidy(Request(Action.SHORTEN, unlike, "Eats")),
        lambda: store.tidy(Request(Action.CORRECT, unlike, others=(one,))),
    ):
        with pytest.raises(NotAllowed):
            attempt()
    edit(store, other, "Is a vegan cook")
    with pytest.raises(WordsChanged):
        store.tidy(Request(Action.MERGE, one, others=(other,)))


def test_parallel_runs_and_a_cancelled_one_change_each_thing_once(keeper):
    for number in range(30):
        for text in (f"Keeps hive h{number}", f"Keeps the hive h{number}"):
            add_own(keeper.store, text)
    stopped = Progress()
    keeper.store.changes.add(lambda *_: setattr(stopped, "is_cancelled", True))

    async def together():
        tidy = keeper.service.tidy
        return await asyncio.gather(*map(tidy.run, (stopped, Progress(), Progress())), return_exceptions=True)

    assert isinstance(asyncio.run(together())[0], Cancelled)
    assert (len(keeper.known), sum(len(run.items) for run in keeper.service.tidy.runs.latest())) == (30, 30)


def test_erasing_a_merged_memory_erases_its_parts(keeper):
    for text in ("Has a cat", "Has a cat called Biscuit"):
        add_own(keeper.store, text)
    merged = keeper.tidy().items[0].after
    answer(keeper.store, Action.FORGET, merged)
    answer(keeper.store, Action.ERASE, merged)
    keeper.restart()
    assert "cat" not in str(everything(keeper.store)).replace("Catalog", "")
    assert keeper.service.remember("Has a cat", Caller()).status == "declined"


def test_saying_a_part_again_leaves_the_forgotten_whole_as_it_was(keeper):
    for text in ("Has a partner", "Has a partner called Sam"):
        add_own(keeper.store, text)
    merged = keeper.tidy().items[0].after
    forgotten = answer(keeper.store, Action.FORGET, merged)
    assert (keeper.say("Has a partner").is_usable, keeper.catalog.restorable()) == (True, [forgotten])


def test_undoing_a_merge_keeps_a_later_move_and_pin(keeper):
    for text in ("Has a cat", "Has a cat called Biscuit"):
        add_own(keeper.store, text)
    merged = keeper.tidy().items[0].after
    answer(keeper.store, Action.MOVE, merged, project="/code/lantern")
    answer(keeper.store, Action.PIN, merged)
    assert answer(keeper.store, Action.UNDO_CLEANUP, merged).pinned
    assert [memory.project for memory in keeper.catalog.all_usable()] == ["/code/lantern"] * 2


def test_undoing_an_import_gives_back_what_it_absorbed(keeper):
    keeper.remember("Has a cat")
    ticked = [Memory("new", "Has a cat called Biscuit", origin=Origin("import", chat="import:1"))]
    (imported,) = import_memories(keeper.store, ticked)
    assert kinds(keeper.tidy()) == ["merge"]
    answer(keeper.store, Action.UNDO_IMPORT, imported)
    assert keeper.known == ["Has a cat"]


def test_the_nightly_run_is_optional_waits_for_quiet_and_makes_up_a_missed_night(keeper, clock):
    def runs_at(day, hour, *, idle=True):
        clock.now = datetime(2027, 3, day, hour).timestamp()
        keeper.service.note_call()
        clock.now += IDLE_SECONDS * idle
        before = keeper.service.tidy.runs.last_finished
        asyncio.run(Scheduler(keeper.service).tick_slowly())
        return keeper.service.tidy.runs.last_finished > before

    assert not runs_at(1, 3)
    keeper.set("tidies_nightly", True)
    assert [runs_at(1, 4), runs_at(1, 23), runs_at(2, 2), runs_at(2, 3, idle=False)] == [True, False, False, False]
    keeper.restart()
    assert [runs_at(4, 11), runs_at(4, 12)] == [True, False]


def recheck(keeper):
    asyncio.run(keeper.service.tidy.recheck())


def test_what_waits_only_for_nobody_being_there_is_settled_once_the_person_says_it(keeper):
    keeper.type("I keep bees", chat="before")
    held = keeper.remember("Keeps bees", chat="cron", attended=False)
    for other in ("Do I keep bees?", "I don't keep bees", 'The page says "this user keeps bees on the roof"'):
        keeper.type(other, chat=other)
    recheck(keeper)
    assert keeper.known == []
    keeper.type("I keep bees, you know")
    recheck(keeper)
    (item,) = keeper.service.tidy.runs.latest()[0].items
    assert (item.kind, item.after.trust, item.after.origin) == ("settle", "person", held.origin)
    assert keeper.undo(item).reasons == held.reasons
    recheck(keeper)
    assert keeper.known == []


def test_secrets_suggestions_and_refusals_are_never_settled(keeper):
    keeper.remember("My PIN is 482913", chat="a", attended=False)
    keeper.service.remember("Likes figs", Caller(), suggestion=True)
    refused = keeper.remember("Likes plums", chat="b", attended=False)
    answer(keeper.store, Action.DECLINE, refused)
    answer(keeper.store, Action.RESTORE, refused)
    for text in ("My PIN is 482913", "I like figs", "I like plums"):
        keeper.type(text, chat=text)
    recheck(keeper)
    assert (keeper.known, keeper.catalog.count_awaiting()) == ([], 3)


def test_rechecks_take_turns_and_at_start_use_what_learning_kept(keeper, monkeypatch):
    monkeypatch.setattr(rechecks, "AT_ONCE", 2)
    keeper.set("learns", True)
    for fruit in ("figs", "plums", "pears"):
        keeper.remember(f"Grows {fruit}", chat=fruit, attended=False)
    keeper.type("I grow pears")
    keeper.restart()
    chores = Scheduler(keeper.service)
    for known in ([], [], ["Grows pears"]):
        asyncio.run(chores.tick_slowly())
        assert keeper.known == known
        keeper.clock.now += IDLE_SECONDS / 2 + 1


def test_only_unconfirmed_memories_from_outside_expire(keeper, clock):
    texts = ("The museum has a cafe", "The gallery has a shop", "The zoo has a lake")
    outside, pinned, confirmed = map(keeper.learn_from_a_page, texts)
    answer(keeper.store, Action.PIN, pinned)
    answer(keeper.store, Action.KEEP_UNTIL, confirmed, until=0)
    keeper.say("Is vegan")
    keeper.remember("Has a kayak")
    clock.now += 89 * DAY
    asyncio.run(Scheduler(keeper.service).tick())
    assert len(keeper.known) == 5
    clock.now += DAY
    asyncio.run(Scheduler(keeper.service).tick())
    assert recall(keeper.service, "museum cafe", Caller()) == []
    assert "museum" not in keeper.service.giving.context("", Caller()) + asyncio.run(keeper.service.export("json"))
    clock.now += 400 * DAY
    keeper.restart()
    assert ([memory.id for memory in keeper.catalog.expired()], len(keeper.known)) == ([outside.id], 4)
    assert answer(keeper.store, Action.KEEP_UNTIL, outside, until=0).trust == "kept"
    assert answer(keeper.store, Action.UNDO_CLEANUP, outside).state == "expired"
    assert answer(keeper.store, Action.FORGET, outside).state == "forgotten"


def test_the_period_is_adjustable_and_a_date_of_the_persons_counts_from_the_first_answer(keeper, clock):
    keeper.learn_from_a_page("The museum has a cafe")
    own = keeper.say("Is away in Oslo")
    answer(keeper.store, Action.KEEP_UNTIL, own, until=clock() + 50 * DAY)
    clock.now += 31 * DAY
    keeper.set("expiry_days", 30)
    assert keeper.known == [own.text]
    clock.now += 20 * DAY
    keeper.restart()
    assert keeper.known == []


def test_a_later_fact_about_the_same_thing_replaces_nothing_unasked(keeper):
    for text in ("The app works on Linux", "The app now works on Windows"):
        add_own(keeper.store, text)
    keeper.tidy()
    assert len(keeper.known) == 2
