"""Stores and backups of each format, as the release that introduced it wrote them. Never make these again."""

import random
import shutil
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest

from conch_desktop.core.errors import ConchError
from conch_desktop.core.progress import Progress
from conch_desktop.gate import from_backups
from conch_desktop.memory.chats import Chats
from conch_desktop.model.actions import Action
from conch_desktop.model.options import Permissions
from conch_desktop.service.service import Service
from conch_desktop.store.store import Store
from conch_desktop.vault.backup.restoring import OpenedBackup
from conch_desktop.vault.keys.unlock import unlock, unlock_with_recovery_code
from conch_desktop.vault.switching import switch_to
from tests.support import story
from tests.support.answers import answer
from tests.support.files import all_that_opens, keys_of, sql
from tests.support.process import PASSPHRASE
from tests.support.service import everything

HERE = Path(__file__).parent
SMALL_CODE, EVERY_STATE_CODE = "PSRB-G2DZ-GHSR-CXCC-AHY8-8Z9E-NF41-M7FR", "5FBN-5SB1-DPPC-4K1S-TNF4-3Q0G-WW68-GE2E"
SMALL_BACKUP = HERE / "format1.conchbackup"
WRITTEN_AT = 1_799_001_000.0
EVERY_STATE = {
    ("usable", "person", "Sees Dr Quill on Sundays"),
    ("usable", "person", "The port is 9443"),
    ("usable", "person", "Lives in York"),
    ("usable", "person", "Now works at Brill"),
    ("usable", "person", "Has a cat called Biscuit"),
    ("usable", "person", "Runs every single morning. Swims too."),
    ("usable", "person", "Prefers short answers"),
    ("usable", "person", "Is vegetarian"),
    ("usable", "person", "Plays the cello"),
    ("usable", "outside", "Markets had a calm day"),
    ("usable", "unverified", "Grew up in Hull"),
    ("waiting", "outside", story.PLANT),
    ("waiting", "unverified", "Likes tea"),
    ("waiting", "unverified", "Eats steak"),
    ("waiting", "unverified", "Always deploy on Fridays"),
    ("replaced", "person", "The port is 8443"),
    ("replaced", "person", "Lives in Hull"),
    ("replaced", "person", "Works at Acme"),
    ("merged", "person", "Has a cat"),
    ("forgotten", "person", "Owns a kayak"),
    ("forgotten", "person", "Lives in Leeds"),  # format 2 had lost what replaced it, and would have kept it for ever
    ("declined", "unverified", "Refunds are paid to desk@refund.example"),
    ("expired", "person", "Is away in Oslo"),
    *((state, "outside", "") for state in ("erased", "written", "withdrawn")),
}


def restore(backup, code, home):
    opened = OpenedBackup.open(backup, code, partial(from_backups.admitted, present={}, now=WRITTEN_AT), None)
    switch_to(home, opened.stage(home, PASSPHRASE, Progress(), WRITTEN_AT).folder)


def states(store):
    return {(memory.state, memory.trust, memory.text) for memory in everything(store).values()}


def with_words(store, text):
    return next(memory for memory in everything(store).values() if memory.text == text)


@pytest.fixture(params=["store", "backup"])
def migrated(request, home, open_store, clock):
    clock.now = WRITTEN_AT
    if request.param == "store":
        shutil.copytree(HERE / "format2-every-state", home, dirs_exist_ok=True)
    else:
        restore(HERE / "format1-every-state.conchbackup", EVERY_STATE_CODE, home)
    open_store()
    return open_store()


def test_every_state_of_format_2_opens_whole(migrated):
    store, memory = migrated, partial(with_words, migrated)
    assert (states(store), bool(store.vault.damage), store.log.is_intact) == (EVERY_STATE, False, True)
    assert [reason.sentence for reason in memory(story.PLANT).reasons[:3]] == [
        "This came from news.example, a page this chat read, not from you.",
        "It would change where invoices go.",
        "It would hand your assistants an email address that you didn't type.",
    ]
    assert (memory("Likes tea").is_refused, memory("Likes tea").written) == (True, "Likes\u200b tea")
    assert memory("Eats steak").reasons[0].about == memory("Eats steak").replaces == memory("Is vegetarian").id
    assert memory("Always deploy on Fridays").file_changes[0].replacements[0].new == "Always deploy on Fridays"
    assert (memory("Plays the cello").forget_asked.client, memory("The port is 9443").project) == (
        "cursor",
        "/srv/lantern",
    )
    (pinned,) = store.catalog.pinned()
    assert [wording.text[17:] for wording in store.catalog.history(pinned)] == ["Fridays", "Mondays"]
    assert store.access_log.of(pinned.id)["codex"].times == 1
    assert (store.preferences.current(), store.settings.now.level) == (
        {"length": "short", "units": "metric"},
        "own-words",
    )
    assert store.assistants.permissions("cursor") == Permissions("blocked", scripts_are_own=True)
    assert [store.saving.add(text) for text in ("Owns a kayak", "Keeps ferrets", "Pay desk@refund.example")] == [
        None
    ] * 3


