"""The page opens on the overview, and becomes a list when a group is opened or something is searched for."""

from functools import partial
from operator import attrgetter

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QShowEvent
from PySide6.QtWidgets import QFrame, QMenu, QWidget

from conch_desktop.core.errors import ConchError, NoSuchMemory, WordsChanged
from conch_desktop.core.i18n import digits, tr, trn
from conch_desktop.model.memory import Memory
from conch_desktop.service.display import stored_form
from conch_desktop.service.owner.memories import Group, Wanted
from conch_desktop.ui.cards.editor import Save
from conch_desktop.ui.pages.known.commands import Commands, Memories
from conch_desktop.ui.pages.known.detail import DetailPane
from conch_desktop.ui.pages.known.dialogs import BlockDialog
from conch_desktop.ui.pages.known.filters import Filters
from conch_desktop.ui.pages.known.overview import OverviewPane, title_of
from conch_desktop.ui.pages.known.projects import ProjectsDialog
from conch_desktop.ui.shell.actions import Actions, Reply
from conch_desktop.ui.shell.undo_bar import UndoBar
from conch_desktop.ui.widgets import phrases
from conch_desktop.ui.widgets.plain_text import PlainText, heading
from conch_desktop.ui.widgets.rows import Rows
from conch_desktop.ui.widgets.theme import GAP, MARGIN, announce, button, column, panel, row, rule, shortcut

_ANNOUNCE_MS = 700
_READING_MS = 2000


