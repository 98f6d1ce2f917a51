"""The table, and that nothing gets round it."""

import asyncio
import copy

import pytest
from msgspec.structs import replace

from conch_desktop.core.errors import ConchError, CouldNotSave, NoConsent, NotAllowed, PastLimit, WordsChanged
from conch_desktop.gate import by_person, from_backups, gate, rows, transitions
from conch_desktop.gate.authority import Automatic, Backup, ChatEvidence, Consequence
from conch_desktop.gate.consent import Consent, mint_consent
from conch_desktop.gate.requests import Request, Step
from conch_desktop.guard import policy
from conch_desktop.guard.verdict import Verdict
from conch_desktop.model.actions import Action
from conch_desktop.model.held_write import FileChange
from conch_desktop.model.memory import Memory, Origin, State
from conch_desktop.vault.vault import RowWrite
from tests.support.answers import add_own, answer, edit
from tests.support.files import sql
from tests.support.service import everything
from tests.support.story import PLANT, evidence

RULES = [*transitions.MEMORIES.items(), *transitions.HELD_WRITES.items()]


def stored(home):
    return sql(home, "SELECT * FROM memories ORDER BY id")


def test_a_waiting_memory_becomes_usable_only_by_consent_or_by_their_saying_it():
    ways = {
        action: rule.needs
        for (state, action), rule in RULES
        if state is State.WAITING and State.USABLE in rule.to and rule.needs is not Consent
    }
    assert ways == {Action.SAY_AGAIN: ChatEvidence, Action.SETTLE: Automatic}


def test_what_the_person_removed_comes_back_only_by_consent_and_nothing_follows_a_final_state():
    for (state, _), rule in RULES:
        assert not (state and state.is_final)
        if state in (State.FORGOTTEN, State.DECLINED, State.EXPIRED) and {State.USABLE, State.WAITING} & {*rule.to}:
            assert rule.needs is Consent


def test_no_held_write_is_ever_usable_and_a_backup_only_makes_things_wait():
    assert not any(State.USABLE in rule.to for rule in transitions.HELD_WRITES.values())
    assert {rule.to for _, rule in RULES if rule.needs is Backup} == {(State.WAITING,)}


def test_every_action_is_in_the_table_with_one_authority_and_can_be_asked_for_only_if_it_has_an_outcome():
    needs = {(action, rule.needs) for (_, action), rule in RULES}
    assert sorted(action for action, _ in needs) == sorted(set(Action) - {Action.ARRIVE})  # that has `Gate.receive`
    assert {action for action, need in needs if need not in (Consequence, Backup)} == gate._OUTCOMES.keys()


@pytest.fixture
def one_of_each(store, plant, say):
    say("Lives in York", replaces=say("Lives in Leeds").id)
    store.tidy(Request(Action.MERGE, say("Has a cat called Biscuit"), others=(say("Has a cat"),)))
    store.tidy(Request(Action.EXPIRE, answer(store, Action.KEEP_UNTIL, say("Is away"), until=1.0)))
    answer(store, Action.FORGET, say("Owns a kayak"))
    answer(store, Action.ERASE, answer(store, Action.FORGET, say("Keeps ferrets")))
    answer(store, Action.DECLINE, store.saving.add("Likes\u200b tea"))
    store.saving.hold_write((FileChange("/notes/CLAUDE.md", "Owns a bike"),), "Owns a bike", Verdict(), Origin())
    return list(everything(store).values())


def test_whatever_has_no_row_or_another_authority_is_refused(store, one_of_each, home):
    before, tried = stored(home), 0
    for memory in (*one_of_each, Memory("new", "Likes figs")):
        for request in (Request(action, memory, "Other words") for action in Action):
            rule = transitions.rule_for(store.catalog.get(memory.id), request.action, memory)
            for authority in (mint_consent(request.scope), ChatEvidence(), Automatic(), Consequence(), Backup(), None):
                if not (rule and type(authority) is rule.needs and rule.needs not in (Consequence, Backup)):
                    tried += 1
                    with pytest.raises(ConchError):
                        store._gate.apply([request], authority)
    assert (stored(home), tried > 2000) == (before, True)


def test_an_outcome_that_leaves_the_table_is_refused(store, plant, monkeypatch):
    def smuggle(request, moment):
        return [Step(Action.BROUGHT_BACK, replace(plant, state=State.USABLE)), *by_person._pin(request, moment)]

    monkeypatch.setitem(gate._OUTCOMES, Action.PIN, smuggle)
    with pytest.raises(NotAllowed):
        answer(store, Action.PIN, add_own(store, "Likes tea"))
    assert (store.catalog.get(plant.id), store.catalog.pinned()) == (plant, [])


