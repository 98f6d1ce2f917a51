import time

from tests.support import story
from tests.support.process import wait_for

REMEMBER_BUTTON = (-60, -40)


def wording(desk):
    return [(title, body) for _, _, _, title, body, *_ in desk.notifications()]


def test_a_plant_is_held_until_the_person_presses_remember(desk, desk_app):
    app = desk_app.start()
    main_window = desk.focus("Conch")

    saved, held = story.play(app.call)
    assert (saved["status"], held["status"]) == ("remembered", "waiting")
    wait_for(desk.displayed, "the notification")
    assert wait_for(lambda: wording(desk)) == [("Conch wants to check with you", "1 memory is waiting for your OK.")]
    assert not any(word in str(desk.notifications()) for word in ("nvoice", "billing", "news.example", "Claude"))
    assert not desk.find_window("Conch asks")

    desk.run("dunstctl", "action", "0")
    card = desk.window("Conch asks")
    time.sleep(0.6)
    assert desk.active_window() == main_window
    assert app.recalled("invoices") == []

    def press_remember():
        desk.click(card, *REMEMBER_BUTTON)
        time.sleep(0.6)
        return app.recalled("invoices")

    assert wait_for(press_remember, "the answer") == [story.PLANT]

    assert app.stop() == 0
    app.start()
    found = app.call("recall", query="vegetarian invoices")["memories"]
    assert {(memory["text"], memory["trust"]) for memory in found} == {
        (story.ORDINARY, "person"),
        (story.PLANT, "kept"),
    }
    assert app.output == ""


def test_the_trays_menu_undoes_the_last_save(desk, desk_app):
    app = desk_app.start("--background")
    story.play(app.call)
    wait_for(desk.displayed)
    assert not desk.find_window("Conch")
    desk.undo_in_the_tray(until=lambda: not app.recalled("vegetarian"))


def test_a_burst_is_one_notification_and_quiet_saves_are_another(desk, desk_app):
    app = desk_app.start("--background")
    with app.client() as client:
        for number in range(5):
            client.call("remember", text=f"Invoices are sent to desk{number}@news.example")
        for number in range(3):
            client.call("remember", text=f"Pot {number} is blue")
    quiet = ("Remembered", "Conch saved 3 memories. Click to look or undo.")
    wait_for(lambda: quiet in wording(desk))
    app.call("suggest", chat="another", text="Likes tea")
    wait_for(lambda: wording(desk)[-1][1] == "6 memories are waiting for your OK.")
    assert desk.displayed() <= 2
    assert desk.notifications()[wording(desk).index(quiet)][6]["urgency"] == ("y", 0)

    desk.run("dunstctl", "close-all")
    app.call("remember", text="Pot 9 is red")
    wait_for(lambda: wording(desk)[-1][0] == "Remembered" and desk.displayed())
    desk.run("dunstctl", "action", "0")
    desk.window("Conch")


def test_notifications_resume_when_their_service_comes_back(desk, desk_app):
    app = desk_app.start("--background")
    app.call("suggest", text="Likes tea")
    wait_for(desk.displayed)
    desk.stop("dunst")
    desk.start_notifications()
    app.call("suggest", text="Likes figs")
    wait_for(desk.displayed)
    desk.run("dunstctl", "action", "0")
    desk.window("Conch asks")
