"""The overview that What it knows opens on, the rows' menu, and the Undo bar."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QContextMenuEvent

from conch_desktop.model.memory import Memory, new_id
from tests.ui.test_known_page import PAGE, listed, select

RULE, ALLERGY, NOTE, FROM_A_PAGE = (
    "Never commit without asking me",
    "Is allergic to peanuts",
    "The build needs Node 22",
    "Kids get into the museum free",
)
POTS = [f"Pot {number} is blue" for number in range(5)]


@pytest.fixture
def page(person):
    for text in (*POTS, RULE, ALLERGY):
        person.call("said", chat="c", text=text)
        person.call("remember", chat="c", text=text)
    person.call("remember", text=NOTE, project="/code/till")
    person.call("read", chat="web", text=PAGE, source="museum.example", kind="web")
    person.call("remember", chat="web", text=FROM_A_PAGE)
    person.call("suggest", text="Likes figs")
    page = person.window.known_page
    person.until(lambda: len(page.overview.cards) == 4)
    return page


def cards(page):
    return {card.title.text(): card for card in page.overview.cards.values()}


def middle_of(rows, number):
    return rows.visualRect(rows.model().index(number)).center()


def right_click(person, qapp, rows, number):
    place = middle_of(rows, number)
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, place, rows.viewport().mapToGlobal(place))
    qapp.sendEvent(rows.viewport(), event)
    menu = person.window.known_page.menu
    assert menu.isVisible()
    menu.hide()
    return {action.text(): action for action in menu.actions()}


def test_it_opens_on_groups_with_their_newest_memories(page):
    shown = [(title, [m.text for m in card.list.items], card.all_button.text()) for title, card in cards(page).items()]
    assert shown == [
        ("About you", [ALLERGY, *POTS[:1:-1]], "Show all (6)"),
        ("Your rules", [RULE], "Show all (1)"),
        ("Project: till", [NOTE], "Show all (1)"),
        ("From outside", [FROM_A_PAGE], "Show all (1)"),
    ]
    assert (page.overview.isVisible(), page.list.isVisible()) == (True, False)


def test_each_group_opens_whole_and_escape_goes_back(person, page):
    whole = {"About you": [ALLERGY, *POTS[::-1]], "Your rules": [RULE], "Project: till": [NOTE]}
    for title, texts in (whole | {"From outside": [FROM_A_PAGE]}).items():
        person.press(cards(page)[title].all_button)
        person.until(lambda texts=texts: listed(page) == texts)
        assert page.title.text() == title
        person.key(page.search, Qt.Key.Key_Escape)
        person.until(page.overview.isVisible)


def test_a_search_stays_in_the_group_that_is_open(person, page):
    person.press(cards(page)["About you"].all_button)
    page.search.setText("peanuts museum commit")
    person.until(lambda: listed(page) == [ALLERGY])


def test_a_click_on_a_memory_opens_its_details(person, page):
    rows = cards(page)["About you"].list
    person.qtbot.mouseClick(rows.viewport(), Qt.MouseButton.LeftButton, pos=middle_of(rows, 1))
    person.until(lambda: page.detail.isVisible() and page.detail.words.text() == POTS[-1])


def test_the_menu_acts_on_the_row_that_was_clicked_and_an_empty_group_goes(person, page, qapp):
    right_click(person, qapp, cards(page)["Your rules"].list, 0)["Forget"].trigger()
    person.until(lambda: "Your rules" not in cards(page))
    right_click(person, qapp, cards(page)["Project: till"].list, 0)["Edit"].trigger()
    assert page.editor.box.toPlainText() == NOTE


def test_copy_gives_the_words_and_treats_a_private_memory_as_a_secret(person, page, qapp):
    person.press(page.all_button)
    person.until(lambda: listed(page))
    select(page, NOTE)
    right_click(person, qapp, page.list, listed(page).index(RULE))["Copy"].trigger()
    person.until(lambda: qapp.clipboard().text() == RULE)
    assert qapp.clipboard().mimeData().formats() == ["text/plain"]
    assert person.window.undo_bar.undo_button.isVisible()
    select(page, ALLERGY)
    page.commands.private_ids = set()  # as just after a start, in a large store
    page.detail.copy_button.click()
    person.until(lambda: qapp.clipboard().text() == ALLERGY)
    assert qapp.clipboard().mimeData().data("x-kde-passwordManagerHint") == b"secret"


def test_the_private_tick_does_what_it_shows_however_fast_it_is_pressed(person, page):
    person.press(page.all_button)
    person.until(lambda: listed(page))
    select(page, ALLERGY)
    person.until(page.detail.private.isChecked)
    page.detail.private.click(), page.detail.private.click()
    person.until(lambda: page.list.selected[0].private is True)


def test_rows_in_different_peoples_words_begin_with_different_signs(person, page):
    person.press(page.all_button)
    person.until(lambda: listed(page))

    def sign(text):
        area = page.list.visualRect(page.list.model().index(listed(page).index(text)))
        area.setWidth(page.list.indent + 30)
        return page.list.viewport().grab(area).toImage()

    assert sign(RULE) == sign(ALLERGY)
    assert sign(RULE) != sign(NOTE) != sign(FROM_A_PAGE) != sign(RULE)


def test_the_undo_bar_goes_with_time_and_its_undo_with_it(person, page):
    bar = person.window.undo_bar
    assert bar.undo_button.isVisible()
    bar.ageing.start(1)
    person.until(bar.isHidden)
    bar.undo()
    person.settle()
    assert person.call("status")["memories"] == 9


def test_the_undo_bar_goes_when_its_memory_is_changed_elsewhere(person, page):
    assert FROM_A_PAGE in person.window.undo_bar.message.text()
    person.tray.undo_action.trigger()
    person.until(person.window.undo_bar.isHidden)


def test_words_with_nothing_to_undo_go_with_their_page(person, page):
    bar = person.window.undo_bar
    person.open("activity")
    assert bar.isVisible()
    bar.offer("Saved.")
    person.open("known")
    assert bar.isHidden()


def test_an_error_from_the_tray_is_shown_whichever_page_was_open(person, page):
    person.open("activity")
    person.tray.undo_requested.emit(Memory(new_id(), "Gone"))
    person.until(lambda: page.isVisible() and person.window.undo_bar.undo_button.isHidden())
    assert person.window.undo_bar.isVisible()
