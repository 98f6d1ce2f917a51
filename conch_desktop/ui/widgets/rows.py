"""A list of two-line rows. A one-column table with fixed rows stays quick at any length; a list view doesn't."""

from collections.abc import Callable, Sequence
from itertools import chain
from typing import Any

from PySide6.QtCore import (
    QAbstractListModel,
    QItemSelection,
    QItemSelectionModel,
    QItemSelectionRange,
    QModelIndex,
    QPersistentModelIndex,
    QPoint,
    QPointF,
    QRectF,
    Qt,
    Signal,
)
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent, QPainter, QPen, QTextOption
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from conch_desktop.core.strings import clipped, one_line
from conch_desktop.model.memory import Memory
from conch_desktop.ui.widgets.colours import colours
from conch_desktop.ui.widgets.icons import BADGE_SIZE, draw_whose_words
from conch_desktop.ui.widgets.theme import MARGIN, is_right_to_left

Index = QModelIndex | QPersistentModelIndex
Line = Callable[[Any], str]

_PADDING = 10
_SHOWN_CHARACTERS = 300
_BADGE_WIDTH = BADGE_SIZE + 12
_MOST_RESELECTED = 500
_TICK, _TICK_WIDTH = Qt.ItemDataRole.CheckStateRole.value, 30
_TITLE, _SUBTITLE = Qt.ItemDataRole.DisplayRole.value, Qt.ItemDataRole.AccessibleDescriptionRole.value


class _Model(QAbstractListModel):
    def __init__(self, title: Line, subtitle: Line) -> None:
        super().__init__()
        self.items: Sequence[Any] = []
        self.has_ticks = False
        self.lines = {_TITLE: title, _SUBTITLE: subtitle}

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else len(self.items)

    def data(self, index: Index, role: int = _TITLE) -> str | Qt.CheckState | None:
        if role == _TICK and self.has_ticks:
            return Qt.CheckState.Checked if self.items[index.row()].is_ticked else Qt.CheckState.Unchecked
        line = self.lines.get(role)
        return one_line(clipped(line(self.items[index.row()]), _SHOWN_CHARACTERS)) if line else None


class _Painter(QStyledItemDelegate):
    def __init__(self, rows: "Rows", model: _Model) -> None:
        super().__init__(rows)
        self._rows, self._model = rows, model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        shades, metrics, area, state = colours(), option.fontMetrics, option.rect, option.state
        painter.save()
        if state & QStyle.StateFlag.State_Selected:
            painter.fillRect(area, shades.tint)
        is_mirrored = self._rows.isRightToLeft()
        if state & QStyle.StateFlag.State_HasFocus:
            painter.fillRect(
                area.right() - 2 if is_mirrored else area.left(), area.top(), 3, area.height(), shades.accent
            )
        line = QRectF(area.adjusted(self._rows.indent, _PADDING - 2, -self._rows.indent, 0))
        if (is_ticked := self._model.data(index, _TICK)) is not None:
            self._draw_tick(painter, option, is_ticked == Qt.CheckState.Checked)
            line.adjust(0 if is_mirrored else _TICK_WIDTH, 0, -_TICK_WIDTH if is_mirrored else 0, 0)
        elif isinstance(item := self._model.items[index.row()], Memory):
            left = line.right() - BADGE_SIZE if is_mirrored else line.left()
            draw_whose_words(painter, item, QRectF(left, area.center().y() - BADGE_SIZE / 2, BADGE_SIZE, BADGE_SIZE))
            line.adjust(0 if is_mirrored else _BADGE_WIDTH, 0, -_BADGE_WIDTH if is_mirrored else 0, 0)
        line.setHeight(metrics.lineSpacing() + 4)
        edge = Qt.AlignmentFlag.AlignRight if is_mirrored else Qt.AlignmentFlag.AlignLeft
        for role, shade in ((_TITLE, shades.text), (_SUBTITLE, shades.muted)):
            text = str(self._model.data(index, role))
            manner = QTextOption(edge | Qt.AlignmentFlag.AlignAbsolute | Qt.AlignmentFlag.AlignVCenter)
            manner.setWrapMode(QTextOption.WrapMode.NoWrap)
            manner.setTextDirection(
                Qt.LayoutDirection.RightToLeft if is_right_to_left(text) else Qt.LayoutDirection.LeftToRight
            )
            painter.setPen(shade)
            painter.drawText(line, metrics.elidedText(text, Qt.TextElideMode.ElideRight, int(line.width())), manner)
            line.translate(0, line.height())
        painter.restore()

    def _draw_tick(self, painter: QPainter, option: QStyleOptionViewItem, is_ticked: bool) -> None:
        shades, area, indent = colours(), option.rect, self._rows.indent
        box = QRectF(
            area.right() - indent - 16 if self._rows.isRightToLeft() else area.left() + indent,
            area.center().y() - 8,
            16,
            16,
        )
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(shades.accent if is_ticked else shades.edge)
        painter.setBrush(shades.accent if is_ticked else shades.surface)
        painter.drawRoundedRect(box, 4, 4)
        if is_ticked:
            painter.setPen(QPen(shades.on_accent, 2))
            painter.drawPolyline([box.topLeft() + QPointF(x, y) for x, y in ((4, 8.5), (7, 11.5), (12, 5))])


