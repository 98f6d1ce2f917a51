"""A store of each format, as the release that introduced it wrote it. Never make these again."""

import random
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from conch_desktop.core.errors import ConchError
from conch_desktop.gate import restoring
from conch_desktop.gate.permissions import Permissions
from conch_desktop.gate.store import Store
from conch_desktop.memory.chats import Chats
from conch_desktop.memory.service import Caller, MemoryService
from conch_desktop.service.service import Service
from conch_desktop.vault.database import set_store_aside
from conch_desktop.vault.keys.unlock import unlock_with_passphrase, unlock_with_recovery_code
from tests.support import story
from tests.support.process import PASSPHRASE

FORMAT_1 = Path(__file__).with_name("format1")
RECOVERY_CODE = "DKBH-JHNE-CJH7-QNMA-KKVJ-YQ8Z-ASPH-H10D"
FORMAT_2, BACKUP_1 = Path(__file__).with_name("format2"), Path(__file__).with_name("format1.conchbackup")
FORMAT_2_CODE = "PSRB-G2DZ-GHSR-CXCC-AHY8-8Z9E-NF41-M7FR"
USABLE = {
    story.ORDINARY: "person",
    "Markets had a calm day": "outside",
    "The port is 9443": "unverified",
    "Prefers short answers": "person",
}


def test_format_1_opens_whole(home):
    shutil.copytree(FORMAT_1, home, dirs_exist_ok=True)
    key = unlock_with_passphrase(home, PASSPHRASE)
    assert unlock_with_recovery_code(home, RECOVERY_CODE, "another").secret == key.secret
    with closing(MemoryService(Store(home, key), Chats())) as service:
        store, catalog = service.store, service.store.catalog
        assert not store.damage
        assert {memory.text: memory.trust for memory in catalog.newest_usable(None)} == USABLE
        (held,), (pinned,) = catalog.awaiting_answer(), catalog.pinned()
        assert (held.text, held.origin.source.name, held.reasons[1].code) == (story.PLANT, "news.example", "redirect")
        assert store.showings.of(pinned.id)["codex"].times == 1
        assert [w.text for w in catalog.history(catalog.with_words("The port is 9443", "/srv/lantern"))] == [
            "The port is 8443"
        ]
        assert store.preferences.current() == {"length": "short", "units": "metric"}
        assert store.assistants.permissions("cursor") == Permissions("ask", scripts_are_own=True)
        assert service.remember("Owns a kayak", Caller()).status == "declined"


def test_a_backup_is_made_before_migrating_and_restores(home):
    shutil.copytree(FORMAT_1, home, dirs_exist_ok=True)
    Store(home, unlock_with_passphrase(home, PASSPHRASE)).close()
    (backup,) = home.glob("backups/*")
    with closing(restored(backup, RECOVERY_CODE, home)) as store:
        assert {memory.text: memory.trust for memory in store.catalog.all_usable()} == USABLE


def restored(backup, code, home):
    preview = restoring.preview(backup, restoring.key_of(backup, code, None), None)
    set_store_aside(home, restoring.stage(home, preview, {}, None, 2e9))
    return Store(home, preview.key)


@pytest.mark.parametrize("kind", ["store", "backup"])
def test_format_2_and_its_backup_open_whole(kind, home):
    if kind == "store":
        shutil.copytree(FORMAT_2, home, dirs_exist_ok=True)
    store = (
        restored(BACKUP_1, FORMAT_2_CODE, home)
        if kind == "backup"
        else Store(home, unlock_with_passphrase(home, PASSPHRASE))
    )
    with closing(Service(home, store, Chats())) as service:
        catalog = store.catalog
        assert (bool(store.damage), store.settings.now.hosts) == (False, ["notes.example"])
        assert sorted(memory.text for memory in catalog.all_usable()) == ["Has a cat called Biscuit", story.ORDINARY]
        assert [memory.text for memory in service.tidy.runs.latest()[0].items[0].before][1] == "Has a cat"
        assert [memory.text for memory in catalog.expired()] == ["Is away in Oslo"]
        assert catalog.awaiting_answer()[0].changes[0].replacements[0].new == story.PLANT
        assert store.add("Owns a kayak") is None


def test_no_flipped_byte_changes_a_word_or_loses_one_unreported(home):
    shutil.copytree(FORMAT_1, home, dirs_exist_ok=True)
    key, sound, chance = (
        unlock_with_passphrase(home, PASSPHRASE),
        (FORMAT_1 / "store.db").read_bytes(),
        random.Random(3),
    )
    noticed = 0
    for place in chance.sample([place for place, byte in enumerate(sound) if byte], 300):
        shutil.rmtree(home)
        shutil.copytree(FORMAT_1, home)
        (home / "store.db").write_bytes(
            sound[:place] + bytes([sound[place] ^ 1 << chance.randrange(8)]) + sound[place + 1 :]
        )
        try:
            store = Store(home, key)
        except ConchError:
            continue
        with closing(store):
            found = {memory.text: memory.trust for memory in store.catalog.newest_usable(None)}
            assert found.items() <= USABLE.items()
            assert found == USABLE or store.damage
            noticed += bool(store.damage)
    assert noticed
