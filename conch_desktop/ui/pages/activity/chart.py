"""Saved and held, by day."""

from collections.abc import Sequence

from PySide6.QtCore import QDate, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from conch_desktop.core.i18n import tr, trn
from conch_desktop.service.owner.memories import CHART_DAYS, Day
from conch_desktop.ui.widgets.colours import colours

_BARS_HEIGHT = 44
_LEAST_BAR = 3
_LEFT, _RIGHT = (
    side | Qt.AlignmentFlag.AlignAbsolute for side in (Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight)
)


class Chart(QWidget):
    """Within a day, saved is always on the left: the two never differ by colour alone."""

    def __init__(self) -> None:
        super().__init__()
        self.days: Sequence[Day] = ()
        self.setAccessibleName(tr("Saved and held in the last {days} days", days=CHART_DAYS))
        self.setFixedHeight(_BARS_HEIGHT + 2 * self.fontMetrics().lineSpacing() + 14)

    def show_days(self, days: Sequence[Day]) -> None:
        self.days = days
        self.setAccessibleDescription(", ".join(self._totals()))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.days:
            return
        shades, line = colours(), self.fontMetrics().lineSpacing()
        floor, step = line + 8 + _BARS_HEIGHT, self.width() / len(self.days)
        most, width = max(1, *(max(day.saved, day.held) for day in self.days)), min(14.0, step * 0.34)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(QRectF(0, floor, self.width(), 1), shades.line)
            for number, day in enumerate(self.days):
                middle = (number + 0.5) * step
                for count, left, shade in (
                    (day.saved, middle - width - 1, shades.accent),
                    (day.held, middle + 1, shades.second),
                ):
                    height = max(_LEAST_BAR, _BARS_HEIGHT * count / most) if count else 0
                    painter.fillRect(QRectF(left, floor - height, width, height), shade)
            painter.setPen(shades.text)
            left = 0.0
            for name, shade in ((tr("Saved"), shades.accent), (tr("Asked about"), shades.second)):
                painter.fillRect(QRectF(left, line / 2 - 5, 10, 10), shade)
                painter.drawText(QRectF(left + 16, 0, self.width(), line), _LEFT, name)
                left += self.fontMetrics().horizontalAdvance(name) + 36
            painter.setPen(shades.muted)
            below, first = QRectF(0, floor + 5, self.width(), line), self.days[0].date
            # Translators: a date in Qt's notation, where d is the day and MMM the month.
            start = self.locale().toString(QDate(first.year, first.month, first.day), tr("d MMM"))
            painter.drawText(below, _LEFT, start)
            painter.drawText(below, _RIGHT, tr("Today"))

    def _totals(self) -> tuple[str, str]:
        saved, held = sum(day.saved for day in self.days), sum(day.held for day in self.days)
        return trn("{count} saved", "{count} saved", saved), trn("{count} held", "{count} held", held)