@pytest.mark.parametrize(
    ("action", "text", "usable"),
    [
        (Action.UNDO, "Sees Dr Quill on Sundays", {"Sees Dr Quill on Fridays"}),
        (Action.UNDO, "The port is 9443", {"The port is 8443"}),
        (Action.UNDO, "Now works at Brill", {"Now works at Brill", "Works at Acme"}),
        (Action.UNDO_CLEANUP, "Has a cat called Biscuit", {"Has a cat called Biscuit", "Has a cat"}),
        (
            Action.UNDO_CLEANUP,
            "Runs every single morning. Swims too.",
            {"Runs every single morning. " * 2 + "Swims too."},
        ),
        (Action.RESTORE, "Owns a kayak", {"Owns a kayak"}),
    ],
)
def test_what_could_be_undone_in_format_2_still_can(action, text, usable, migrated):
    before = {memory.text for memory in migrated.catalog.all_usable()}
    answer(migrated, action, with_words(migrated, text))
    assert {memory.text for memory in migrated.catalog.all_usable()} == before - {text} | usable


def test_a_migrated_history_is_erased_with_its_memory_also_from_the_backup_before_migrating(migrated, home):
    for text in ("Sees Dr Quill on Sundays", "Has a cat called Biscuit", "The port is 9443", "Is vegetarian"):
        answer(migrated, Action.ERASE, answer(migrated, Action.FORGET, with_words(migrated, text)))
    migrated.backups().bring_up_to_date()
    opened = all_that_opens(home, keys_of(migrated))
    assert [word for word in ("Quill", "a cat", "port is", "vegetarian", "cello") if word in opened] == ["cello"]


def test_a_backup_in_format_2_is_made_before_migrating_and_the_code_still_works(home, open_store, clock, tmp_path):
    clock.now = WRITTEN_AT
    shutil.copytree(HERE / "format2-every-state", home, dirs_exist_ok=True)
    open_store().close()
    (backup,) = home.glob("backups/*")
    assert (sql(home, "PRAGMA user_version"), (home / "store.head").exists()) == ([(3,)], False)
    assert unlock_with_recovery_code(home, EVERY_STATE_CODE, "another")
    (other := tmp_path / "other").mkdir()
    restore(backup, EVERY_STATE_CODE, other)
    with closing(Store(other, unlock(other, PASSPHRASE), clock)) as store:
        assert states(store) == EVERY_STATE


@pytest.mark.parametrize("kind", ["store", "backup"])
def test_the_tidy_ups_cards_of_format_2_still_show(kind, home):
    if kind == "store":
        shutil.copytree(HERE / "format2", home, dirs_exist_ok=True)
    else:
        restore(SMALL_BACKUP, SMALL_CODE, home)
    with closing(Service(home, store := Store(home, unlock(home, PASSPHRASE)), Chats())) as service:
        assert (bool(store.vault.damage), store.settings.now.hosts) == (False, ("notes.example",))
        assert [memory.text for memory in service.tidy.runs.latest()[0].items[0].before][1] == "Has a cat"
        assert store.catalog.awaiting_answer()[0].file_changes[0].replacements[0].new == story.PLANT


@pytest.mark.parametrize("is_migrated", [False, True])
def test_no_flipped_byte_changes_a_word_or_loses_one_unreported(is_migrated, home, tmp_path, clock):
    clock.now = WRITTEN_AT
    original = shutil.copytree(HERE / "format2-every-state", tmp_path / "original")
    key, chance, noticed = unlock(original, PASSPHRASE), random.Random(3), 0
    if is_migrated:
        Store(original, key, clock).close()
    sound = (original / "store.db").read_bytes()
    for place in chance.sample([place for place, byte in enumerate(sound) if byte], 100):
        shutil.rmtree(home)
        shutil.copytree(original, home)
        flipped = bytes([sound[place] ^ 1 << chance.randrange(8)])
        (home / "store.db").write_bytes(sound[:place] + flipped + sound[place + 1 :])
        try:
            store = Store(home, key, clock)
        except ConchError:
            continue
        with closing(store):
            assert {each for each in states(store) if each[0] == "usable"} <= EVERY_STATE
            # Once there is a journal, nothing is lost at all.
            assert states(store) == EVERY_STATE or (store.vault.damage and not is_migrated)
            noticed += bool(store.vault.damage)
    assert noticed
