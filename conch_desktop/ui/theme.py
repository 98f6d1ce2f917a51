"""The look: the system's font and palette, one accent colour, and the few controls that every screen uses."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QObject, QRectF, Qt
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent, QColor, QIcon, QPainter, QPalette, QWheelEvent
from PySide6.QtWidgets import QApplication, QBoxLayout, QComboBox, QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from conch_desktop.resources import resource_path

GAP = 12
MARGIN = 24


@dataclass(frozen=True, slots=True)
class Colours:
    text: QColor
    muted: QColor
    accent: QColor
    on_accent: QColor
    surface: QColor
    line: QColor
    tint: QColor
    hover: QColor


def colours() -> Colours:
    palette = QApplication.palette()
    text, surface = palette.color(QPalette.ColorRole.Text), palette.color(QPalette.ColorRole.Base)
    is_dark = surface.lightness() < 128
    accent = QColor("#6fd0c7" if is_dark else "#17726d")
    return Colours(
        text=text,
        muted=_blend(surface, text, 0.68),
        accent=accent,
        on_accent=QColor("#0c2b29" if is_dark else "#ffffff"),
        surface=surface,
        line=_blend(surface, text, 0.18),
        tint=_blend(surface, accent, 0.13),
        hover=_blend(surface, text, 0.06),
    )


def _blend(base: QColor, other: QColor, share: float) -> QColor:
    pairs = ((base.red(), other.red()), (base.green(), other.green()), (base.blue(), other.blue()))
    return QColor(*(round(a + (b - a) * share) for a, b in pairs))


def style_sheet() -> str:
    c = colours()
    text, accent, surface, line, tint = (x.name() for x in (c.text, c.accent, c.surface, c.line, c.tint))
    return f"""
        #page, #card, QScrollArea, QTableView {{ background: {surface}; border: none; }}
        #card[framed="true"] {{ border: 1px solid {line}; border-radius: 10px; }}
        #quotation {{ border-left: 3px solid {accent}; }}
        #passage {{ background: {c.hover.name()}; border-radius: 6px; }}
        #banner {{ background: {tint}; }}
        #footer {{ background: {surface}; border-top: 1px solid {line}; }}
        #sidebar {{ border-right: 1px solid {line}; }}
        QPushButton {{ color: {text}; background: {surface}; border: 1px solid {line}; border-radius: 6px;
                       padding: 7px 16px; outline: none; }}
        QPushButton:hover {{ background: {c.hover.name()}; }}
        QPushButton:disabled {{ color: {c.muted.name()}; }}
        QPushButton[look="accent"] {{ color: {c.on_accent.name()}; background: {accent}; border-color: {accent}; }}
        QPushButton[look="link"] {{ color: {accent}; background: transparent; border-color: transparent;
                                    padding: 3px 6px; }}
        QPushButton[look="tab"] {{ background: transparent; border-color: transparent; text-align: left;
                                   padding: 8px 12px; }}
        QPushButton[look="tab"]:checked {{ background: {line}; }}
        QPushButton:focus {{ border-color: {text}; }}
        QScrollBar:vertical {{ background: {surface}; width: 12px; }}
        QScrollBar::handle:vertical {{ background: {line}; border-radius: 3px; margin: 3px; min-height: 32px; }}
        QScrollBar::add-line, QScrollBar::sub-line, QScrollBar::add-page, QScrollBar::sub-page {{
            height: 0; background: none; }}
        QLineEdit, QPlainTextEdit {{ color: {text}; background: {surface}; border: 1px solid {line};
                                     border-radius: 6px; padding: 6px 8px; }}
        QLineEdit:focus, QPlainTextEdit:focus {{ border-color: {accent}; }}
    """


def follow_system_theme() -> None:
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    app.setWindowIcon(app_icon())
    app.setStyleSheet(style_sheet())
    # Queued, because the palette changes after the signal.
    app.styleHints().colorSchemeChanged.connect(
        lambda: app.setStyleSheet(style_sheet()), Qt.ConnectionType.QueuedConnection
    )


def button(label: str, pressed: Callable[[], object], look: str = "plain") -> QPushButton:
    """`label` is always Conch's own wording. A click doesn't move the keyboard's focus."""
    made = QPushButton(label, autoDefault=False)
    made.setProperty("look", look)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.clicked.connect(lambda: pressed())
    return made


class Choice(QComboBox):
    """Its labels are Conch's own. The wheel scrolls the page past it, and never changes it."""

    def __init__(self, name: str, labels: dict[str, str]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        for value, label in labels.items():
            self.addItem(label, value)

    def show_value(self, value: str) -> None:
        if not self.view().isVisible():
            self.setCurrentIndex(self.findData(value))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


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


def panel(layout: QBoxLayout, name: str = "", *, margins: tuple[int, int] | None = None) -> QWidget:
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


def app_icon(waiting: int = 0, *, locked: bool = False) -> QIcon:
    """Grey while locked, and with a count while something waits."""
    mode = QIcon.Mode.Disabled if locked else QIcon.Mode.Normal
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
