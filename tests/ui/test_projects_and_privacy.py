"""Private marks, what an assistant sees, the profile's size, and the Projects dialog."""

import pytest
from PySide6.QtWidgets import QLineEdit

from conch_desktop.bridge.client import CallError
from conch_desktop.ui.pages.known.projects import ProjectsDialog
from conch_desktop.ui.widgets.dialog import Dialog
from tests.ui.test_known_page import listed, select

ALLERGY, TEA = "Is allergic to peanuts", "Prefers green tea"


@pytest.fixture
def page(person):
    for text in (ALLERGY, TEA):
        person.call("said", chat="c", text=text)
        person.call("remember", chat="c", text=text, client="codex")
    for project, text in (("/code/till", "The build needs Node 22"), ("/old/shop", "Orders are kept in Redis")):
        person.call("remember", text=text, project=project)
    page = person.all_memories()
    person.until(lambda: len(page.list.items) == 4)
    return page


@pytest.fixture
def projects(person, page):
    page.projects_button.click()
    dialog = person.dialog()
    person.until(lambda: len(dialog.list.items) == 2)
    return dialog


def profile(person, project, **more):
    return person.call("context", project=project, **more)["block"]


def asked(person, dialog):
    person.until(lambda: dialog.findChildren(Dialog))
    return dialog.findChildren(Dialog)[0]


def test_the_person_changes_a_private_mark_and_can_undo_that(person, page):
    select(page, "peanuts")
    person.until(page.detail.private.isChecked)
    page.filters.kind.show_value("private")
    person.until(lambda: listed(page) == [ALLERGY])
    assert (page._about(page.list.items[0]).startswith("Private"), ALLERGY in profile(person, "/code/till")) == (
        True,
        False,
    )
    select(page, "peanuts")
    page.detail.private.click()
    person.until(lambda: not listed(page) and ALLERGY in profile(person, "/code/till"))
    person.press(person.window.undo_bar.undo_button)
    person.until(lambda: listed(page) == [ALLERGY])


def test_an_assistant_is_set_to_see_nothing_private(person, page):
    rows = person.open("assistants").list.rows
    person.until(lambda: rows)
    row = rows["codex"]
    person.until(row.sees.isVisible)
    row.sees.show_value("nothing-private")
    row.sees.activated.emit(1)
    person.until(lambda: ALLERGY not in profile(person, "", client="codex"))
    assert (TEA in profile(person, "", client="codex"), ALLERGY in profile(person, "")) == (True, True)


def test_the_profiles_size_is_a_setting(person):
    size = person.settings("memory").preferences.profile_size
    size.show_value("1500")
    size.activated.emit(0)
    person.until(lambda: person.desktop.actions.overview.options.profile_characters == 1500)


def test_a_renamed_project_goes_by_its_new_name(person, page, projects):
    person.press(projects.rename_button)
    naming = asked(person, projects)
    naming.findChild(QLineEdit).setText("Harbour")
    person.press(naming.go_button)
    person.until(lambda: "Harbour" in page._about(next(m for m in page.list.items if "Redis" in m.text)))
    assert person.known("Harbour orders")[0][0] == "Orders are kept in Redis"


def test_merged_projects_share_their_memories(person, projects):
    projects.merge(projects.list.items[1])
    person.press(asked(person, projects).go_button)
    person.until(lambda: len(projects.list.items) == 1)
    assert [text in profile(person, where) for text in ("Redis", "Node") for where in ("/old/shop", "/code/till")] == [
        True
    ] * 4


def test_any_folder_can_be_switched_off_and_on_again(person, projects: ProjectsDialog, tmp_path):
    (tmp_path / "client").mkdir()
    projects.switch_off_folder(str(tmp_path / "client"))
    person.until(lambda: len(projects.list.items) == 3)
    with pytest.raises(CallError, match="switched Conch off"):
        profile(person, str(tmp_path / "client"))
    projects.list.selectRow(0)
    person.press(projects.switch_button)
    person.until(lambda: len(projects.list.items) == 2)
    assert TEA in profile(person, str(tmp_path / "client"))
