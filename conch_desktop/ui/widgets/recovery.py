"""Showing a secret code, such as the recovery code until the person says they have saved it."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QLineEdit, QWidget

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
        self.setLayout(column(PlainText(about), row(self.field, self.copy_button), gap=16))

    def _copy(self) -> None:
        copy_secret(self.field.text())
        self.copy_button.setText(tr("Copied"))
        announce(self, tr("Copied. The clipboard is cleared in a minute."))


class RecoveryCode(SecretCode):
    """The recovery code."""

    def __init__(self, code: str) -> None:
        about = tr(
            "If this computer's keyring is reset, or you forget your passphrase, this code is the only way back to "
            "your memories. Keep it in a password manager or on paper. Once you've saved it, Conch can't show it again."
        )
        super().__init__(code, tr("Recovery code"), about)


class RecoveryDialog(Dialog):
    """Shows the store's code, which the person hasn't saved yet."""

    def __init__(self, code: str, parent: QWidget) -> None:
        super().__init__(tr("Your recovery code"), tr("I've saved it"), parent)
        self.code = RecoveryCode(code)
        self.cancel_button.setText(tr("Later"))
        self.arrange(self.code)
