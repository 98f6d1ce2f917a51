from PySide6.QtCore import Qt

from tests.support.model import real_model


def test_a_preference_set_here_reaches_the_block(person):
    person.press(person.window.settings_tab)
    person.key(person.window.settings_page.preferences["units"], Qt.Key.Key_Down)
    person.until(lambda: "The user prefers: metric units." in person.call("context")["block"])


def test_the_model_is_chosen_here_and_a_failure_is_said(person, tmp_path):
    section = person.window.settings_page.model
    person.press(person.window.settings_tab)
    section.use_folder(str(tmp_path))
    person.until(lambda: "no .onnx file" in section.problem.text())
    person.press(section.get_button)
    person.press(section.cancel_button)
    person.until(section.get_button.isVisible)
    section.use_folder(str(real_model()))
    person.until(lambda: "by meaning, with the model in" in section.state.text())
    assert person.call("status")["search"] == "meaning"


def test_a_memory_shows_its_history_and_who_saw_it_and_can_be_pinned(person):
    page = person.window.known_page
    old = person.call("remember", text="Lives in Leeds")
    person.call("remember", text="Lives in York", replaces=old["id"])
    person.call("recall", query="york", client="codex")
    person.until(lambda: [memory.text for memory in page.list.memories] == ["Lives in York"])
    page.list.selectRow(0)
    person.until(lambda: page.about.text() == "Shown to Codex just now.\nEarlier: “Lives in Leeds”")
    person.press(page.pin_button)
    person.until(lambda: page.pin_button.text() == "Unpin")
