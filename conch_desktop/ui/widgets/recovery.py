"""Showing a secret code, such as the recovery code until the person says they have saved it."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QFileDialog, QLineEdit, QWidget

from conch_desktop.core.errors import ConchError, naming
from conch_desktop.core.files import write_whole
from conch_desktop.core.i18n import tr
from conch_desktop.ui.platform.clipboard import copy_secret
from conch_desktop.ui.widgets.dialog import Dialog
from conch_desktop.ui.widgets.plain_text import PlainText
from conch_desktop.ui.widgets.theme import MARGIN, announce, button, column, row


class SecretCode(QWidget):
    """The code, why it matters, and Copy."""

    def __init__(self, code: str, name: str, about: str) -> None:
        super().__init__()
        self.field = QLineEdit(code, readOnly=True)
        self.field.setAccessibleName(name)
        self.field.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.field.setMinimumWidth(self.field.fontMetrics().horizontalAdvance(code) + MARGIN)
        # Selecting would copy it where nothing clears it, so only the button copies.
        self.field.selectionChanged.connect(self.field.deselect)
        self.field.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.copy_button = button(tr("Copy"), self._copy)
        self.buttons, self.outcome = row(self.copy_button), PlainText(muted=True)
        self.setLayout(column(PlainText(about), self.field, row(self.buttons, self.outcome, grow=self.outcome)))

    def say(self, outcome: str) -> None:
        self.outcome.show_text(outcome)
        announce(self, outcome)

    def _copy(self) -> None:
        copy_secret(self.field.text())
        self.say(tr("Copied. The clipboard is cleared in a minute."))


class RecoveryCode(SecretCode):
    """The recovery code."""

    def __init__(self, code: str) -> None:
        about = tr(
            "If Conch can no longer find its key, or you move to a new computer, this code is the only way back to "
            "your memories. Keep it in a password manager or on paper. Once you've saved it, Conch can't show it again."
        )
        super().__init__(code, tr("Recovery code"), about)
        self.file_button = button(tr("Save to a file…"), self._save_to_a_file)
        self.buttons.addWidget(self.file_button)

    def _save_to_a_file(self) -> None:
        suggested = str(Path.home() / "conch-recovery-code.txt")
        if path := QFileDialog.getSaveFileName(self, tr("Save your recovery code"), suggested)[0]:
            try:
                with naming(Path(path)):
                    write_whole(Path(path), f"{self.field.text()}\n".encode())
            except ConchError as problem:
                self.say(str(problem))
            else:
                self.say(tr("Saved. Print that file, or move it off this computer."))


class RecoveryDialog(Dialog):
    """Shows the store's code, which the person hasn't saved yet."""

    def __init__(self, code: str, parent: QWidget) -> None:
        super().__init__(tr("Your recovery code"), tr("I've saved it"), parent)
        self.code = RecoveryCode(code)
        self.cancel_button.setText(tr("Later"))
        self.arrange(self.code)
