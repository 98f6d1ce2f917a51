"""A question that needs an answer before the person goes on."""

from PySide6.QtWidgets import QBoxLayout, QDialog, QWidget

from conch_desktop.core.i18n import tr
from conch_desktop.ui.widgets.plain_text import PlainText, heading
from conch_desktop.ui.widgets.theme import MARGIN, announce, button, column, row

_WIDTH = 520


class Dialog(QDialog):
    """With no `verb` it only shows something. Enter never confirms by itself."""

    def __init__(self, title: str, verb: str, parent: QWidget) -> None:
        super().__init__(parent.window())
        self.setWindowTitle(tr("Conch"))
        self.setAccessibleName(title)
        self.setObjectName("page")
        self.is_open = True
        self.finished.connect(self._finish)
        self.title, self.problem = heading(title), PlainText(bold=True)
        self.problem.hide()
        self.cancel_button = button(tr("Cancel") if verb else tr("Close"), self.reject)
        self.go_button = button(verb, self.confirm, "accent")
        if not verb:
            self.go_button.hide()

    def arrange(self, *parts: QWidget | QBoxLayout, height: int = 0) -> None:
        buttons = row(None, self.cancel_button, self.go_button)
        layout = column(self.title, *parts, self.problem, buttons, margin=MARGIN)
        self.setLayout(layout)
        width = _WIDTH + (160 if height else 0)
        self.resize(width, height or layout.heightForWidth(width))

    def fit(self) -> None:
        """After its words have changed."""
        if layout := self.layout():
            layout.activate()
            self.resize(self.width(), layout.heightForWidth(self.width()))

    def confirm(self) -> None:
        self.accept()

    def say(self, problem: object) -> None:
        if self.is_open:
            self.problem.show_text(str(problem))
            self.problem.show()
            announce(self, str(problem))

    def _finish(self) -> None:
        self.is_open = False
        self.deleteLater()
