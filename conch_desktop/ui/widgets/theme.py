"""The look: the system's font, and the few controls that every screen uses."""

import unicodedata
from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, QSignalBlocker, Qt, QTimer
from PySide6.QtGui import (
    QAccessible,
    QAccessibleAnnouncementEvent,
    QColor,
    QIcon,
    QKeyEvent,
    QKeySequence,
    QPainter,
    QPaintEvent,
    QPen,
    QShortcut,
    QWheelEvent,
)
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QBoxLayout,
    QComboBox,
    QHBoxLayout,
    QLayout,
    QPushButton,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
    QVBoxLayout,
    QWidget,
)

from conch_desktop.core.i18n import tr
from conch_desktop.core.resources import resource_path
from conch_desktop.ui.widgets.colours import colours, style_sheet

GAP = 12
MARGIN = 24
_READING_WIDTH = 500


class ThemeFollower(QWidget):
    """Never shown. As a widget, it is told whenever the system's palette changes."""

    def __init__(self) -> None:
        super().__init__()
        self._restyle_soon = QTimer(self, singleShot=True, interval=0)
        self._restyle_soon.timeout.connect(self._restyle)
        QApplication.setWindowIcon(app_icon())
        if is_right_to_left(tr("What it knows")):
            QApplication.setLayoutDirection(Qt.LayoutDirection.RightToLeft)
        self._restyle()

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.ApplicationPaletteChange, QEvent.Type.PaletteChange, QEvent.Type.ThemeChange):
            self._restyle_soon.start()
        return super().event(event)

    def _restyle(self) -> None:
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        if app.styleSheet() != (wanted := style_sheet()):
            app.setStyleSheet(wanted)


def is_right_to_left(text: str) -> bool:
    """By its first letter."""
    directions = map(unicodedata.bidirectional, text)
    return next((direction for direction in directions if direction in ("L", "R", "AL")), "L") != "L"


def menu_text(untrusted_text: str) -> str:
    """In a menu "&" marks a shortcut, and a tab starts its column."""
    return untrusted_text.replace("&", "&&").replace("\t", " ")


def shortcut(
    keys: QKeySequence | QKeySequence.StandardKey | Qt.Key,
    scope: QWidget,
    act: Callable[[], object],
    context: Qt.ShortcutContext = Qt.ShortcutContext.WindowShortcut,
) -> None:
    """It works only while `scope` is shown."""
    made = (
        QShortcut(keys, scope) if isinstance(keys, QKeySequence.StandardKey) else QShortcut(QKeySequence(keys), scope)
    )
    made.setContext(context)
    made.setAutoRepeat(False)
    made.activated.connect(lambda: act())


class Button(QPushButton):
    """`label` is always Conch's own wording. A click doesn't move the keyboard's focus."""

    def __init__(self, label: str, look: str) -> None:
        super().__init__(label, autoDefault=False)
        self.setProperty("look", look)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter presses the button that has the focus, and never one that hasn't."""
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif not event.isAutoRepeat():
            self.showMenu() if self.menu() else self.click()


def button(label: str, pressed: Callable[[], object], look: str = "plain") -> QPushButton:
    made = Button(label, look)
    made.clicked.connect(lambda: pressed())
    return made


def when_switched(switch: QAbstractButton, act: Callable[[], object]) -> None:
    """For a tick, or one of a set. A screen reader switches these without clicking them."""
    switch.toggled.connect(lambda is_on: act() if is_on or not switch.autoExclusive() else None)


def show_switched(switch: QAbstractButton, is_on: bool) -> None:
    """Without its counting as the person's doing."""
    with QSignalBlocker(switch):
        switch.setChecked(is_on)


def tab(made: QPushButton, show: Callable[[], object]) -> QPushButton:
    """Makes it one of a set, of which one is chosen."""
    made.setCheckable(True)
    made.setAutoExclusive(True)
    when_switched(made, show)
    return made


