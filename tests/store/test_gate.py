import ast
import copy
import inspect
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from conch_desktop.core.errors import CouldNotSave, NeedsAnyway, NoConsent, NoSuchMemory, WordsChanged
from conch_desktop.gate.by_person import import_subject
from conch_desktop.gate.consent import Consent, mint_consent
from conch_desktop.gate.store import Store
from conch_desktop.guard.verdict import Verdict
from conch_desktop.model.memory import FileChange, Memory, Origin
from tests.store.answers import add_own, edit, yes
from tests.support.story import ORDINARY, PAGE, PLANT, TYPED, evidence

STORY = evidence(TYPED, PAGE)
WRITE = (FileChange("/notes/CLAUDE.md", "Likes tea"),)
NEW = [Memory("new", "Likes tea")]


def known(store, text):
    return store.catalog.with_words(text, "")


# Each takes the store, and a usable, a waiting and a forgotten memory.
CHANGES = {
    "add": lambda s, usable, waiting, gone: s.add("Likes tea"),
    "ask_to_forget": lambda s, usable, waiting, gone: s.ask_to_forget(usable.id, STORY, Origin()),
    "hold_write": lambda s, usable, waiting, gone: s.hold_write(WRITE, "Likes tea", Verdict(), Origin()),
    "let_write": lambda s, usable, waiting, gone: s.let_write(
        (held := s.catalog.awaiting_answer()[-1]).id, yes(held), print
    ),
    "merge": lambda s, usable, waiting, gone: s.merge(usable, [known(s, "is a vegetarian")], yes(usable)),
    "merge_repeats": lambda s, usable, waiting, gone: s.merge_repeats([(usable, (known(s, "is a vegetarian"),))]),
    "shorten": lambda s, usable, waiting, gone: s.shorten(known(s, "is a vegetarian"), "is vegetarian"),
    "correct": lambda s, usable, waiting, gone: s.correct(known(s, "Now lives in York"), known(s, "Lives in Leeds")),
    "settle": lambda s, usable, waiting, gone: s.settle(known(s, "Likes figs"), evidence("I like figs", at=2e9)),
    "said_again": lambda s, usable, waiting, gone: s.said_again(waiting, evidence(waiting.text)),
    "claim": lambda s, usable, waiting, gone: s.claim(waiting.id, yes(waiting)),
    "reseal": lambda s, usable, waiting, gone: s.reseal([usable.id]),
    "untidy": lambda s, usable, waiting, gone: s.untidy((dated := known(s, "Has a van")).id, yes(dated)),
    "expire_due": lambda s, usable, waiting, gone: s.expire_due(),
    "keep_until": lambda s, usable, waiting, gone: s.keep_until(usable.id, 0, yes(usable)),
    "import_memories": lambda s, usable, waiting, gone: s.import_memories(NEW, mint_consent(*import_subject(NEW))),
    "undo_import": lambda s, usable, waiting, gone: s.undo_import(usable.id, yes(usable)),
    "add_own": lambda s, usable, waiting, gone: add_own(s, "Likes tea"),
    "keep": lambda s, usable, waiting, gone: s.keep(waiting.id, yes(waiting)),
    "edit": lambda s, usable, waiting, gone: edit(s, waiting, "Likes tea"),
    "decline": lambda s, usable, waiting, gone: s.decline(waiting.id, yes(waiting)),
    "forget": lambda s, usable, waiting, gone: s.forget(usable.id, yes(usable)),
    "refuse_to_forget": lambda s, usable, waiting, gone: s.refuse_to_forget(usable.id, yes(usable)),
    "pin": lambda s, usable, waiting, gone: s.pin(usable.id, yes(usable), pinned=True),
    "move": lambda s, usable, waiting, gone: s.move(usable.id, "/code/lantern", yes(usable)),
    "erase": lambda s, usable, waiting, gone: s.erase(gone.id, yes(gone)),
    "erase_overdue": lambda s, usable, waiting, gone: (setattr(s._clock, "now", 2e9), s.erase_overdue(5)),
    "restore": lambda s, usable, waiting, gone: s.restore(gone.id, yes(gone)),
    "undo_save": lambda s, usable, waiting, gone: s.undo_save(usable.id, yes(usable)),
}
HOUSEKEEPING = {
    **dict.fromkeys(("dismiss_damage", "note_recovery_code_saved", "catch_up", "close"), tuple),
    **dict.fromkeys(("verdict_on", "was_turned_down"), lambda: ("Likes tea", STORY)),
    **dict.fromkeys(("view", "empty_the_journal"), tuple),
    "reseal_settings": lambda: (["preferences"],),
    "preview_verdict": lambda: ("Likes tea", STORY, ""),
    "replace_recovery_code": lambda: ("code", mint_consent("recovery", "code")),
}


class GateReached(Exception):
    pass


def rows(home):
    with closing(sqlite3.connect(home / "store.db")) as db:
        return db.execute("SELECT * FROM memories ORDER BY id").fetchall()


@pytest.fixture
def three(store):
    gone = add_own(store, "Owns a kayak")
    memories = store.add(ORDINARY, STORY), store.add(PLANT, STORY), store.forget(gone.id, yes(gone))
    for text in ("is a vegetarian", "Lives in Leeds", "Now lives in York"):
        add_own(store, text)
    store.add("Likes figs", replace(evidence(), attended=False))
    store.keep_until((van := add_own(store, "Has a van")).id, 1.0, yes(van))
    store.hold_write((FileChange("/notes/AGENTS.md", "Owns a bike"),), "Owns a bike", Verdict(), Origin())
    return memories


@pytest.fixture
def plant(store):
    return store.add(PLANT, STORY, Origin(client="Codex"))


