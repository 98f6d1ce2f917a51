"""What every card does to make sure that a press was meant for it."""

from collections.abc import Callable

from PySide6.QtCore import QElapsedTimer, Qt, Signal
from PySide6.QtGui import QMoveEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QPushButton, QWidget

from conch_desktop.core.i18n import tr
from conch_desktop.ui.widgets.plain_text import PlainText, heading
from conch_desktop.ui.widgets.theme import MARGIN, button, panel, row

# A press this soon after the card appears, changes or moves was meant for something else.
GUARD_MS = 500


class GuardedCard(QFrame):
    """A card whose buttons don't work for a moment after it appears or moves."""

    answered = Signal()
    resized = Signal()

    def __init__(self, *, framed: bool) -> None:
        super().__init__()
        self.setObjectName("card")
        self.setProperty("framed", framed)
        # Holds the focus when its window is activated, so that no button does.
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.is_busy = self.is_answered = False
        self._steady_for = QElapsedTimer()
        self._press_counts = False
        self.title, self.position, self.outcome = heading(""), PlainText(muted=True), PlainText()
        self.undo_button = self._guarded(tr("Undo"), self._undo, "link")
        self._folded = panel(row(self.outcome, self.undo_button, grow=self.outcome), margins=(MARGIN, 14))

    @property
    def is_in_use(self) -> bool:
        """Taking it away now would lose what the person is doing."""
        return self.is_busy

    def showEvent(self, event: QShowEvent) -> None:
        self.guard()

    def moveEvent(self, event: QMoveEvent) -> None:
        self.guard()

    def guard(self) -> None:
        self._steady_for.start()

    def measure_again(self) -> None:
        """Qt passes a change of size up through nested layouts one event at a time; this does it at once."""
        for part in reversed([self, *self.findChildren(QWidget)]):
            if layout := part.layout():
                layout.activate()

    def _undo(self) -> None:
        raise NotImplementedError

    def _keep_focus(self) -> None:
        """Hiding a focused button would hand the focus to the next card's."""
        if self.isAncestorOf(self.window().focusWidget() or self):
            self.setFocus()

    def _guarded(self, label: str, act: Callable[[], None], look: str = "plain") -> QPushButton:
        def note_press() -> None:
            self._press_counts = self._steady_for.elapsed() >= GUARD_MS

        def act_if_meant() -> None:
            if self._press_counts and self._steady_for.elapsed() >= GUARD_MS and not self.is_busy:
                act()

        made = button(label, act_if_meant, look)
        made.pressed.connect(note_press)
        return made