class Choice(QComboBox):
    """The wheel scrolls the page past it, and never changes it."""

    def __init__(self, name: str, labels: dict[str, str], *, fits_labels: bool = False) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setAccessibleDescription(name)  # on Linux, Qt gives what is chosen as its name
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        if not fits_labels:
            self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            self.setMinimumContentsLength(4)
        self._labels: dict[str, str] = {}
        self.offer(labels)

    def offer(self, labels: dict[str, str]) -> None:
        """What is chosen stays chosen, even if it is no longer among them."""
        chosen = self.currentData()
        if self.count() and chosen not in labels:
            labels = {**labels, chosen: self.currentText()}
        if labels == self._labels or self.view().isVisible():
            return
        self._labels = labels
        self.blockSignals(True)
        self.clear()
        for value, label in labels.items():
            self.addItem(label, value)
        self.setCurrentIndex(max(0, self.findData(chosen)))
        self.blockSignals(False)

    def show_value(self, value: str) -> None:
        if not self.view().isVisible():
            self.setCurrentIndex(max(0, self.findData(value)))

    def show_active(self, is_active: bool) -> None:
        self.setProperty("active", is_active)
        self.style().polish(self)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + MARGIN, _READING_WIDTH))
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def paintEvent(self, event: QPaintEvent) -> None:
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        option.currentText = self.fontMetrics().elidedText(
            option.currentText, Qt.TextElideMode.ElideRight, self.width() - 34
        )
        tip = QPointF(13 if self.isRightToLeft() else self.width() - 13, self.height() / 2 + 2)
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(colours().muted, 1.4))
            painter.drawPolyline([tip + QPointF(-4, -4), tip, tip + QPointF(4, -4)])


class Logo(QWidget):
    """The conch, drawn at any size."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self._icon = QIcon(resource_path("conch.svg"))
        self.setFixedSize(size, size)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._icon.paint(painter, self.rect())


def rule(*, upright: bool = False) -> QWidget:
    made = QWidget()
    made.setObjectName("rule")
    (made.setFixedWidth if upright else made.setFixedHeight)(1)
    return made


def centred(*parts: QWidget | QBoxLayout) -> QBoxLayout:
    """A column that is easy to read, in the middle of a screen."""
    middle = panel(column(*parts, gap=16))
    middle.setFixedWidth(_READING_WIDTH)
    return column(None, row(None, middle, None), None, margin=MARGIN)


def row(*parts: QWidget | QBoxLayout | None, margin: int = 0, gap: int = 8, grow: QWidget | None = None) -> QBoxLayout:
    """Spare room goes to `grow`, or to where None stands."""
    layout = _filled(QHBoxLayout(), parts, margin, gap)
    if grow:
        layout.setStretchFactor(grow, 1)
    return layout


def column(*parts: QWidget | QBoxLayout | None, margin: int = 0, gap: int = GAP) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, margin, gap)


def _filled(layout: QBoxLayout, parts: tuple[QWidget | QBoxLayout | None, ...], margin: int, gap: int) -> QBoxLayout:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(gap)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QWidget):
            layout.addWidget(part)
        else:
            layout.addLayout(part)
    return layout


def panel(layout: QLayout, name: str = "", *, margins: tuple[int, int] | None = None) -> QWidget:
    """`margins` are those at the sides, and those above and below."""
    if margins:
        layout.setContentsMargins(*margins, *margins)
    made = QWidget()
    made.setObjectName(name)
    made.setLayout(layout)
    return made


def announce(source: QObject, message: str) -> None:
    """Has a screen reader say `message`."""
    QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(source, message))


def app_icon(waiting: int = 0, *, resting: bool = False) -> QIcon:
    """Grey while locked or paused, and with a count while something waits."""
    mode = QIcon.Mode.Disabled if resting else QIcon.Mode.Normal
    drawn, icon = QIcon(resource_path("conch.svg")), QIcon()
    for size in (22, 32, 64, 128):
        pixmap = drawn.pixmap(size, size, mode)
        if waiting:
            with QPainter(pixmap) as painter:
                _draw_badge(painter, size, waiting)
        icon.addPixmap(pixmap)
    return icon


def _draw_badge(painter: QPainter, size: int, count: int) -> None:
    disc = QRectF(size * 0.38, size * 0.38, size * 0.62, size * 0.62)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor("#ffc857"))
    painter.drawEllipse(disc)
    font = painter.font()
    font.setBold(True)
    font.setPixelSize(round(size * (0.48 if count < 10 else 0.36)))
    painter.setFont(font)
    painter.setPen(QColor("#1d1d1d"))
    painter.drawText(disc, Qt.AlignmentFlag.AlignCenter, str(count) if count < 10 else "9+")
