"""The list of memories. A one-column table with fixed rows stays quick at any length; a list view doesn't."""

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from conch_desktop.store.records import Memory
from conch_desktop.text.forms import clipped, one_line
from conch_desktop.ui import phrases
from conch_desktop.ui.theme import MARGIN, colours

Index = QModelIndex | QPersistentModelIndex

_PADDING = 10


class _Model(QAbstractListModel):
    def __init__(self) -> None:
        super().__init__()
        self.memories: list[Memory] = []

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else len(self.memories)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        memory = self.memories[index.row()]
        if role == Qt.ItemDataRole.DisplayRole:
            return clipped(one_line(memory.text), 300)
        return phrases.came_from(memory) if role == Qt.ItemDataRole.AccessibleDescriptionRole else None


class _Rows(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        shades, metrics = colours(), option.fontMetrics
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, shades.tint)
        line = option.rect.adjusted(MARGIN, _PADDING, -MARGIN, 0)
        for role, shade in (
            (Qt.ItemDataRole.DisplayRole, shades.text),
            (Qt.ItemDataRole.AccessibleDescriptionRole, shades.muted),
        ):
            painter.setPen(shade)
            text = metrics.elidedText(index.data(role), Qt.TextElideMode.ElideRight, line.width())
            painter.drawText(line, Qt.AlignmentFlag.AlignTop | Qt.TextFlag.TextSingleLine, text)
            line.setTop(line.top() + metrics.lineSpacing() + 4)
        painter.restore()


class MemoryList(QTableView):
    chosen = Signal()

    def __init__(self) -> None:
        super().__init__(showGrid=False)
        self.setTabKeyNavigation(False)
        self.setAccessibleName("Memories")
        self._model = _Model()
        self.setModel(self._model)
        self.setItemDelegate(_Rows(self))
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.horizontalHeader().hide()
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(2 * (self.fontMetrics().lineSpacing() + _PADDING) + 4)
        self.selectionModel().selectionChanged.connect(self.chosen)

    @property
    def memories(self) -> list[Memory]:
        return self._model.memories

    @property
    def selected(self) -> Memory | None:
        return next((self.memories[index.row()] for index in self.selectedIndexes()), None)

    def show_memories(self, memories: list[Memory]) -> None:
        """Keeps the selection and the scroll position."""
        selected, scrolled = self.selected, self.verticalScrollBar().value()
        self._model.beginResetModel()
        self._model.memories = memories
        self._model.endResetModel()
        for place, memory in enumerate(memories):
            if selected and memory.id == selected.id:
                self.selectRow(place)
        self.verticalScrollBar().setValue(scrolled)
        self.chosen.emit()
