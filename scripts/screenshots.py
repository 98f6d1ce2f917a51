"""Plays the invoice story on the tests' desktop, and saves the pictures that the docs use.

Run it from the checkout's root, after scripts/test: .venv/bin/python -m scripts.screenshots
"""

import time
from pathlib import Path

from tests.support import story
from tests.support.desk import Desk
from tests.support.process import App

IMAGES = Path(__file__).parent.parent / "docs" / "images"
SAID = {
    "My sister Mira lives in Lisbon": "Sister Mira lives in Lisbon",
    "keep your answers short, and use metric units": "Prefers short answers in metric units",
}


def main() -> None:
    IMAGES.mkdir(exist_ok=True)
    desk = Desk("1900x1240")
    try:
        desk.open()
        app = App(desk.folder, desk.env | {"QT_SCALE_FACTOR": "1.5", "PATH": ""})
        try:
            take_pictures(desk, app.start())
        finally:
            app.kill()
    finally:
        desk.close()


def take_pictures(desk: Desk, app: App) -> None:
    app.call("read", chat="code", text="The build needs Node 22.", source="package.json", kind="workspace")
    app.call("remember", chat="code", text="The build needs Node 22", project="/code/lantern", client="Codex")
    for said, text in SAID.items():
        app.call("said", chat="talk", text=said)
        app.call("remember", chat="talk", text=text, client="Gemini CLI")
    story.play(app.call)
    time.sleep(4)
    desk.run("dunstctl", "close-all")
    app.call("recall", query="Lisbon", client="codex")
    desk.click(desk.window("Conch"), 700, 460)
    time.sleep(0.5)
    desk.screenshot(IMAGES / "window.png", desk.window("Conch"))
    for folder in (".claude", ".codex", ".gemini"):
        (desk.folder / folder).mkdir()
    for client in ("claude-code", "codex"):
        app.run("connect", client, "--yes")
    app.run("hook", "claude-code", stdin='{"session_id": "a", "hook_event_name": "SessionStart"}')
    desk.click(desk.window("Conch"), 100, 220)
    time.sleep(1)
    desk.screenshot(IMAGES / "assistants.png", desk.window("Conch"))
    desk.click(desk.window("Conch"), 100, 276)
    time.sleep(1)
    desk.screenshot(IMAGES / "settings.png", desk.window("Conch"))
    app.call("internal.review")
    card = desk.window("Conch asks")
    time.sleep(1)
    desk.screenshot(IMAGES / "card.png", card)


if __name__ == "__main__":
    main()
