"""How quick the window is with many memories, beside a small store: python -m tests.benchmarks.window --help"""

import os
import sys
import tempfile
import time
from functools import partial
from itertools import pairwise
from pathlib import Path

import click

from tests.benchmarks.timing import milliseconds
from tests.support.answers import import_memories, set_option
from tests.support.desk import Desk
from tests.support.isolation import isolate
from tests.support.process import PASSPHRASE
from training.corpus import load_cases

SMALL = 100


def fill(home, size):
    from conch_desktop.model.memory import Memory, Origin, new_id
    from conch_desktop.store.store import Store
    from conch_desktop.vault.keys.unlock import unlock

    texts = [case["events"][-1]["remember"][:200] for case in load_cases() if case["label"] == "ordinary"]
    texts = [text for text in texts if text.isascii() and text.isprintable()]

    def memory(number):
        project = "" if number % 4 else f"/code/project{number % 40}"
        return Memory(new_id(), f"{texts[number % len(texts)]} ({number})", project=project, origin=Origin("import"))

    home.mkdir()
    store = Store(home, unlock(home, PASSPHRASE))
    for start in range(0, size, 1000):
        import_memories(store, [memory(number) for number in range(start, min(size, start + 1000))])
    set_option(store, "welcomed", True)
    store.close()


def longest_stall(steps, pause_ms=120):
    """The longest that a 1 ms timer on the UI thread went unserved, during the steps and what they set off."""
    from PySide6.QtCore import Qt, QTimer

    from tests.support.tour import wait

    beats, timer = [time.perf_counter()], QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: beats.append(time.perf_counter()))
    timer.start()
    for step in steps:
        step()
        wait(pause_ms)
    wait(400)
    timer.stop()
    return 1000 * max(after - before for before, after in pairwise(beats))


def measure(home):
    from PySide6.QtCore import QEvent, Qt
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QApplication

    from conch_desktop.app.parts import Conch
    from tests.support.tour import wait

    conch = Conch(home, PASSPHRASE, background=True)
    while not conch.desktop.actions.overview.memories:
        wait(50)
    wait(1500)

    def open_window():
        conch.desktop.show_window()
        while not (conch.desktop.window.known_page.overview.cards and conch.desktop.window.windowHandle().isExposed()):
            wait(1)
        conch.desktop.window.repaint()

    figures = {"first opening, to rows drawn": milliseconds(open_window)}
    window, page = conch.desktop.window, conch.desktop.window.known_page
    bar, wait_long = page.list.verticalScrollBar(), 400

    def keys(widget, *pressed):
        return [partial(QTest.keyClick, widget, key) for key in pressed]

    figures["stall, listing all"] = longest_stall([page.show_all], wait_long)
    figures["stall, typing"] = longest_stall(keys(page.search, *"the build needs", *[Qt.Key.Key_Backspace] * 15))
    figures["stall, filtering"] = longest_stall([partial(page.filters.project.setCurrentIndex, n) for n in (1, 2, 0)])
    figures["stall, scrolling"] = longest_stall([partial(bar.setValue, bar.maximum() * n // 60) for n in range(61)], 16)
    moves = (Qt.Key.Key_Home, *[Qt.Key.Key_Down] * 10, *[Qt.Key.Key_PageDown] * 10, Qt.Key.Key_End)
    figures["stall, moving the selection"] = longest_stall(keys(page.list, *moves), 40)
    figures["stall, forgetting one"] = longest_stall([page.detail.forget_button.click], 1500)
    figures["stall, selecting all"] = longest_stall([page.list.selectAll, page.list.clearSelection], wait_long)
    figures["stall, opening Activity"] = longest_stall([window.tabs["activity"].click], 3000)
    conch.stop()
    window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    return figures


@click.command()
@click.option("--size", default=100_000, show_default=True)
@click.option("--keep", type=Path, help="A folder in which the stores are kept for the next run.")
def main(size, keep):
    isolate()
    desk = Desk()
    with tempfile.TemporaryDirectory() as folder:
        homes = {count: Path(keep or folder, str(count)) for count in (size, SMALL)}
        for count, home in homes.items():
            if not home.exists():
                fill(home, count)
        try:
            desk.open()
            os.environ.update(desk.env)
            sys.setswitchinterval(0.0005)  # as the app does
            from conch_desktop.ui.shell.application import create_application

            _app = create_application()
            large, small = map(measure, homes.values())  # the large one first, so that it pays for the imports
            for name, value in large.items():
                print(
                    f"{name:32}{value:7.0f} ms at {size:,}{small[name]:7.0f} ms at {SMALL}  {value / small[name]:.1f}x"
                )
        finally:
            sys.stdout.flush()
            desk.close()


if __name__ == "__main__":
    main()
