"""What it knows: list, search, add, edit and forget."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QFrame, QLineEdit, QScrollArea

from conch_desktop.store.records import Memory
from conch_desktop.ui import changes, phrases
from conch_desktop.ui.actions import Actions, Details, Reply
from conch_desktop.ui.editor import Editor, Save
from conch_desktop.ui.memory_list import MemoryList
from conch_desktop.ui.plain_text import PlainText, heading
from conch_desktop.ui.theme import GAP, MARGIN, button, column, panel, row
from conch_desktop.ui.undo_bar import UndoBar

_PAGE = 200
_DETAIL_LINES = 7
_NOTHING_YET = "Nothing yet. Connect one under Assistants and what it remembers appears here, or press Add."


class KnownPage(QFrame):
    def __init__(self, actions: Actions, undo_bar: UndoBar) -> None:
        super().__init__()
        self.setObjectName("page")
        self._actions = actions
        self._undo_bar = undo_bar
        self._limit = _PAGE
        self._editing: Memory | None = None
        self._build()
        actions.refreshed.connect(self._reload)
        for keys, scope, act in (
            (QKeySequence.StandardKey.Find, self, self.search.setFocus),
            (QKeySequence.StandardKey.New, self, self._add),
            (QKeySequence.StandardKey.Delete, self.list, self._forget),
        ):
            self._shortcut(QShortcut(keys, scope), act)

    def _build(self) -> None:
        self.add_button = button("Add", self._add, "accent")
        self.search = QLineEdit(placeholderText="Search…", clearButtonEnabled=True)
        self.search.setAccessibleName("Search memories")
        self.search.textChanged.connect(self._search)
        self.list = MemoryList()
        self.list.chosen.connect(self._show_selected)
        self.list.activated.connect(self._edit)
        self.list.verticalScrollBar().valueChanged.connect(self._load_more_at_end)
        self.empty_note = PlainText(muted=True)
        self._empty = panel(column(self.empty_note, None, margin=MARGIN))
        self.words, self.about = PlainText(), PlainText(muted=True)
        self._words_area = QScrollArea(widgetResizable=True)
        self._words_area.setWidget(panel(column(self.words, self.about, None, gap=4), "page"))
        self.edit_button, self.forget_button = button("Edit", self._edit), button("Forget", self._forget)
        self.pin_button = button("Pin", self._pin)
        self.pin_button.setToolTip("A pinned memory is given to every chat, however many there are")
        self._detail = panel(row(self._words_area, self.pin_button, self.edit_button, self.forget_button), "footer")
        self.editor = Editor()
        self.editor.saved.connect(self._saved)
        self.editor.left.connect(self._close_editor)
        self._editor_panel = panel(column(self.editor), "footer")
        top = panel(column(row(heading("What it knows"), None, self.add_button), self.search))
        for part, above in ((top, MARGIN), (self._detail, GAP), (self._editor_panel, GAP)):
            part.layout().setContentsMargins(MARGIN, above, MARGIN, GAP)  # type: ignore[union-attr]
        layout = column(top, self.list, self._empty, self._detail, self._editor_panel, gap=0)
        layout.setStretchFactor(self.list, 1)
        layout.setStretchFactor(self._empty, 1)
        self.setLayout(layout)
        for part in (self._empty, self._detail, self._editor_panel):
            part.hide()

    def _shortcut(self, shortcut: QShortcut, act: Callable[[], None]) -> None:
        if shortcut.parent() is self.list:
            shortcut.setContext(Qt.ShortcutContext.WidgetShortcut)
        shortcut.activated.connect(act)

    def showEvent(self, event: QShowEvent) -> None:
        self._reload()

    def _search(self) -> None:
        self._limit = _PAGE
        self.list.scrollToTop()
        self._reload()

    def _load_more_at_end(self, position: int) -> None:
        if position == self.list.verticalScrollBar().maximum() > 0 and len(self.list.memories) == self._limit:
            self._limit *= 2
            self._reload()

    def _reload(self) -> None:
        if self.isVisible():
            self._actions.list_memories(self.search.text(), self._limit, Reply(self._show_found))

    def _show_found(self, memories: list[Memory]) -> None:
        self.list.show_memories(memories)
        self.list.setVisible(bool(memories))
        self._empty.setVisible(not memories)
        is_searching = self.search.text().strip()
        self.empty_note.show_text("No memory has those words. Try others." if is_searching else _NOTHING_YET)

    def _show_selected(self) -> None:
        memory = self.list.selected
        self._detail.setVisible(memory is not None and self._editor_panel.isHidden())
        if memory:
            self.words.show_text(memory.text)
            self.pin_button.setText("Unpin" if memory.pinned else "Pin")
            self._actions.read_details(memory, Reply(self._show_details))

    def _show_details(self, details: Details) -> None:
        if details.memory == self.list.selected:
            self.about.show_text(phrases.about(details.history, details.showings))
            needed = self._words_area.widget().heightForWidth(self._words_area.width() - GAP)  # type: ignore[union-attr]
            self._words_area.setFixedHeight(min(needed, _DETAIL_LINES * self.fontMetrics().lineSpacing()))

    def _pin(self) -> None:
        if memory := self.list.selected:
            done = "Unpinned." if memory.pinned else "Pinned: every chat is given it."
            self._actions.change(
                changes.unpin if memory.pinned else changes.pin,
                memory,
                Reply(lambda _: self._undo_bar.offer(done), self._undo_bar.report),
            )

    def _add(self) -> None:
        self._open_editor(None, self._actions.add)

    def _edit(self) -> None:
        if memory := self.list.selected:
            self._open_editor(memory, partial(self._actions.edit, memory))

    def _open_editor(self, memory: Memory | None, save: Save) -> None:
        self._editing = memory
        self._editor_panel.show()
        self._detail.hide()
        self.editor.begin(memory.text if memory else "", save)

    def _close_editor(self) -> None:
        (self.list if self._editing else self.add_button).setFocus()
        self._editor_panel.hide()
        self._show_selected()

    def _saved(self, memory: Memory) -> None:
        if self._editing is None:
            self.search.clear()
            self._undo_bar.offer(f"Added {phrases.quoted(memory.text)}.", memory)
        elif memory.text != self._editing.text:
            self._undo_bar.offer("Saved your edit.", memory)
        self._close_editor()

    def _forget(self) -> None:
        if memory := self.list.selected:
            offer = partial(self._undo_bar.offer, f"Forgot {phrases.quoted(memory.text)}.")
            self._actions.change(changes.forget, memory, Reply(offer, self._undo_bar.report))