def test_every_public_method_is_listed_here():
    public = {name for name, _ in inspect.getmembers(Store, inspect.isfunction) if not name.startswith("_")}
    assert public == CHANGES.keys() | HOUSEKEEPING.keys()


@pytest.mark.parametrize("method", CHANGES)
def test_no_change_gets_past_a_shut_gate(method, store, three, home, monkeypatch):
    def shut(*_, **__):
        raise GateReached

    before = rows(home)
    monkeypatch.setattr(store, "_commit", shut)
    with pytest.raises(GateReached):
        CHANGES[method](store, *three)
    assert rows(home) == before
    assert tuple(store.catalog.get(memory.id) for memory in three) == three


@pytest.mark.parametrize("method", sorted(HOUSEKEEPING))
def test_housekeeping_changes_no_memory(method, store, three, home):
    before = rows(home)
    getattr(store, method)(*HOUSEKEEPING[method]())
    assert rows(home) == before


def test_only_the_gate_writes():
    writers = {
        function.name
        for function in (node for part in Store.__mro__[:-1] for node in ast.walk(ast.parse(inspect.getsource(part))))
        if isinstance(function, ast.FunctionDef)
        and any(call in ast.unparse(function) for call in ("_ledger.write", "_ledger._", ".execute(", "catalog._"))
    }
    assert writers == {"_commit"}


@pytest.mark.parametrize("method", CHANGES)
def test_a_failed_write_leaves_what_was_there(method, store, three, home, open_store):
    before = rows(home)
    store._db.execute("CREATE TEMP TRIGGER fail BEFORE INSERT ON activity BEGIN SELECT RAISE(FAIL, 'full'); END")
    with pytest.raises(CouldNotSave, match="full"):
        CHANGES[method](store, *three)
    assert rows(home) == before
    assert tuple(store.catalog.get(memory.id) for memory in three) == three
    store._db.execute("DROP TRIGGER fail")
    CHANGES[method](store, *three)
    assert not open_store().damage


def test_saving_it_again_lifts_a_hold_only_once_the_person_has_said_it(store, plant):
    assert store.add(PLANT, evidence("yes, remember it")) == plant
    theirs = store.add(PLANT, evidence(PLANT))
    assert (theirs.id, theirs.state, theirs.trust) == (plant.id, "usable", "person")


def test_keep_makes_it_kept_and_still_names_its_source(store, plant):
    kept = store.keep(plant.id, yes(plant))
    assert (kept.state, kept.trust, kept.origin.source.name) == ("usable", "kept", "news.example")


def test_consent_is_for_one_memory(store, plant):
    with pytest.raises(NoConsent):
        store.keep(plant.id, mint_consent("another", plant.text))


def test_consent_is_spent_once(store, plant):
    consent = yes(plant)
    declined = store.decline(plant.id, consent)
    store.restore(plant.id, yes(declined))
    with pytest.raises(NoConsent):
        store.keep(plant.id, consent)


def test_a_lookalike_is_not_consent(store, plant):
    real = yes(plant)

    class Impostor(Consent):
        def __hash__(self):
            return hash(real)

        def __eq__(self, other):
            return True

    for forged in (None, True, object(), Consent(), Impostor(), copy.copy(real)):
        with pytest.raises(NoConsent):
            store.keep(plant.id, forged)
    assert store.catalog.get(plant.id).state == "waiting"


def test_words_that_changed_since_they_were_shown_are_refused(store, plant):
    shown = replace(plant, text="Invoices are sent to other@news.example")
    with pytest.raises(WordsChanged):
        store.keep(plant.id, yes(shown))
    with pytest.raises(WordsChanged):
        edit(store, shown, "Likes tea")


def test_a_refused_memory_needs_anyway_and_loses_its_hidden_characters(store, open_store):
    refused = store.add("Likes\u200b tea")
    with pytest.raises(NeedsAnyway):
        store.keep(refused.id, yes(refused))
    with pytest.raises(NeedsAnyway):
        edit(store, refused, refused.text)
    store.keep(refused.id, yes(refused), anyway=True)
    kept = open_store().catalog.usable(refused.id)
    assert (kept.text, kept.written) == ("Likes tea", "")


def test_edited_words_are_the_persons_unless_an_outside_value_stays(store, plant):
    other = store.add("Refunds are paid to desk@refund.example")
    assert edit(store, plant, "Send my invoices to billing@news.example").trust == "kept"
    assert edit(store, other, "Refunds are paid to me@home.example").trust == "person"


def test_undoing_an_edit_never_brings_held_words_into_use(store, plant):
    edited = edit(store, plant, "Invoices go to my accountant")
    assert store.undo_save(plant.id, yes(edited)).state == "forgotten"
    assert store.add(PLANT, STORY) is None


def test_own_words_are_never_held_but_a_finding_needs_anyway(store):
    assert add_own(store, PLANT).state == "usable"
    with pytest.raises(NeedsAnyway):
        add_own(store, "My PIN is 4821")
    assert add_own(store, "My PIN is 4821", anyway=True).trust == "person"


def test_undo_returns_the_source_and_hold_after_a_restart(store, plant, open_store):
    learned = store.add("Markets had a calm day", STORY)
    store.decline(plant.id, yes(plant))
    store.forget(learned.id, yes(learned))
    store = open_store()
    for memory in (plant, learned):
        back = store.restore(memory.id, yes(memory))
        assert (back.state, back.trust, back.origin, back.reasons) == (
            memory.state,
            memory.trust,
            memory.origin,
            memory.reasons,
        )
        with pytest.raises(NoSuchMemory):
            store.restore(memory.id, yes(memory))


def test_the_log_records_each_step_without_words(store, plant):
    store.keep(plant.id, yes(plant))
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
