"""Restoring a backup: the recovery code if it takes one, a preview, and only then the change."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from conch_desktop.core.errors import CannotOpen, ConchError, Obstacle
from conch_desktop.core.i18n import tr, trn
from conch_desktop.model.options import BACKUP_SUFFIX
from conch_desktop.service.owner.backups import RestorePreview
from conch_desktop.ui.pages.locked import unfit_passphrase
from conch_desktop.ui.pages.settings.level import LoweringDialog
from conch_desktop.ui.pages.settings.section import field
from conch_desktop.ui.shell.actions import Actions, Reply
from conch_desktop.ui.shell.work import Work
from conch_desktop.ui.widgets import phrases
from conch_desktop.ui.widgets.dialog import Dialog
from conch_desktop.ui.widgets.plain_text import PlainText


def choose_backup(actions: Actions, parent: QWidget, folder: str) -> Dialog | None:
    kinds = tr("Conch backups") + f" (*{BACKUP_SUFFIX});;" + tr("All files") + " (*)"
    if not (path := QFileDialog.getOpenFileName(parent, tr("Choose a backup"), folder, kinds)[0]):
        return None
    dialog = RestoreDialog(Path(path), actions, parent)
    dialog.open()
    return dialog


class RestoreDialog(Dialog):
    """Previews a backup, and restores it."""

    def __init__(self, path: Path, actions: Actions, parent: QWidget) -> None:
        super().__init__(tr("Restore this backup?"), tr("Continue"), parent)
        self._path, self._actions, self._backups = path, actions, actions.owner.backups
        self._preview: RestorePreview | None = None
        self._may_lower = False
        self.about, self.work = PlainText(tr("Reading it…")), Work(actions)
        self.code = field(tr("Recovery code"), tr("Recovery code"))
        self.passphrase = field(tr("Passphrase"), tr("Passphrase"), secret=True)
        self.repeated = field(tr("The same passphrase again"), tr("The same passphrase again"), secret=True)
        for each in (self.code, self.passphrase, self.repeated):
            each.returnPressed.connect(self.confirm)
            each.hide()
        self.arrange(self.about, self.code, self.passphrase, self.repeated, self.work)
        self.finished.connect(self.work.cancel)
        self._read()

    def confirm(self) -> None:
        if self._preview is None:
            self._read()
        elif self._preview.lowers_the_level and not self._may_lower:
            dialog = LoweringDialog(self._preview.level, self._actions, self)
            dialog.accepted.connect(self._allow_lowering)
            dialog.open()
        elif self.passphrase.isVisible() and (
            problem := unfit_passphrase(self.passphrase.text(), self.repeated.text())
        ):
            self.say(problem)
        else:
            restore = partial(
                self._backups.restore, self._preview, self.code.text().strip(), self.passphrase.text() or None
            )
            self.work.run(restore, Reply(lambda _: self.accept(), self._fail))

    def _read(self) -> None:
        code = self.code.text().strip()
        self.work.run(lambda _: self._backups.preview_restore(self._path, code), Reply(self._show, self._fail))

    def _show(self, preview: RestorePreview | None) -> None:
        self._preview = preview
        self.problem.hide()
        self.code.setVisible(preview is None)
        if preview is None:
            self.about.show_text(tr("Enter the recovery code that goes with this backup."))
            self.code.setFocus()
        else:
            self.about.show_text("\n\n".join(self._in_words(preview)))
            self.go_button.setText(tr("Restore"))
            self.cancel_button.setFocus()
        self.fit()

    def _in_words(self, preview: RestorePreview) -> list[str]:
        has = trn("It has {count} memory.", "It has {count} memories.", preview.memories)
        said = [tr("Made: {when}.", when=phrases.when(preview.made)) + " " + has]
        if preview.waiting:
            said[0] += " " + trn("{count} more still waits.", "{count} more still wait.", preview.waiting)
        if count := preview.left_behind:
            said.append(
                trn(
                    "{count} memory that you have now isn't in it.",
                    "{count} memories that you have now aren't in it.",
                    count,
                )
            )
        if preview.lowers_the_level:
            said.append(tr("It would turn the check down to {level}.", level=phrases.LEVEL_NAMES[preview.level]))
        return [
            *said,
            tr("Your settings go back to that day too. What you have now is kept, and can be restored in turn."),
        ]

    def _allow_lowering(self) -> None:
        self._may_lower = True
        self.confirm()

    def _fail(self, problem: ConchError) -> None:
        if isinstance(problem, CannotOpen) and problem.obstacle is Obstacle.NO_KEYRING:
            self.passphrase.show()
            self.repeated.show()
            self.passphrase.setFocus()
        self.say(problem)
        self.fit()
