import base64
import random
import threading
from itertools import count

from conch_desktop.bridge.client import Unreachable
from conch_desktop.store.store import Store
from conch_desktop.store.unlock import unlock_with_passphrase
from tests.support import story
from tests.support.process import PASSPHRASE

KILLS = 12


def test_every_acknowledged_memory_survives_being_killed_mid_write(make_app):
    app, chance, numbers, acknowledged = make_app(), random.Random(7), count(), {}
    for _ in range(KILLS):
        app.start()
        killer = threading.Timer(chance.uniform(0, 0.1), app.kill)
        with app.client() as client:
            try:
                for written, number in enumerate(numbers):
                    text = f"Invoices are sent to d{number}@news.example" if number % 4 else f"Pot {number} is blue"
                    acknowledged[client.call("remember", text=text)["id"]] = text
                    if written == 3:
                        killer.start()
            except Unreachable:
                killer.join()

    store = Store(app.home, unlock_with_passphrase(app.home, PASSPHRASE))
    store.close()
    assert len(acknowledged) >= 4 * KILLS
    assert {memory_id: store.catalog.get(memory_id).text for memory_id in acknowledged} == acknowledged
    assert all(memory.text.startswith("Pot") for memory in store.catalog.newest_usable(None))
    assert not store.damage


def test_no_file_that_conch_wrote_has_a_memorys_words(desk, desk_app):
    app = desk_app.start()
    story.play(app.call, chat="chat-quokka")
    gone = app.call("remember", text="Breeds axolotls", project="/srv/wombat", client="Platypus")
    app.call("forget", id=gone["id"])
    app.call("remember", text="The wifi password is narwhal77")
    app.call("recall", query="capybara")
    app.run("remember", "okapi " * 500)
    app.call("internal.review")
    desk.window("Conch asks")
    words = ["vegetarian", "nvoices", "billing", "news.example", "Markets", "axolotl", "narwhal", "okapi"]
    words += ["quokka", "wombat", "Platypus", "capybara"]
    spellings = [spell(word) for word in words for spell in (str.encode, lambda word: word.encode("utf-16-le"))]
    spellings += [word.encode().hex().encode() for word in words] + [base64.b64encode(story.ORDINARY.encode())[:16]]

    def search():
        files = [path for folder in (app.folder, desk.folder) for path in folder.rglob("*") if path.is_file()]
        assert app.home / "store.db" in files
        return [(path, word) for path in files for word in spellings if word in path.read_bytes()]

    assert search() == []
    assert app.stop() == 0
    assert search() == []
    assert {path.stat().st_mode & 0o077 for path in (app.home, *app.home.iterdir())} == {0}
