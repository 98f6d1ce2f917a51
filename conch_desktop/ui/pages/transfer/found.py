"""The memories that other programs keep on this computer, for the person to tick."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox

from conch_desktop.ui.widgets import phrases
from conch_desktop.ui.widgets.scrolling import Stack
from conch_desktop.ui.widgets.theme import menu_text

_MOST_FOUND = 100
_LONGEST_PATH = 60


class FoundFiles(Stack):
    """A tick for each file or folder."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.ticks: dict[Path, QCheckBox] = {}

    @property
    def ticked(self) -> list[Path]:
        return [path for path, tick in self.ticks.items() if tick.isChecked()]

    def offer(self, paths: list[Path], *, ticked: bool) -> None:
        self.ticks = {path: QCheckBox(menu_text(_shortened(path))) for path in paths[:_MOST_FOUND]}
        for tick in self.ticks.values():
            tick.setChecked(ticked)
            tick.toggled.connect(self.changed)
        self.fill(self.ticks.values())
        self.changed.emit()


def _shortened(path: Path) -> str:
    """A tick's label can't wrap, and a path's end says most."""
    shown = phrases.path(str(path))
    return shown if len(shown) <= _LONGEST_PATH else f"{shown[:12]}…{shown[13 - _LONGEST_PATH :]}"
