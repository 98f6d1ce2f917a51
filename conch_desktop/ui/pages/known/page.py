"""Lists what was searched for, and carries out what the detail pane asks."""

from collections.abc import Callable
from functools import partial
from operator import attrgetter

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QShowEvent
from PySide6.QtWidgets import QFileDialog, QFrame

from conch_desktop.core.errors import ConchError, NoSuchMemory, WordsChanged
from conch_desktop.core.i18n import tr, trn
from conch_desktop.model.memory import Memory
from conch_desktop.service.display import stored_form
from conch_desktop.service.owner.memories import Wanted
from conch_desktop.ui.cards.editor import Save
from conch_desktop.ui.pages.known.detail import DetailPane
from conch_desktop.ui.pages.known.dialogs import BlockDialog, ExpiryDialog, ForgetAllDialog
from conch_desktop.ui.pages.known.filters import Filters
from conch_desktop.ui.pages.known.projects import ProjectsDialog
from conch_desktop.ui.shell import answers, outcomes
from conch_desktop.ui.shell.actions import Actions, Reply
from conch_desktop.ui.shell.undo_bar import UndoBar
from conch_desktop.ui.widgets import phrases
from conch_desktop.ui.widgets.plain_text import PlainText, heading
from conch_desktop.ui.widgets.rows import Rows
from conch_desktop.ui.widgets.theme import GAP, MARGIN, announce, button, column, menu_text, panel, row, rule, shortcut

