"""A page of cards that scrolls."""

from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QFrame, QScrollArea, QWidget

from conch_desktop.ui.widgets.theme import MARGIN, column, panel


class ScrollingPage(QScrollArea):
    """A column of cards in a scroll area."""

    def __init__(self, *parts: QWidget | QBoxLayout) -> None:
        super().__init__(widgetResizable=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setWidget(panel(column(*parts, None, margin=MARGIN), "page"))


class Stack(QWidget):
    """Widgets that are made again only when what they show has changed, so that the focus stays where it is."""

    def __init__(self) -> None:
        super().__init__()
        self._column = column()
        self._shown: object = None
        self.parts: list[QWidget] = []
        self.setLayout(self._column)
        self.hide()

    def is_stale(self, wanted: object) -> bool:
        shown, self._shown = self._shown, wanted
        return shown != wanted

    def fill(self, parts: Iterable[QWidget]) -> None:
        for part in self.parts:
            self._column.removeWidget(part)
            part.hide()
            part.deleteLater()
        self.parts = list(parts)
        for part in self.parts:
            self._column.addWidget(part)
        self.setVisible(bool(self.parts))


def framed(*parts: QWidget | QBoxLayout) -> QFrame:
    card = QFrame()
    card.setObjectName("card")
    card.setProperty("framed", True)
    card.setLayout(column(*parts, margin=16, gap=10))
    return card
