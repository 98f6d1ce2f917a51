"""Importing: first where from, then the plan, and nothing comes in until the person says so."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QFileDialog, QPlainTextEdit, QScrollArea, QStackedWidget, QWidget

from conch_desktop.core.errors import ConchError
from conch_desktop.core.i18n import tr, trn
from conch_desktop.model.memory import Memory
from conch_desktop.service.owner.transfer import Plan
from conch_desktop.ui.pages.transfer.found import FoundFiles
from conch_desktop.ui.pages.transfer.plan_view import PlanView
from conch_desktop.ui.shell import answers
from conch_desktop.ui.shell.actions import Actions, Reply
from conch_desktop.ui.shell.undo_bar import UndoBar
from conch_desktop.ui.shell.work import Work
from conch_desktop.ui.widgets.dialog import Dialog
from conch_desktop.ui.widgets.plain_text import PlainText
from conch_desktop.ui.widgets.theme import announce, button, column, panel, row

Sources = Sequence[Path | str]

_HEIGHT = 580
_AT_ONCE = 100
_PROMPT = tr(
    "List everything that you remember about me, from your saved memories, my instructions to you and our past chats. "
    "Put it in one code block, with one fact on each line, so that each makes sense by itself. Begin each line with "
    "a dash, and then the date in the form [2026-01-31] if you know it. Keep my own wording, and add nothing else."
)


def sources_in(dropped: QMimeData) -> Sources:
    if dropped.hasUrls():
        return [Path(url.toLocalFile()) for url in dropped.urls() if url.isLocalFile()]
    return [dropped.text()] if dropped.text().strip() else []


class ImportDialog(Dialog):
    """Takes a file or pasted text, shows the plan, and imports what is ticked."""

    def __init__(self, actions: Actions, undo_bar: UndoBar, parent: QWidget, sources: Sources = ()) -> None:
        super().__init__(tr("Import memories"), tr("Continue"), parent)
        self.setAcceptDrops(True)
        self._actions, self._undo_bar = actions, undo_bar
        self._transfer = actions.owner.transfer
        self.work, self.plan, self._steps = Work(actions), PlanView(actions), QStackedWidget()
        self._steps.addWidget(self._choosing())
        self._steps.addWidget(self.plan)
        self.plan.changed.connect(self._count)
        self.finished.connect(self.work.cancel)
        self.arrange(self._steps, self.work, height=_HEIGHT)
        if sources:
            self.read(sources)
        actions.ask(self._transfer.find_sources(), Reply(self._offer))

    def _choosing(self) -> QWidget:
        about = tr(
            "From ChatGPT, Claude, Gemini, mem0 and others, or any list. Drop a file, folder or ZIP here, or paste. "
            "You'll see everything before it comes in."
        )
        self.pasted = QPlainTextEdit(tabChangesFocus=True, placeholderText=tr("Paste a list here"))
        self.pasted.setAccessibleName(tr("Paste a list here"))
        self.pasted.setAcceptDrops(False)
        self.found, self._found_area = FoundFiles(), QScrollArea(widgetResizable=True)
        self._found_area.setWidget(
            panel(column(PlainText(tr("Found on this computer"), bold=True), self.found, None), "page")
        )
        self._found_area.hide()
        files, folder = (
            button(tr("Choose files…"), self._choose_files),
            button(tr("Choose a folder…"), self._choose_folder),
        )
        self.ask_button = button(tr("Ask a chat assistant what it knows…"), self._copy_the_prompt, "link")
        self._how = PlainText(tr("A prompt is copied. Paste it into ChatGPT, Claude or Gemini, and their reply here."))
        self._how.hide()
        self.pasted.textChanged.connect(self._read_the_reply)
        buttons = row(files, folder, None, self.ask_button)
        return panel(column(PlainText(about, muted=True), buttons, self._how, self.pasted, self._found_area))

    def _copy_the_prompt(self) -> None:
        QApplication.clipboard().setText(_PROMPT)
        self._how.show()
        self.go_button.hide()  # pasting goes on by itself, and a press meant for Continue would import unseen
        self.pasted.setFocus()
        announce(self, self._how.text())

    def _read_the_reply(self) -> None:
        pasted = self.pasted.toPlainText()
        if self._how.isVisible() and pasted.split() == QApplication.clipboard().text().split():
            self.read([pasted])
        else:
            self.go_button.show()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(self._steps.currentWidget() is not self.plan and bool(sources_in(event.mimeData())))

    def dropEvent(self, event: QDropEvent) -> None:
        self.read(sources_in(event.mimeData()))

    def read(self, sources: Sources) -> None:
        self.problem.hide()
        if sources:
            self.work.run(
                partial(self._transfer.plan, sources),
                Reply(self._show, self._fail),
            )

    def confirm(self) -> None:
        if self._steps.currentWidget() is self.plan:
            self._undo_bar.run_in_parts(
                partial(_send, self._actions), _AT_ONCE, self.plan.ticked(), _imported, answers.undo_import
            )
            self.accept()
            return
        sources: list[Path | str] = [*self.found.ticked]
        sources += [pasted] if (pasted := self.pasted.toPlainText()).strip() else []
        if sources:
            self.read(sources)
        else:
            self.say(tr("Choose a file, or paste something first."))

    def _offer(self, paths: list[Path]) -> None:
        if self.is_open and paths:
            self.found.offer(paths, ticked=False)
            self.found.changed.connect(self.go_button.show)
            self._found_area.show()

    def _choose_files(self) -> None:
        self.read(list(map(Path, QFileDialog.getOpenFileNames(self, tr("Choose files"), str(Path.home()))[0])))

    def _choose_folder(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, tr("Choose a folder"), str(Path.home())):
            self.read([Path(folder)])

    def _show(self, plan: Plan) -> None:
        self._steps.setCurrentWidget(self.plan)
        self.plan.show_plan(plan)
        announce(self, self.plan.summary.text())

    def _fail(self, problem: ConchError) -> None:
        self.go_button.show()
        self.say(problem)

    def _count(self, ticked: int) -> None:
        self.go_button.setText(trn("Import {count} memory", "Import {count} memories", ticked))
        self.go_button.setEnabled(bool(ticked))
        self.go_button.show()


def _send(actions: Actions, ticked: Sequence[Memory], reply: Reply) -> None:
    actions.ask(actions.owner.transfer.import_memories(ticked), reply)


def _imported(memories: Sequence[Memory]) -> str:
    return trn("Imported {count} memory.", "Imported {count} memories.", len(memories))
