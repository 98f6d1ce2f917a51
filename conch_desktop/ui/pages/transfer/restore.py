"""Restoring a backup: the recovery code if it takes one, a preview, and only then the change."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from conch_desktop.core.errors import CannotOpen, ConchError, Obstacle
from conch_desktop.core.i18n import tr, trn
from conch_desktop.gate import restoring
from conch_desktop.gate.restoring import Preview
from conch_desktop.gate.snapshot import Snapshot
from conch_desktop.guard.policy import Level
from conch_desktop.ui.pages.locked import unfit_passphrase
from conch_desktop.ui.pages.settings.level import LoweringDialog
from conch_desktop.ui.pages.settings.section import field
from conch_desktop.ui.shell.actions import Actions, Reply
from conch_desktop.ui.shell.unlocker import Unlocker
from conch_desktop.ui.shell.work import Work
from conch_desktop.ui.widgets import phrases
from conch_desktop.ui.widgets.dialog import Dialog
from conch_desktop.ui.widgets.plain_text import PlainText
from conch_desktop.vault.backup.file import SUFFIX


def choose_backup(actions: Actions, opener: Unlocker, parent: QWidget, folder: str) -> None:
    kinds = f"{tr('Conch backups')} (*{SUFFIX});;{tr('All files')} (*)"
    if path := QFileDialog.getOpenFileName(parent, tr("Choose a backup"), folder, kinds)[0]:
        RestoreDialog(Path(path), actions, opener, parent).open()


class RestoreDialog(Dialog):
    def __init__(self, path: Path, actions: Actions, opener: Unlocker, parent: QWidget) -> None:
        super().__init__(tr("Restore this backup?"), tr("Continue"), parent)
        self._path, self._actions, self._opener = path, actions, opener
        self._present: Snapshot | None = None
        self._preview: Preview | None = None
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
        actions.ask(lambda service: service.store.view(), Reply(self._read, lambda _: self._read(None)))

    def confirm(self) -> None:
        if self._preview is None:
            self._read(self._present)
        elif self._lowers(self._preview) and not self._may_lower:
            dialog = LoweringDialog(self._preview.level, self._actions, self._opener, self)
            dialog.accepted.connect(self._allow_lowering)
            dialog.open()
        elif self.passphrase.isVisible() and (
            problem := unfit_passphrase(self.passphrase.text(), self.repeated.text())
        ):
            self.say(problem)
        else:
            stage = partial(self._opener.stage_backup, self._preview, self._present, self.passphrase.text() or None)
            self.work.run_aside(stage, Reply(self._switch, self._fail))

    def _read(self, present: Snapshot | None) -> None:
        if not self.is_open:
            return
        self._present, path, code = present, self._path, self.code.text().strip()

        def read(_: object) -> Preview | None:
            key = restoring.key_of(path, code, present)
            return restoring.preview(path, key, present) if key else None

        self.work.run_aside(read, Reply(self._show, self._fail))

    def _show(self, preview: Preview | None) -> None:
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

    def _in_words(self, preview: Preview) -> list[str]:
        has = trn("It has {count} memory.", "It has {count} memories.", preview.memories)
        waiting = trn("{count} more still waits.", "{count} more still wait.", preview.waiting) * bool(preview.waiting)
        said = [f"{tr('Made: {when}.', when=phrases.when(preview.made))} {has} {waiting}".strip()]
        if count := preview.left_behind:
            said.append(
                trn(
                    "{count} memory that you have now isn't in it.",
                    "{count} memories that you have now aren't in it.",
                    count,
                )
            )
        if self._lowers(preview):
            said.append(tr("It would turn the check down to {level}.", level=phrases.LEVEL_NAMES[preview.level]))
        return [*said, tr("Your settings go back to that day too. The present store is set aside, not deleted.")]

    def _lowers(self, preview: Preview) -> bool:
        present = Level(self._present.options.level) if self._present else Level.STANDARD
        return list(Level).index(preview.level) > list(Level).index(present)

    def _allow_lowering(self) -> None:
        self._may_lower = True
        self.confirm()

    def _switch(self, staged: Path) -> None:
        if self.is_open and self._preview:
            self._opener.switch_to(staged, self._preview)
            self.accept()

    def _fail(self, problem: ConchError) -> None:
        if isinstance(problem, CannotOpen) and problem.obstacle is Obstacle.NO_KEYRING:
            self.passphrase.show()
            self.repeated.show()
            self.passphrase.setFocus()
        self.say(problem)
        self.fit()
