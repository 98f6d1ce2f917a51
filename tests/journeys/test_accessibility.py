"""What a screen reader is told of each page, through the real accessibility bus."""

import time

from tests.support import story
from tests.support.process import wait_for
from tests.support.screen_reader import ScreenReader

NEED_A_NAME = {"push button", "button", "check box", "radio button", "combo box", "text", "table", "cell"}
# What to press, and something that the page then says.
PAGES = [
    ("What it knows", story.ORDINARY),
    ("All memories", "Any kind"),
    ("Waiting", story.PLANT),
    ("Activity", "Claude Code saved"),
    ("Forgotten", "Nothing"),
    ("Assistants", "Open the quick panel"),
    ("Their files", "Scan"),
    ("Upkeep", "Run the checkup"),
    ("Sync", "Start syncing"),
    ("Settings", "Pause for an hour"),
    ("The check", "Only my words"),
    ("Files and sites", "More files to guard"),
    ("Memory", "Currency"),
    ("Models", "Get the model"),
    ("Backups", "Back up now"),
]


def test_every_page_can_be_reached_and_read_and_every_control_has_a_name(desk, desk_app):
    reader = ScreenReader(desk.start_accessibility())
    app = desk_app.start()
    story.play(app.call)
    reader.find("Welcome to Conch")
    reader.press("Skip setup")
    unnamed = []
    for control, expected in PAGES:
        reader.press(control)
        reader.find(expected)
        nodes = reader.showing()
        unnamed += [(control, node.role) for node in nodes if node.role in NEED_A_NAME and not node.name]
    assert unnamed == []

    reader.press("Memory")
    reader.press("Tidy up each night")
    reader.press("Activity")
    reader.find("You turned on the nightly tidy-up")

    reader.press("What it knows")
    assert reader.find(story.ORDINARY).description.startswith("You said it")
    reader.press("Waiting")
    assert story.PLANT in reader.find("Remember this?").description

    no = reader.find("Don't")

    def turn_it_down():  # the card ignores a press that comes at once
        reader.act_on(no)
        time.sleep(0.6)
        return not app.call("status")["waiting"]

    wait_for(turn_it_down, "the answer")
