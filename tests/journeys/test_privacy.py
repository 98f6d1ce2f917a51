import base64

from tests.support import story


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
