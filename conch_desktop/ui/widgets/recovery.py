"""Showing a recovery code until the person says they have saved it."""

from PySide6.QtGui import QFontDatabase, QGuiApplication
from PySide6.QtWidgets import QLineEdit, QWidget

from conch_desktop.core.i18n import tr
from conch_desktop.ui.widgets.dialog import Dialog
from conch_desktop.ui.widgets.plain_text import PlainText
from conch_desktop.ui.widgets.theme import MARGIN, announce, button, column, row


class RecoveryCode(QWidget):
    def __init__(self, code: str) -> None:
        super().__init__()
        self.field = QLineEdit(code, readOnly=True)
        self.field.setAccessibleName(tr("Recovery code"))
        self.field.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.field.setMinimumWidth(self.field.fontMetrics().horizontalAdvance(code) + MARGIN)
        self.copy_button = button(tr("Copy"), self._copy)
        about = tr(
            "If this computer's keyring is reset, or you forget your passphrase, this code is the only way back to "
            "your memories. Keep it in a password manager or on paper. Once you've saved it, Conch can't show it again."
        )
        self.setLayout(column(PlainText(about), row(self.field, self.copy_button), gap=16))

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self.field.text())
        self.copy_button.setText(tr("Copied"))
        announce(self, tr("Copied"))


class RecoveryDialog(Dialog):
    def __init__(self, code: str, parent: QWidget, *, is_new: bool = False) -> None:
        super().__init__(
            tr("Your new recovery code") if is_new else tr("Your recovery code"), tr("I've saved it"), parent
        )
        self.code = RecoveryCode(code)
        if is_new:
            self.arrange(self.code, PlainText(tr("The old code works until you press “I've saved it”."), muted=True))
        else:
            self.cancel_button.setText(tr("Later"))
            self.arrange(self.code)
