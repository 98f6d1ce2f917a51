"""The one widget that shows text. Nothing in it is ever read as markup, and nothing in it stays hidden."""

import math
from collections.abc import Iterable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QColor,
    QFont,
    QFontDatabase,
    QPainter,
    QPaintEvent,
    QPalette,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextOption,
)
from PySide6.QtWidgets import QLabel, QPlainTextEdit, QSizePolicy

from conch_desktop.core.patterns import Pattern
from conch_desktop.service.display import reveal
from conch_desktop.ui.widgets.colours import colours

Span = tuple[int, int]

# Blank lines could push the rest of a memory out of sight.
_BLANK_LINES = Pattern(r"\n\s*\n")
_WIDEST_HINT = 440


class PlainText(QLabel):
    """A label to screen readers, but drawn here: QLabel can't underline plain text or break a long word."""

    def __init__(self, text: str = "", *, muted: bool = False, scale: float = 1.0, bold: bool = False) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        size_policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        size_policy.setHeightForWidth(True)
        self._size_policy = size_policy
        self._muted = muted
        self._document = QTextDocument(self)
        self._document.setDocumentMargin(0)
        self._document.setUndoRedoEnabled(False)
        option = QTextOption()
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        self._document.setDefaultTextOption(option)
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * scale)
        font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
        self._document.setDefaultFont(font)
        self.underlined: list[str] = []
        self.show_text(text)

    def show_text(self, untrusted_text: str, underline: Iterable[str] = ()) -> None:
        shown, marks = reveal(_BLANK_LINES.sub("\n\n", untrusted_text))
        found = ((shown.find(part), len(part)) for part in dict.fromkeys(underline) if part)
        spans = marks + [(start, start + length) for start, length in found if start >= 0]
        self.underlined = [shown[start:end] for start, end in spans]
        self.setText(shown)
        self.setSizePolicy(self._size_policy)  # setText resets it
        self._document.setPlainText(shown)
        for span in spans:
            self._underline(shown, span)
        self.updateGeometry()
        self.update()

    def _underline(self, shown: str, span: Span) -> None:
        # Qt counts in UTF-16 units.
        start, end = (len(shown[:position].encode("utf-16-le")) // 2 for position in span)
        cursor = QTextCursor(self._document)
        cursor.setPosition(start)
        cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
        marked = QTextCharFormat()
        marked.setFontUnderline(True)
        tint = QColor(colours().accent)
        tint.setAlpha(30)
        marked.setBackground(tint)
        cursor.mergeCharFormat(marked)

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        self._document.setTextWidth(max(width, 1))
        return math.ceil(self._document.size().height())

    def sizeHint(self) -> QSize:
        self._document.setTextWidth(_WIDEST_HINT)
        width = math.ceil(self._document.idealWidth()) + 1
        return QSize(width, self.heightForWidth(width))

    def minimumSizeHint(self) -> QSize:
        return QSize(min(40, self.sizeHint().width()), self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        height = self.heightForWidth(self.width())
        context = QAbstractTextDocumentLayout.PaintContext()
        palette = QPalette()
        palette.setColor(QPalette.ColorRole.Text, colours().muted if self._muted else colours().text)
        context.palette = palette
        with QPainter(self) as painter:
            painter.translate(0, max(0, (self.height() - height) // 2))
            self._document.documentLayout().draw(painter, context)


def heading(text: str) -> PlainText:
    return PlainText(text, scale=1.45, bold=True)


def verbatim(name: str, text: str = "") -> QPlainTextEdit:
    """For text whose every character counts."""
    made = QPlainTextEdit(text, readOnly=True, tabChangesFocus=True)
    made.setAccessibleName(name)
    made.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
    made.setTextInteractionFlags(made.textInteractionFlags() | Qt.TextInteractionFlag.TextSelectableByKeyboard)
    return made