_ANNOUNCE_MS = 700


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
        self._private: set[str] = set()
        self._build()
        actions.refreshed.connect(self._refresh)
        shortcut(QKeySequence.StandardKey.Find, self, self._find)
        shortcut(QKeySequence.StandardKey.New, self, self._add)
        for keys, act in (
            (Qt.Key.Key_Delete, self._forget),
            (Qt.Key.Key_Backspace, self._forget),
            (Qt.Key.Key_F2, self._edit),
        ):
            shortcut(keys, self.list, act, Qt.ShortcutContext.WidgetShortcut)

    def _build(self) -> None:
        self.block_button = button(tr("What an assistant sees"), self._show_block, "link")
        self.projects_button = button(tr("Projects…"), lambda: ProjectsDialog(self._actions, self).open(), "link")
        self.add_button = button(tr("Add"), self._add, "accent")
        self.import_button = button(tr("Import…"), self.import_requested.emit)
        self.filters = Filters()
        self.filters.changed.connect(self._search)
        self.search = self.filters.search
        self.search.installEventFilter(self)
        self.list = Rows(tr("Memories"), attrgetter("text"), self._about, many=True)
        self.list.chosen.connect(self._show_selection)
        self.list.activated.connect(self._edit)
        self.empty_note = PlainText(muted=True)
        self.clear_button = button(tr("Show everything"), self.filters.clear, "link")
        self._empty = panel(column(self.empty_note, row(self.clear_button, None), None), margins=(MARGIN, GAP))
        self.detail = DetailPane()
        self.detail.requested.connect(self._carry_out)
        self.detail.move_menu.aboutToShow.connect(self._offer_places)
        self.editor = self.detail.editor
        self.editor.saved.connect(self._saved)
        self.editor.left.connect(self._close_editor)
        self._side = panel(row(rule(upright=True), self.detail, gap=0))
        title = row(heading(tr("What it knows")), None, self.import_button, self.add_button)
        top = panel(column(title, self.filters, row(self.block_button, self.projects_button, None, gap=GAP), gap=8))
        top.setContentsMargins(MARGIN, MARGIN, MARGIN, 6)
        body = row(self.list, self._empty, self._side, gap=0)
        for part, share in ((self.list, 6), (self._empty, 6), (self._side, 5)):
            body.setStretchFactor(part, share)
        layout = column(top, rule(), body, gap=0)
        layout.setStretchFactor(body, 1)
        self.setLayout(layout)
        self._empty.hide()
        self._side.hide()
        self._announce_soon = QTimer(self, singleShot=True, interval=_ANNOUNCE_MS)
        self._announce_soon.timeout.connect(self._announce_count)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent):
            return False
        if event.type() != QEvent.Type.KeyPress:
            # Or the search box would keep Ctrl+Z for its own text.
            return event.matches(QKeySequence.StandardKey.Undo) and self._undo_bar.undo_button.isVisible()
        if event.key() == Qt.Key.Key_Escape:
            self.filters.clear()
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
        self._load()

    def _announce_count(self) -> None:
        announce(self, trn("{count} memory found", "{count} memories found", len(self.list.items)))

    def _load(self) -> None:
        """One search at a time, so that quick typing queues no work."""
        self._is_stale = self._is_loading
        if not self._is_loading:
            self._is_loading = True
            self._actions.ask(self._memories.private_ids(), Reply(self._note_private))
            find = self._memories.find(self.filters.wanted)
            self._actions.ask(find, Reply(self._show_found, lambda _: self._show_found([])))

    def _note_private(self, ids: set[str]) -> None:
        self._private = ids

    def _about(self, memory: Memory) -> str:
        return phrases.came_from(memory, is_private=memory.id in self._private)

    def _show_found(self, memories: list[Memory]) -> None:
        self._is_loading = False
        self.list.show_items(memories)
        if self.list.hasFocus() and not memories:
            self.search.setFocus()
        self.list.setVisible(bool(memories))
        self._empty.setVisible(not memories)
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

    def _carry_out(self, request: str) -> None:
        acts: dict[str, Callable[[], None]] = {
            "edit": self._edit,
            "pin": self._pin,
            "private": self._mark,
            "claim": lambda: self._undo_bar.run(
                answers.claim, self.list.selected, outcomes.claimed, answers.undo_cleanup
            ),
            "expiry": self._set_expiry,
            "undo-cleanup": lambda: self._undo_bar.run(
                answers.undo_cleanup, self.list.selected, lambda _: tr("Undone."), None
            ),
            "forget": self._forget,
            "forget-source": self._forget_source,
            "forget-chat": self._forget_chat,
        }
        if self.list.selected:
            acts[request]()

    def _show_block(self) -> None:
        BlockDialog(self._actions, self.filters.wanted.project or "", self).open()

    def _add(self) -> None:
        self._open_editor(None, self._actions.add)

    def _edit(self) -> None:
        if len(self.list.selected) == 1:
            self._open_editor(self.list.selected[0], partial(self._save_edit, self.list.selected[0]))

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
        (self.list if self._editing else self.add_button).setFocus()
        self.detail.end_editing()
        self._show_selection()

    def _saved(self, memory: Memory) -> None:
        if self._editing is None:
            self.filters.clear()
            self._undo_bar.offer(tr("Added {memory}.", memory=phrases.quoted(memory.text)), [memory])
        elif memory.text != self._editing.text:
            self._undo_bar.offer(tr("Saved your edit."), [memory])
        self._close_editor()

    def _pin(self) -> None:
        if unpinned := [memory for memory in self.list.selected if not memory.pinned]:
            self._undo_bar.run(answers.pin, unpinned, outcomes.pinned, answers.unpin)
        else:
            self._undo_bar.run(answers.unpin, self.list.selected, outcomes.unpinned, answers.pin)

    def _mark(self) -> None:
        marks = (answers.mark_private, answers.mark_not_private)
        mark, back = marks if self.detail.private.isChecked() else reversed(marks)
        self._undo_bar.run(mark, self.list.selected, outcomes.marked, back)

    def _set_expiry(self) -> None:
        memories, dialog = self.list.selected, ExpiryDialog(self.list.selected[0], self)
        dialog.accepted.connect(
            lambda: self._undo_bar.run(answers.keep_until(dialog.until), memories, outcomes.kept, answers.undo_cleanup)
        )
        dialog.open()

    def _offer_places(self) -> None:
        menu = self.detail.move_menu
        menu.clear()
        for project in ("", *self._actions.overview.projects):
            name = phrases.project_name(project) or tr("Everywhere")
            place = menu.addAction(menu_text(name), partial(self.move_to, project))
            place.setEnabled(any(memory.project != project for memory in self.list.selected))
        menu.addSeparator()
        menu.addAction(tr("Another project…"), self._move_to_folder)

    def _move_to_folder(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, tr("Choose the project's folder")):
            self._actions.ask(self._actions.owner.projects.key_of(folder), Reply(self.move_to, self._undo_bar.report))

    def move_to(self, project: str) -> None:
        moving = [memory for memory in self.list.selected if memory.project != project]
        before = {memory.id: memory.project for memory in moving}
        back = answers.move_to(lambda memory: before[memory.id])
        self._undo_bar.run(answers.move_to(lambda _: project), moving, outcomes.moved, back)

    def _forget(self) -> None:
        self.list.setFocus()
        if self.detail.is_editing and self._editing in self.list.selected:
            self._close_editor()
        self._undo_bar.run(answers.forget, self.list.selected, outcomes.forgot, answers.undo)

    def _forget_source(self) -> None:
        name = self.list.selected[0].origin.source.name
        self._preview_forgetting(tr("Forget everything learned from {source}?", source=name), Wanted(source=name))

    def _forget_chat(self) -> None:
        chat = self.list.selected[0].origin.chat
        self._preview_forgetting(tr("Forget everything learned in this chat?"), Wanted(chat=chat))

    def _preview_forgetting(self, title: str, wanted: Wanted) -> None:
        def preview(memories: list[Memory]) -> None:
            if memories:
                dialog = ForgetAllDialog(title, memories, self)
                dialog.accepted.connect(
                    lambda: self._undo_bar.run(answers.unlearn, memories, outcomes.forgot, answers.undo)
                )
                dialog.open()

        self._actions.ask(self._memories.learned_from(wanted), Reply(preview, self._undo_bar.report))
