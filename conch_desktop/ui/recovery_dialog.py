"""Shows the recovery code until the person says they have saved it."""

from PySide6.QtGui import QFontDatabase, QGuiApplication
from PySide6.QtWidgets import QDialog, QLineEdit, QWidget

from conch_desktop.ui.plain_text import PlainText, heading
from conch_desktop.ui.theme import MARGIN, announce, button, column, row


class RecoveryDialog(QDialog):
    def __init__(self, code: str, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Your recovery code")
        self.setObjectName("page")
        self.code = QLineEdit(code, readOnly=True)
        self.code.setAccessibleName("Recovery code")
        self.code.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.code.setMinimumWidth(self.code.fontMetrics().horizontalAdvance(code) + 2 * MARGIN)
        self.copy_button = button("Copy", self._copy)
        self.saved_button = button("I've saved it", self.accept, "accent")
        about = PlainText(
            "If this computer's keyring is reset, or you forget your passphrase, this code is the only way "
            "back to your memories. Keep it in a password manager or on paper. Once you've saved it, Conch "
            "can't show it again."
        )
        buttons = row(None, button("Later", self.reject), self.saved_button)
        parts = (heading("Your recovery code"), about, row(self.code, self.copy_button), buttons)
        self.setLayout(column(*parts, margin=MARGIN, gap=16))

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self.code.text())
        self.copy_button.setText("Copied")
        announce(self, "Copied")
