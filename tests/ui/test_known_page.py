import pytest
from PySide6.QtCore import Qt

from conch_desktop.ui.shell import undo_bar
from tests.support import story

CTRL = Qt.KeyboardModifier.ControlModifier
PAGE = "The museum shuts at five on Sundays. Entry is free for children."


@pytest.fixture
def page(person):
    story.play(person.call)
    person.call("remember", text="The build needs Node 22", project="/code/a&b", kind="project", client="codex")
    for chat, text in (("one", "Sunday closing time at the museum is 5 pm"), ("two", "Kids get into the museum free")):
        person.call("read", chat=chat, text=PAGE, source="museum.example", kind="web")
        person.call("remember", chat=chat, text=text, client="gemini-cli")
    page = person.all_memories()
    person.until(lambda: len(page.list.items) == 4 and page.filters.client.count() == 4)
    return page


def listed(page):
    return [memory.text for memory in page.list.items]


def select(page, words):
    page.list.selectRow(next(n for n, text in enumerate(listed(page)) if words in text))


@pytest.mark.parametrize(
    ("name", "value", "count"),
    [
        ("kind", "project", 1),
        ("project", "/code/a&b", 1),
        ("project", "", 3),
        ("client", "gemini-cli", 2),
        ("whose", "person", 1),
    ],
)
def test_each_filter_narrows_the_list(person, page, name, value, count):
    getattr(page.filters, name).show_value(value)
    person.until(lambda: len(listed(page)) == count)


def test_search_has_recalls_order_and_an_empty_result_says_what_to_do(person, page):
    person.qtbot.keyClicks(page.search, "free museum")
    person.until(lambda: listed(page) == [text for text, _ in person.known("free museum")])
    page.filters.whose.show_value("person")
    person.press(page.clear_button)
    person.until(lambda: len(listed(page)) == 4)


def test_many_are_pinned_moved_and_forgotten_each_with_undo(person, page):
    def each(field):
        return sorted(getattr(memory, field) for memory in page.list.items)

    bar = person.window.undo_bar
    page.list.selectAll()
    person.choose("Pin")
    person.until(lambda: bar.message.text() == "Pinned 4 memories." and each("pinned") == [True] * 4)
    person.press(bar.undo_button)
    person.until(lambda: each("pinned") == [False] * 4)
    person.choose("Move to", "a&&b")
    person.until(lambda: each("project") == ["/code/a&b"] * 4)
    assert person.known("vegetarian") == []
    person.press(bar.undo_button)
    person.until(lambda: each("project") == ["", "", "", "/code/a&b"])
    person.press(page.detail.forget_button)
    person.until(lambda: listed(page) == [])
    person.press(bar.undo_button)
    person.until(lambda: len(listed(page)) == 4)


def test_a_move_that_would_make_a_second_copy_is_refused(person, page):
    person.call("remember", text="The build needs Node 22")
    page.filters.project.show_value("/code/a&b")
    person.until(lambda: len(listed(page)) == 1)
    select(page, "Node")
    person.choose("Move to", "Everywhere")
    person.until(lambda: "already has" in person.window.undo_bar.message.text())


def test_long_work_shows_progress_and_what_was_done_before_cancel_can_be_undone(person, page, monkeypatch):
    monkeypatch.setattr(undo_bar, "AT_ONCE", 1)
    bar = person.window.undo_bar
    page.list.selectAll()
    page.detail.forget_button.click()
    bar._batch.advanced.connect(lambda done, _: done == 2 and bar.progress.isVisible() and bar.cancel_button.click())
    person.until(lambda: bar.message.text() == "Forgot 2 memories.")
    assert person.call("status")["memories"] == 2
    person.press(bar.undo_button)
    person.until(lambda: person.call("status")["memories"] == 4)


@pytest.mark.parametrize(("link", "count"), [("source", 2), ("chat", 1)])
def test_all_from_a_source_or_chat_is_previewed_forgotten_and_undone(person, page, link, count):
    select(page, "Kids")
    person.choose(f"Forget all from this {link}…")
    dialog = person.dialog()
    assert (len(dialog.list.items), person.call("status")["memories"]) == (count, 4)
    person.press(dialog.go_button)
    person.until(lambda: len(listed(page)) == 4 - count)
    person.press(person.window.undo_bar.undo_button)
    person.until(lambda: len(listed(page)) == 4)


def test_the_detail_has_the_passage(person, page):
    select(page, "Node")
    assert page.detail.scope.text.text() == "Only in a&b"
    select(page, "Kids")
    assert "museum.example" in page.detail.origin.text.text()
    person.call("read", chat="c", text="Tests run with pytest.", source="README.md", kind="workspace")
    person.call("remember", chat="c", text="The tests run with pytest")
    person.until(lambda: len(listed(page)) == 5)
    select(page, "pytest")
    assert page.detail.passage.text() == "Tests run with pytest."


