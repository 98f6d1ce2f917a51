"""The Sync page, with another computer on the same folder."""

import pytest

from conch_desktop.model.actions import Action
from conch_desktop.ui.pages.sync.dialogs import CodeDialog
from tests.support.computers import Computer


@pytest.fixture
def laptop(tmp_path):
    laptop = Computer(tmp_path / "laptop", tmp_path / "carried")
    yield laptop
    laptop.close()


def join(person, opener, laptop, code):
    """As far as the preview."""
    person.press(opener)
    dialog = person.dialog()
    dialog.folder.field.setText(str(laptop.folder)), dialog.code.setText(code)
    person.press(dialog.go_button)
    person.until(lambda: dialog.summary.isVisible() or dialog.problem.isVisible())
    return dialog


@pytest.fixture
def page(person, laptop):
    page = person.open("sync")
    person.press(join(person, page.join_button, laptop, laptop.start()).go_button)
    person.until(lambda: page.status.computers and page.status.state == "ok")
    return page


def sync_now(person, page, laptop):
    laptop.exchange()
    person.until(lambda: not page.work.is_running)
    person.press(page.now_button)
    person.until(lambda: not page.work.is_running)
    laptop.exchange()


def shown_code(person):
    person.until(lambda: [each for each in person.window.findChildren(CodeDialog) if each.isVisible()])
    dialog = person.dialog()
    code = dialog.code.field.text()
    dialog.reject()
    return code


def test_starting_gives_a_code_that_another_computer_joins_with(person, laptop):
    person.call("remember", text="Likes tea")
    page = person.open("sync")
    person.press(page.start_button)
    dialog = person.dialog()
    dialog.folder.field.setText(str(laptop.folder / "no/such/place"))
    person.press(dialog.go_button)
    person.until(lambda: "can't use" in dialog.problem.text())
    dialog.folder.field.setText(str(laptop.folder))
    person.press(dialog.go_button)
    laptop.join(code := shown_code(person))
    sync_now(person, page, laptop)
    person.until(lambda: len(page.rows.parts) == 1)
    person.press(page.add_button)
    assert (laptop.texts, shown_code(person), page.state.text()) == (["Likes tea"], code, "The folder is up to date.")


def test_joining_shows_what_would_come_before_anything_does(person, laptop):
    laptop.add("Likes <b>tea</b>")
    code, page = laptop.start(), person.open("sync")
    dialog = join(person, page.join_button, laptop, "ABCD")
    assert "doesn't open this folder" in dialog.problem.text()
    dialog.reject()
    dialog = join(person, page.join_button, laptop, code)
    assert ("1 memory comes" in dialog.summary.text(), len(dialog.samples.items), person.known("tea")) == (True, 1, [])
    person.press(dialog.go_button)
    person.until(lambda: person.known("tea") == [("Likes <b>tea</b>", "person")])


def test_joining_at_the_first_run_goes_on_to_the_other_steps(launch, laptop):
    person = launch(first_run=True)
    person.until(lambda: person.window.currentWidget() is person.window.welcome)
    person.press(join(person, person.window.welcome.join_button, laptop, laptop.start()).go_button)
    person.until(lambda: person.window.welcome.steps.currentIndex() == 1)


@pytest.mark.parametrize("takes_the_other", [False, True])
def test_the_card_for_two_wordings_takes_either(person, page, laptop, takes_the_other):
    memory = laptop.add("Lives in Leeds")
    sync_now(person, page, laptop)
    person.desktop.actions.edit(memory, "Lives in York", False, person.no_reply), laptop.edit(memory, "Lives in Hull")
    sync_now(person, page, laptop)
    card = person.card_for({"id": memory.id})
    (other,) = card.other_wordings.parts
    wanted = card.memory.other_wordings[0] if takes_the_other else card.memory.text
    assert card.title.text() == "Which wording?"
    person.press(other.findChild(type(card.yes_button)) if takes_the_other else card.yes_button)
    person.until(lambda: person.known("lives") == [(wanted, "person")])


def test_a_mass_removal_is_asked_about_and_keeping_reaches_the_other_computer(person, page, laptop):
    memories = [laptop.add(f"Keeps allotment {number}") for number in range(8)]
    sync_now(person, page, laptop)
    for memory in memories:
        laptop.answer(Action.FORGET, memory)
    sync_now(person, page, laptop)
    person.until(lambda: len(page.removal.list.items) == 8 and person.window.tabs["sync"].text() == "Sync (1)")
    assert person.known("allotment") == []
    person.press(page.removal.keep_button)
    person.until(page.removal.isHidden)
    sync_now(person, page, laptop)
    assert len(laptop.texts) == 8


def test_removing_a_computer_gives_a_new_code_and_stopping_keeps_the_memories(person, page, laptop):
    laptop.add("Likes tea")
    sync_now(person, page, laptop)
    person.press(page.rows.parts[0].findChild(type(page.add_button)))
    person.press(person.dialog().go_button)
    assert (shown_code(person) != laptop.store.sync.link.code, laptop.exchange().state) == (True, "needs-code")
    person.press(page.leave_button)
    person.press(person.dialog().go_button)
    person.until(page.off.isVisible)
    assert person.known("tea")


def test_a_computer_that_stays_is_asked_for_the_new_code(person, page, laptop, tmp_path):
    lost = Computer(tmp_path / "lost", laptop.folder)
    lost.join(laptop.store.sync.link.code)
    code = laptop.remove(lost)
    lost.close()
    person.until(page.code_button.isVisible)
    person.press(join(person, page.code_button, laptop, code).go_button)
    person.until(lambda: page.status.state == "ok")


def test_a_missing_folder_shows_in_the_sidebar_until_it_is_back(person, page, laptop):
    away = laptop.folder.rename(laptop.folder.with_name("away"))
    person.press(page.now_button)
    person.until(lambda: person.window.tabs["sync"].text() == "Sync (1)" and "isn't there" in page.state.text())
    away.rename(laptop.folder)
    person.until(lambda: person.window.tabs["sync"].text() == "Sync")
