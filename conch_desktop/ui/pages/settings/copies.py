"""Backups, and taking memories out."""

from pathlib import Path

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFileDialog

from conch_desktop.core.i18n import tr
from conch_desktop.service.owner.backups import backup_folder
from conch_desktop.ui.pages.settings.section import Section
from conch_desktop.ui.pages.transfer.restore import choose_backup
from conch_desktop.ui.shell.actions import Actions, Reply
from conch_desktop.ui.shell.work import Work
from conch_desktop.ui.widgets import phrases
from conch_desktop.ui.widgets.plain_text import PlainText
from conch_desktop.ui.widgets.theme import button, row


class BackupsSection(Section):
    """Makes, places and restores backups."""

    def __init__(self, actions: Actions) -> None:
        super().__init__(tr("Backups"))
        self._actions, self._backups = actions, actions.owner.backups
        self.state, self.work = PlainText(), Work(actions, can_cancel=False)
        self.now_button = button(tr("Back up now"), self._back_up)
        folder = button(tr("Folder…"), self._choose_folder)
        self.restore_button = button(tr("Restore…"), lambda: choose_backup(actions, self, str(self._folder)))
        about = tr("Conch keeps the last seven days, encrypted. A backup and your recovery code bring everything back.")
        self.arrange(
            PlainText(about, muted=True), self.state, row(self.now_button, folder, self.restore_button, None), self.work
        )

    @property
    def _folder(self) -> Path:
        return backup_folder(self._actions.owner.home, self._actions.overview.options.backup_folder)

    def showEvent(self, event: QShowEvent) -> None:
        self._load()

    def use_folder(self, folder: str) -> None:
        self._actions.set_option("backup_folder", folder, Reply(lambda _: self._back_up(), self.say))

    def _load(self) -> None:
        self._actions.ask(self._backups.last_made(), Reply(self._show))

    def _show(self, newest: float | None) -> None:
        where = tr("They go to {path}.", path=phrases.path(str(self._folder)))
        last = tr("The last was made {when}.", when=phrases.ago(newest)) if newest else tr("There is none yet.")
        sentences = [last, where]
        if not self._actions.overview.options.backup_folder:
            sentences.append(tr("Choose another disk to be safe from this one failing."))
        self.state.show_text(" ".join(sentences))

    def _back_up(self) -> None:
        def finish(_: Path) -> None:
            self.say(tr("Backed up, and read back whole."))
            self._load()

        self.work.run(lambda _: self._backups.back_up(), Reply(finish, self.say))

    def _choose_folder(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, tr("Choose a folder for backups"), str(Path.home())):
            self.use_folder(folder)


class ExportSection(Section):
    """Writes the memories out as JSON or Markdown."""

    def __init__(self, actions: Actions) -> None:
        super().__init__(tr("Export"))
        self._owner, self.work = actions.owner, Work(actions, can_cancel=False)
        about = tr("Every memory in use, not encrypted. Markdown is for reading; JSON can be imported again whole.")
        markdown = button(tr("Export Markdown…"), lambda: self._choose("markdown", "memories.md"))
        json = button(tr("Export JSON…"), lambda: self._choose("json", "memories.json"))
        self.arrange(PlainText(about, muted=True), row(markdown, json, None), self.work)

    def export(self, form: str, path: Path) -> None:
        done = tr("Exported to {path}.", path=phrases.path(str(path)))
        self.work.run(lambda _: self._owner.transfer.export(form, path), Reply(lambda _: self.say(done), self.say))

    def _choose(self, form: str, name: str) -> None:
        if path := QFileDialog.getSaveFileName(self, tr("Export"), str(Path.home() / name))[0]:
            self.export(form, Path(path))