class Rows(QTableView):
    """Each item has an `id`. A memory's row begins with a sign of whose words it has."""

    chosen = Signal()
    menu_requested = Signal(QPoint)  # for the selected rows, at this place on the screen

    def __init__(self, name: str, title: Line, subtitle: Line, *, many: bool = False, indent: int = MARGIN) -> None:
        super().__init__(showGrid=False)
        self.indent = indent
        self.setTabKeyNavigation(False)
        self.setAccessibleName(name)
        self._model = _Model(title, subtitle)
        self.setModel(self._model)
        self.setItemDelegate(_Painter(self, self._model))
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(self.SelectionMode.ExtendedSelection if many else self.SelectionMode.SingleSelection)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.horizontalHeader().hide()
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(2 * (self.fontMetrics().lineSpacing() + _PADDING) + 4)
        self._picked: list[Any] = []

    @property
    def items(self) -> Sequence[Any]:
        return self._model.items

    @property
    def selected(self) -> list[Any]:
        return self._picked

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        # Qt's own handler would list every selected cell for screen readers.
        spans = sorted((span.top(), span.bottom() + 1) for span in _spans(self.selectionModel().selection()))
        self._picked = [item for start, end in spans for item in self.items[start:end]]
        if max(_rows_in(selected), _rows_in(deselected)) <= _MOST_RESELECTED:
            super().selectionChanged(selected, deselected)
        self.viewport().update()
        self.chosen.emit()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_key = event.reason() == QContextMenuEvent.Reason.Keyboard
        index = self.currentIndex() if by_key else self.indexAt(event.pos())
        if not index.isValid():
            return
        if not self.selectionModel().isSelected(index):
            self.selectRow(index.row())
        place = self.viewport().mapToGlobal(self.visualRect(index).center()) if by_key else event.globalPos()
        self.menu_requested.emit(place)

    def select_item(self, item_id: str) -> None:
        for number in (number for number, item in enumerate(self.items) if item.id == item_id):
            self.selectRow(number)

    def keyboardSearch(self, search: str) -> None:
        """Qt's would ask for the words of every row."""

    def show_items(self, items: Sequence[Any]) -> None:
        """Keeps the selection and the scroll position."""
        wanted = {item.id for item in self._picked} if len(self._picked) <= _MOST_RESELECTED else set()
        scrolled, place = self.verticalScrollBar().value(), self.currentIndex().row()
        self._model.beginResetModel()
        self._model.items, self._picked = items, []
        self._model.endResetModel()
        # A row that changed is at the top now, and any other is near where it was.
        near = chain(range(_MOST_RESELECTED), range(max(0, place - _MOST_RESELECTED), place + _MOST_RESELECTED))
        places = sorted({n for n in near if n < len(items) and items[n].id in wanted}) if wanted else []
        indexes = list(map(self._model.index, places))
        selection = QItemSelection()
        for index in indexes:
            selection.select(index, index)
        if items and (indexes or (wanted and self.hasFocus())):
            current = indexes[0] if indexes else self._model.index(min(max(place, 0), len(items) - 1))
            self.selectionModel().setCurrentIndex(current, QItemSelectionModel.SelectionFlag.NoUpdate)
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self.updateGeometries()
        self.verticalScrollBar().setValue(scrolled)
        if not indexes:
            self.chosen.emit()


class TickedRows(Rows):
    """Each item also has `is_ticked`. Space, or a click on its box, asks for that to change."""

    toggled = Signal(object)

    def __init__(self, name: str, title: Line, subtitle: Line, *, indent: int) -> None:
        super().__init__(name, title, subtitle, indent=indent)
        self._model.has_ticks = True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self._toggle(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        x = event.position().x()
        if (self.viewport().width() - x if self.isRightToLeft() else x) < self.indent + _TICK_WIDTH:
            self._toggle(self.indexAt(event.position().toPoint()))

    def _toggle(self, index: QModelIndex) -> None:
        if index.isValid():
            self.toggled.emit(self.items[index.row()])
            self._model.dataChanged.emit(index, index, [_TICK])


def _rows_in(selection: QItemSelection) -> int:
    return sum(span.height() for span in _spans(selection))


def _spans(selection: QItemSelection) -> list[QItemSelectionRange]:
    return [selection.at(number) for number in range(selection.count())]