class KnownPage(QFrame):
    """The What it knows page."""

    import_requested = Signal()

    def __init__(self, actions: Actions, undo_bar: UndoBar) -> None:
        super().__init__()
        self.setObjectName("page")
        self._actions, self._undo_bar = actions, undo_bar
        self._memories = actions.owner.memories
        self._editing: Memory | None = None
        self._is_loading = self._is_stale = False
        self._shows_all = False
        self._to_select = ""  # a memory's id, until the list that has it has come
        self.commands, self.menu = Commands(actions, undo_bar, self), QMenu(self)
        self._build()
        actions.refreshed.connect(self._refresh)
        shortcut(QKeySequence.StandardKey.Find, self, self._find)
        shortcut(QKeySequence.StandardKey.New, self, self._add)
        for keys, act in (
            (Qt.Key.Key_Delete, self._forget),
            (Qt.Key.Key_Backspace, self._forget),
            (Qt.Key.Key_F2, lambda: self._edit(self.list.selected)),
            (QKeySequence.StandardKey.Copy, self._copy),
            (Qt.Key.Key_Escape, self.show_overview),
        ):
            shortcut(keys, self.list, act, Qt.ShortcutContext.WidgetShortcut)

    def _build(self) -> None:
        self.back_button = button(tr("‹ Overview"), self.show_overview, "link")
        self.all_button = button("", self.show_all, "link")
        self.block_button = button(tr("What an assistant sees"), self._show_block, "link")
        self.chat_button = button(tr("Copy for a chat…"), self._actions.quick_panel_requested.emit, "link")
        self.projects_button = button(tr("Projects…"), lambda: ProjectsDialog(self._actions, self).open(), "link")
        self.import_button = button(tr("Import…"), self.import_requested.emit)
        self.add_button = button(tr("Add"), self._add, "accent")
        self.title, self.filters = heading(""), Filters()
        self.filters.changed.connect(self._search)
        self.search = self.filters.search
        self.search.installEventFilter(self)
        self.overview = OverviewPane(partial(self._about, is_brief=True))
        self.overview.opened.connect(self.open_group)
        self.overview.menu_requested.connect(self._show_menu)
        self.list = Rows(tr("Memories"), attrgetter("text"), self._about, many=True)
        self.list.chosen.connect(self._show_selection)
        self.list.activated.connect(lambda: self._edit(self.list.selected))
        self.list.menu_requested.connect(lambda place: self._show_menu(self.list.selected, place))
        self.empty_note = PlainText(muted=True)
        self.clear_button = button(tr("Show everything"), self.show_all, "link")
        self._empty = panel(column(self.empty_note, row(self.clear_button, None), None), margins=(MARGIN, GAP))
        self.detail = DetailPane(self.commands, self._edit)
        self.editor = self.detail.editor
        self.editor.saved.connect(self._saved)
        self.editor.left.connect(self._close_editor)
        self._side = panel(row(rule(upright=True), self.detail, gap=0))
        title = row(self.back_button, self.title, self.import_button, self.add_button, gap=GAP, grow=self.title)
        links = (self.all_button, self.chat_button, self.block_button, self.projects_button)
        self._links = panel(row(*links, None, gap=16))
        top = panel(column(title, self.filters, self._links, gap=8))
        top.setContentsMargins(MARGIN, MARGIN, MARGIN, 8)
        body = row(self.overview, self.list, self._empty, self._side, gap=0)
        for part, share in ((self.overview, 6), (self.list, 6), (self._empty, 6), (self._side, 4)):
            body.setStretchFactor(part, share)
        layout = column(top, rule(), body, gap=0)
        layout.setStretchFactor(body, 1)
        self.setLayout(layout)
        self._show_header()
        self.list.hide()
        self._empty.hide()
        self._side.hide()
        self._look_again = QTimer(self, singleShot=True, interval=_READING_MS)
        self._look_again.timeout.connect(self._refresh)
        self._announce_soon = QTimer(self, singleShot=True, interval=_ANNOUNCE_MS)
        self._announce_soon.timeout.connect(self._announce_count)

    @property
    def is_listing(self) -> bool:
        return self._shows_all or self.filters.wanted != Wanted()

    def show_overview(self) -> None:
        self._shows_all = False
        self.search.setFocus()
        self.filters.clear()

    def show_all(self) -> None:
        self.open_group(Wanted(), "")

    def open_group(self, group: Wanted, memory_id: str) -> None:
        self._shows_all, self._to_select = True, memory_id
        self.search.setFocus()
        self.filters.narrow_to(group)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent):
            return False
        if event.type() != QEvent.Type.KeyPress:
            # Or the search box would keep Ctrl+Z for its own text.
            return event.matches(QKeySequence.StandardKey.Undo) and self._undo_bar.undo_button.isVisible()
        if event.key() == Qt.Key.Key_Escape:
            self.show_overview()
        elif event.key() == Qt.Key.Key_Down and not self.is_listing:
            self.show_all()
        elif event.key() in (Qt.Key.Key_Down, Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.list.items:
            self.list.setFocus()
            self.list.selectRow(0)
        return False

    def _find(self) -> None:
        self.search.setFocus()
        self.search.selectAll()

    def _refresh(self) -> None:
        if self.isVisible():
            self._load()
            offer = partial(self.filters.offer, self._actions.overview.projects)
            self._actions.ask(self._memories.clients(), Reply(offer))

    def _search(self) -> None:
        self.list.scrollToTop()
        self._announce_soon.start()
        self._show_header()
        self._load()

    def _show_header(self) -> None:
        is_listing = self.is_listing
        listed = title_of(self.filters.wanted) or tr("All memories")
        self.title.show_text(listed if is_listing else tr("What it knows"))
        self.back_button.setVisible(is_listing)
        self.filters.choices.setVisible(is_listing)
        self._links.setVisible(not is_listing)

    def _announce_count(self) -> None:
        found = trn("{count} memory found", "{count} memories found", len(self.list.items))
        announce(self, found if self.is_listing else self.title.text())

    def _load(self) -> None:
        """One search at a time, so that quick typing queues no work."""
        self._is_stale = self._is_loading
        if self._is_loading:
            return
        self._is_loading = True
        self._actions.ask(self._memories.private_ids(), Reply(self._note_private))
        if not self.is_listing:
            self._actions.ask(self._memories.is_reading(), Reply(self._note_reading))
        call = self._memories.find(self.filters.wanted) if self.is_listing else self._memories.groups()
        show = self._show_found if self.is_listing else self._show_groups
        self._actions.ask(call, Reply(show, lambda _: show([])))

    def _note_reading(self, is_reading: bool) -> None:
        """Just after a start, the groups of a large store are still being worked out."""
        if is_reading:
            self._look_again.start()

    def _note_private(self, ids: set[str]) -> None:
        self.commands.private_ids = ids

    def _about(self, memory: Memory, *, is_brief: bool = False) -> str:
        return phrases.came_from(memory, is_private=memory.id in self.commands.private_ids, is_brief=is_brief)

    def _show_groups(self, groups: list[Group]) -> None:
        self.list.show_items([])
        self.overview.show_groups(groups)
        self.all_button.setText(tr("All memories") + f" ({digits(self._actions.overview.memories)})")
        self._show_only(self.overview if groups else self._empty)

    def _show_found(self, memories: list[Memory]) -> None:
        self.list.show_items(memories)
        if self.list.hasFocus() and not memories:
            self.search.setFocus()
        is_final = not self._is_stale
        self._show_only(self.list if memories else self._empty)
        if self._to_select and is_final:
            self.list.select_item(self._to_select)
            self._to_select = ""
            if not self.detail.is_editing:
                self.list.setFocus()

    def _show_only(self, shown: QWidget) -> None:
        self._is_loading = False
        for part in (self.overview, self.list, self._empty):
            part.setVisible(part is shown)
        is_narrowed = self.filters.wanted != Wanted()
        self.clear_button.setVisible(is_narrowed)
        nothing_yet = tr(
            "Nothing yet. Connect an assistant, and what it remembers appears here. Or import or add some."
        )
        self.empty_note.show_text(
            tr("No memory fits. Try other words, or fewer filters.") if is_narrowed else nothing_yet
        )
        if self._is_stale:
            self._load()

    def _show_selection(self) -> None:
        if self.detail.is_editing:
            return
        self._side.setVisible(bool(chosen := self.list.selected))
        if chosen:
            self.detail.show_selection(chosen, self._actions.overview.options.expiry_days)
        if len(chosen) == 1:
            self._actions.ask(self._memories.details(chosen[0]), Reply(self.detail.show_details))

    def _show_menu(self, memories: Memories, place: QPoint) -> None:
        self.commands.fill_menu(self.menu, memories, self._edit)
        self.menu.popup(place)

    def _show_block(self) -> None:
        BlockDialog(self._actions, self).open()

    def _add(self) -> None:
        self._open_editor(None, self._actions.add)

    def _edit(self, memories: Memories) -> None:
        if len(memories) == 1:
            self._open_editor(memories[0], partial(self._save_edit, memories[0]))

    def _save_edit(self, shown: Memory, text: str, anyway: bool, reply: Reply) -> None:
        def failed(error: ConchError) -> None:
            if isinstance(error, NoSuchMemory | WordsChanged):
                self._editing = None
                self.editor.begin(text, self._actions.add)
                error = ConchError(tr("That memory changed while you were editing. Save keeps yours as a new one."))
            reply.failed(error)

        if stored_form(text) == shown.text:
            reply.done(shown)
        else:
            self._actions.edit(shown, text, anyway, Reply(reply.done, failed))

    def _open_editor(self, memory: Memory | None, save: Save) -> None:
        if self.detail.is_editing:  # what is being typed is never thrown away
            self.editor.box.setFocus()
            return
        self._editing = memory
        self._side.show()
        self.detail.begin_editing(memory.text if memory else "", save)

    def _close_editor(self) -> None:
        (self.list if self._editing and self.is_listing else self.add_button).setFocus()
        self.detail.end_editing()
        self._show_selection()

    def _saved(self, memory: Memory) -> None:
        if self._editing is None:
            if self.is_listing:
                self.open_group(Wanted(), memory.id)
            self._undo_bar.offer_added(memory)
        elif memory.text != self._editing.text:
            self._undo_bar.offer(tr("Saved your edit."), [memory])
        self._close_editor()

    def _copy(self) -> None:
        if self.list.selected:
            self.commands.copy(self.list.selected)

    def _forget(self) -> None:
        if self.detail.is_editing and self._editing in self.list.selected:
            self._close_editor()
        self.commands.forget(self.list.selected)
