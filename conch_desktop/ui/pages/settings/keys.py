"""A new recovery code, and a new passphrase."""

from PySide6.QtWidgets import QWidget

from conch_desktop.core.i18n import tr
from conch_desktop.service.owner.keys import new_recovery_code
from conch_desktop.ui.pages.locked import unfit_passphrase
from conch_desktop.ui.pages.settings.section import Section, field
from conch_desktop.ui.shell.actions import Actions, Reply
from conch_desktop.ui.shell.work import Work
from conch_desktop.ui.widgets.dialog import Dialog
from conch_desktop.ui.widgets.plain_text import PlainText
from conch_desktop.ui.widgets.recovery import RecoveryCode
from conch_desktop.ui.widgets.theme import button, row


class _KeyDialog(Dialog):
    """It stays open until the change is made, and can't be closed meanwhile: the change couldn't be stopped."""

    def __init__(self, title: str, verb: str, actions: Actions, parent: QWidget) -> None:
        super().__init__(title, verb, parent)
        self._keys, self.work = actions.owner.keys, Work(actions, can_cancel=False)
        self._reply = Reply(lambda _: self.accept(), self.say)

    def reject(self) -> None:
        if not self.work.is_running:
            super().reject()


class NewCodeDialog(_KeyDialog):
    """Shows a new code, and puts it in force once the person has saved it."""

    def __init__(self, actions: Actions, parent: QWidget) -> None:
        super().__init__(tr("Your new recovery code"), tr("I've saved it"), actions, parent)
        self._code = new_recovery_code()
        self.code, self.passphrase = RecoveryCode(self._code), field(tr("Passphrase"), tr("Passphrase"), secret=True)
        about = tr("The old code works until you press “I've saved it”. Conch then seals everything with a new key.")
        asked = [self.passphrase] if actions.overview.has_passphrase else []
        self.arrange(self.code, PlainText(about, muted=True), *asked, self.work)

    def confirm(self) -> None:
        self.work.run(lambda _: self._keys.replace_recovery_code(self._code, self.passphrase.text()), self._reply)


class NewPassphraseDialog(_KeyDialog):
    """Asks for the present passphrase, and a new one twice."""

    def __init__(self, actions: Actions, parent: QWidget) -> None:
        super().__init__(tr("Change your passphrase"), tr("Change it"), actions, parent)
        names = (tr("Your present passphrase"), tr("A new passphrase"), tr("The same passphrase again"))
        self.present, self.new, self.repeated = (field(name, name, secret=True) for name in names)
        self.repeated.returnPressed.connect(self.confirm)
        about = tr("If someone may have had the old one and a copy of Conch's files, make a new recovery code too.")
        self.arrange(self.present, self.new, self.repeated, PlainText(about, muted=True), self.work)
        self.present.setFocus()

    def confirm(self) -> None:
        if problem := unfit_passphrase(self.new.text(), self.repeated.text()):
            self.say(problem)
        else:
            self.work.run(lambda _: self._keys.change_passphrase(self.present.text(), self.new.text()), self._reply)


class RecoverySection(Section):
    """Offers a new recovery code."""

    def __init__(self, actions: Actions) -> None:
        super().__init__(tr("Recovery code"))
        self._actions = actions
        about = PlainText(tr("Make a new one if yours is lost, or someone else has seen it."))
        self.button = button(tr("Make a new code…"), self._offer)
        self.arrange(row(about, self.button, grow=about))

    def _offer(self) -> None:
        done = tr("Your new code is in force. The old one opens only the backups that you copied elsewhere.")
        dialog = NewCodeDialog(self._actions, self)
        dialog.accepted.connect(lambda: self.say(done))
        dialog.open()


class PassphraseSection(Section):
    """Offers a new passphrase. It is hidden where the key is in the keyring."""

    def __init__(self, actions: Actions) -> None:
        super().__init__(tr("Passphrase"))
        self._actions = actions
        about = PlainText(tr("It opens your memories each time Conch starts."))
        self.button = button(tr("Change it…"), self._offer)
        self.arrange(row(about, self.button, grow=about))
        actions.refreshed.connect(self._show)

    def _show(self) -> None:
        self.setVisible(self._actions.overview.has_passphrase)

    def _offer(self) -> None:
        dialog = NewPassphraseDialog(self._actions, self)
        dialog.accepted.connect(
            lambda: self.say(tr("Your passphrase is changed. If a file gives it, change that too."))
        )
        dialog.open()