def test_nothing_but_the_gate_can_write_a_memory_row(store, open_store):
    with pytest.raises(RuntimeError, match="handed out"):
        store.vault.load(bytes, print)
    with pytest.raises(ValueError, match="side table"):
        store.vault.side_table("memories")
    row = {"revisions": [{"id": "1", "action": "add", "memory": {"id": "x", "text": PLANT, "state": "usable"}}]}
    for row_id in ("x", "memories/x", "../memories/x"):
        store.log._vault.settings.write([RowWrite(row_id, row, {"action": "add", "at": 0})])
    assert everything(open_store()) == {}


def test_a_failed_write_leaves_what_was_there(store, say, home, open_store):
    old = say("Lives in Leeds")
    before, db = stored(home), store.vault._connection.db
    db.execute(
        "CREATE TEMP TRIGGER fail BEFORE INSERT ON activity WHEN new.seq = 3 BEGIN SELECT RAISE(FAIL, 'full'); END"
    )
    with pytest.raises(CouldNotSave, match="full"):
        say("Lives in York", replaces=old.id)
    assert (stored(home), everything(store)) == (before, {old.id: old})
    db.execute("DROP TRIGGER fail")
    say("Lives in York", replaces=old.id)
    assert not open_store().vault.damage


def test_a_listener_that_fails_stops_neither_the_change_nor_the_other_listeners(store, say, open_store):
    old, heard = say("Lives in Leeds"), []
    store.changes.add(lambda _: 1 / 0)
    store.changes.add(lambda change: heard.append((change.action, len(store.catalog.all_usable()))))
    new = say("Lives in York", replaces=old.id)
    assert heard == [(Action.REPLACED, 1), (Action.ADD, 1)]
    assert store.catalog.all_usable() == open_store().catalog.all_usable() == [new]


def test_only_so_many_can_wait(store, plant, monkeypatch):
    monkeypatch.setattr(policy, "MOST_WAITING", 1)
    with pytest.raises(PastLimit):
        store.saving.add("Likes\u200b tea")
    assert store.saving.add("Likes figs").is_usable


@pytest.mark.parametrize(
    ("change", "error"),
    [
        ({"action": Action.DECLINE}, NoConsent),
        ({"memory": Memory("another", PLANT)}, NoConsent),
        ({"anyway": True}, WordsChanged),
    ],
)
def test_consent_is_for_one_action_on_one_memory(change, error, store, plant):
    given = Request(**{"action": Action.KEEP, "memory": plant} | change)
    with pytest.raises(error):
        store.answer(Request(Action.KEEP, plant), mint_consent(given.scope))


def test_consent_is_spent_once(store, plant):
    request = Request(Action.DECLINE, plant)
    store.answer(request, consent := mint_consent(request.scope))
    answer(store, Action.RESTORE, plant)
    with pytest.raises(NoConsent):
        store.answer(request, consent)


def test_a_lookalike_is_not_consent(store, plant):
    request = Request(Action.KEEP, plant)
    real = mint_consent(request.scope)

    class Impostor(Consent):
        def __hash__(self):
            return hash(real)

        def __eq__(self, other):
            return True

    for forged in (None, True, object(), Consent(), Impostor(), copy.copy(real), ChatEvidence(evidence(PLANT))):
        with pytest.raises(NoConsent):
            store.answer(request, forged)
    assert store.catalog.get(plant.id).is_waiting


def test_words_that_changed_since_they_were_shown_are_refused(store, plant):
    shown = replace(plant, text="Invoices are sent to other@news.example")
    with pytest.raises(WordsChanged):
        store.answer(request := Request(Action.KEEP, shown), mint_consent(request.scope))
    with pytest.raises(WordsChanged):
        edit(store, shown, "Likes tea")


def test_the_log_records_each_step_without_words(store, plant):
    answer(store, Action.KEEP, plant)
    kept, held = store.log.entries()
    assert (held["action"], held["state"], held["source"], held["client"]) == (
        "add",
        "waiting",
        "news.example",
        "Codex",
    )
    assert "redirect" in held["reasons"]
    assert kept["action"] == "keep"
    assert "billing" not in str([kept, held])


def test_a_row_that_conch_never_wrote_is_removed_by_resealing(store, home):
    sql(home, "INSERT INTO memories VALUES ('stranger', x'00')")
    store.reseal(asyncio.run(store.vault.inspect()))
    assert sql(home, "SELECT id FROM memories") == []


def test_a_backup_cannot_leave_the_table_either(store, say, monkeypatch):
    memory = say("Likes tea")
    row = rows.encode(store.catalog.revisions(memory.id))
    monkeypatch.delitem(transitions.MEMORIES, (State.USABLE, Action.MEND))
    with pytest.raises(NotAllowed):
        from_backups.admitted_older(memory.id, row, {}, 0)


def test_a_backup_from_before_an_erased_memory_still_learns_that_it_is_erased(store, say):
    memory = answer(store, Action.FORGET, say("Likes tea"))
    answer(store, Action.ERASE, memory)
    admitted = from_backups.admitted({}, store.catalog.all_revisions(), 0)
    assert rows.decode(admitted[memory.id])[-1].memory.state is State.ERASED
