"""The box in which the person writes a memory. Enter saves, Shift+Enter breaks the line, Escape leaves."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from conch_desktop.core.errors import ConchError
from conch_desktop.core.i18n import tr
from conch_desktop.model.memory import Memory
from conch_desktop.model.reasons import NeedsAnyway
from conch_desktop.ui.shell.actions import Reply
from conch_desktop.ui.widgets import phrases
from conch_desktop.ui.widgets.plain_text import PlainText
from conch_desktop.ui.widgets.theme import announce, button, column, row

Save = Callable[[str, bool, Reply], None]  # the words, "anyway", and where to report


class Editor(QWidget):
    """A text box for a memory's words, with Save and Cancel."""

    saved = Signal(object)  # Memory
    left = Signal()
    resized = Signal()

    def __init__(self, *, hint: bool = True) -> None:
        super().__init__()
        self._save: Save | None = None
        self.is_saving = False
        self._anyway = False
        self.box = QPlainTextEdit(tabChangesFocus=True)
        self.box.setAccessibleName(tr("The memory, in your words"))
        self.box.setPlaceholderText(tr("Something your assistants should know"))
        self.box.setFixedHeight(self.fontMetrics().lineSpacing() * (4 if hint else 9) + 24)
        self.box.installEventFilter(self)
        self.box.textChanged.connect(lambda: self._say(""))
        self.problem = PlainText()
        self.save_button = button(tr("Save"), lambda: self._submit(self._anyway), "accent")
        keys = PlainText(tr("Enter saves. Escape goes back.") if hint else "", muted=True)
        buttons = row(keys, None, button(tr("Cancel"), self.left.emit), self.save_button)
        self.setLayout(column(self.box, self.problem, buttons))

    def begin(self, text: str, save: Save) -> None:
        self._save = save
        self.box.setPlainText(text)
        self.box.moveCursor(QTextCursor.MoveOperation.End)
        self._say("")
        self.show()
        self.box.setFocus()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not (isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress):
            return False
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            return False
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.box.insertPlainText("\n")
        elif not event.isAutoRepeat():
            self._submit(anyway=False)  # a second Enter must not wave a warning through
        return True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.left.emit()
        else:
            super().keyPressEvent(event)

    def _submit(self, anyway: bool) -> None:
        if self._save and not self.is_saving:
            self.is_saving = True
            # Unlike toPlainText, this keeps no-break spaces.
            self._save(self.box.document().toRawText(), anyway, Reply(self._done, self._failed))

    def _done(self, memory: Memory) -> None:
        self.is_saving = False
        self.saved.emit(memory)

    def _failed(self, error: ConchError) -> None:
        self.is_saving = False
        if isinstance(error, NeedsAnyway):
            self._say(phrases.why(error.reasons), anyway=True)
        else:
            self._say(str(error))
        announce(self, self.problem.text())

    def _say(self, problem: str, *, anyway: bool = False) -> None:
        self._anyway = anyway
        self.save_button.setText(tr("Save anyway") if anyway else tr("Save"))
        if problem != self.problem.text() or not problem:
            self.problem.show_text(problem)
            self.problem.setVisible(bool(problem))
            self.resized.emit()