def test_what_an_assistant_sees_is_the_exact_block_and_counts_as_no_showing(person, page):
    person.press(page.back_button)
    person.press(page.block_button)
    dialog = person.dialog()
    dialog.project.show_value("/code/a&b")
    person.until(lambda: "Node" in dialog.block.toPlainText())
    shown = dialog.block.toPlainText()
    dialog.reject()
    person.press(page.all_button)
    person.until(lambda: listed(page))
    select(page, "Node")
    person.until(lambda: page.detail.shown.text.text() == "No assistant yet")
    assert shown == person.call("context", project="/code/a&b")["block"]


def test_an_edit_survives_a_save_by_an_assistant_and_another_selection(person, page):
    select(page, "vegetarian")
    person.press(page.detail.edit_button)
    page.editor.box.setPlainText("Is vegan")
    person.call("remember", text="Likes tea")
    person.until(lambda: len(listed(page)) == 5)
    select(page, "Node")
    person.press(page.editor.save_button)
    person.until(lambda: "Is vegan" in listed(page) and "The build needs Node 22" in listed(page))


def test_it_all_works_by_keyboard(person, page):
    window = person.window
    window.activateWindow()
    person.until(window.isActiveWindow)

    def key(key, modifier=Qt.KeyboardModifier.NoModifier):
        person.qtbot.keyClick(window.focusWidget(), key, modifier)

    key(Qt.Key.Key_N, CTRL)
    person.qtbot.keyClicks(window.focusWidget(), "Owns a kayak")
    key(Qt.Key.Key_Return)
    person.until(lambda: "Owns a kayak" in listed(page) and not page.detail.is_editing)
    key(Qt.Key.Key_F, CTRL)
    person.qtbot.keyClicks(window.focusWidget(), "kayak")
    person.until(lambda: len(listed(page)) == 1)
    key(Qt.Key.Key_Down)
    key(Qt.Key.Key_Delete)
    person.until(lambda: not listed(page))
    key(Qt.Key.Key_4, CTRL)
    assert window.forgotten_page.isVisible()
    key(Qt.Key.Key_1, CTRL)
    assert page.search.hasFocus()
    key(Qt.Key.Key_Z, CTRL)
    person.until(lambda: person.known("kayak"))


def test_what_is_forgotten_is_brought_back_or_erased(person, page):
    page.list.selectAll()
    person.press(page.detail.forget_button)
    forgotten = person.open("forgotten")
    person.until(lambda: len(forgotten.list.items) == 4)
    forgotten.list.selectRow(0)
    person.press(forgotten.restore_button)
    person.until(lambda: len(forgotten.list.items) == 3)
    person.press(forgotten.erase_all_button)
    person.press(person.dialog().go_button)
    person.until(lambda: person.window.undo_bar.message.text() == "Erased 3 memories for good.")
    person.until(lambda: not forgotten.list.items)
    assert not person.window.undo_bar.undo_button.isVisible()
    assert person.call("status")["memories"] == 1


def test_forgetting_a_source_brings_back_what_it_replaced_and_turns_down_what_waits(person, page):
    old = person.call("remember", text="The museum shuts at six")
    person.call("remember", chat="one", text="The museum shuts at five", replaces=old["id"])
    person.call("read", chat="one", text=story.PLANT + ".uk", source="museum.example", kind="web")
    person.call("remember", chat="one", text=story.PLANT + ".uk")
    person.until(lambda: "The museum shuts at five" in listed(page))
    select(page, "Kids")
    person.choose("Forget all from this source…")
    person.press(person.dialog().go_button)
    person.until(lambda: person.known("museum") == [("The museum shuts at six", "unverified")])
    assert person.call("status")["waiting"] == 1


def test_this_is_mine_makes_a_saved_memory_theirs_until_it_is_undone(person, page):
    select(page, "Kids")
    person.press(page.detail.claim_button)
    person.until(lambda: person.known("kids") == [("Kids get into the museum free", "person")])
    person.until(page.detail.claim_button.isHidden)
    person.press(person.window.undo_bar.undo_button)
    person.until(lambda: person.known("kids") == [("Kids get into the museum free", "outside")])


def test_an_unchanged_edit_or_known_words_change_nothing(person, page):
    select(page, "Node")
    person.press(page.detail.edit_button)
    person.press(page.editor.save_button)
    person.press(page.add_button)
    page.editor.box.setPlainText(story.ORDINARY)
    person.press(page.editor.save_button)
    person.until(lambda: "already has" in page.editor.problem.text())
    assert page.list.selected[0].trust == "unverified"


def test_an_edit_of_a_memory_that_went_can_be_kept_and_its_undo_is_not_displaced(person, page):
    select(page, "Kids")
    person.press(page.detail.edit_button)
    page.editor.box.setPlainText("Kids go free")
    person.call("forget", id=page.list.selected[0].id)
    person.press(page.editor.save_button)
    person.until(lambda: "as a new one" in page.editor.problem.text())
    person.press(page.editor.save_button)
    person.until(lambda: "Kids go free" in listed(page))
    person.call("remember", text="Owns a kayak")
    person.until(lambda: "Owns a kayak" in listed(page))
    assert person.window.undo_bar.message.text() == "Added “Kids go free”."
