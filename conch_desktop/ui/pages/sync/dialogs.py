"""Starting, joining, and showing the joining code."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from conch_desktop.core.i18n import tr
from conch_desktop.service.owner.sync import JoinPreview
from conch_desktop.ui.pages.settings.section import field
from conch_desktop.ui.shell.actions import Actions, Reply
from conch_desktop.ui.shell.work import Work
from conch_desktop.ui.widgets import phrases
from conch_desktop.ui.widgets.dialog import Dialog
from conch_desktop.ui.widgets.plain_text import PlainText
from conch_desktop.ui.widgets.recovery import SecretCode
from conch_desktop.ui.widgets.rows import Rows
from conch_desktop.ui.widgets.theme import button, column, panel, row


class FolderField(QWidget):
    """A folder's path, typed or chosen."""

    def __init__(self, path: str = "") -> None:
        super().__init__()
        self.field = field(tr("Folder"), tr("The folder that your service carries"))
        self.field.setText(path)
        self.setLayout(row(self.field, button(tr("Choose…"), self._choose), grow=self.field))

    @property
    def path(self) -> str:
        return self.field.text().strip()

    def _choose(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, tr("Choose a folder"), self.path or str(Path.home())):
            self.field.setText(folder)


class CodeDialog(Dialog):
    """Shows the joining code."""

    def __init__(self, code: str, parent: QWidget, *, is_new: bool = False) -> None:
        super().__init__(tr("Your new joining code") if is_new else tr("Your joining code"), "", parent)
        how = (
            tr("Each computer that stays asks for this code on its Sync page, and doesn't sync until it has it.")
            if is_new
            else tr("On the other computer, open Sync, press Join, choose the same folder, and type this code.")
        )
        care = tr(
            "With it, anyone who has the folder can read and change your memories. Don't keep it in that service."
        )
        self.code = SecretCode(code, tr("Joining code"), f"{how} {care}")
        self.arrange(self.code)


class StartDialog(Dialog):
    """Asks for the folder, and starts syncing through it."""

    def __init__(self, actions: Actions, parent: QWidget) -> None:
        super().__init__(tr("Start syncing"), tr("Start"), parent)
        self._sync, self._parent = actions.owner.sync, parent
        self.folder, self.work = FolderField(), Work(actions, can_cancel=False)
        about = tr("Choose an empty folder inside the one that your service keeps the same on each computer.")
        self.arrange(PlainText(about), self.folder, self.work)

    def confirm(self) -> None:
        if not self.folder.path:
            self.say(tr("Choose a folder first."))
            return
        self.work.run(lambda progress: self._sync.start(self.folder.path, progress), Reply(self._show_code, self.say))

    def _show_code(self, code: str) -> None:
        self.accept()
        CodeDialog(code, self._parent).open()


class JoinDialog(Dialog):
    """Takes the folder and the code, shows what joining would do, and only then does it."""

    def __init__(self, actions: Actions, parent: QWidget, folder: str = "") -> None:
        super().__init__(tr("Join your other computers"), tr("Continue"), parent)
        self._sync = actions.owner.sync
        self._previewed: tuple[str, str] | None = None
        self.folder, self.code = FolderField(folder), field(tr("Joining code"), tr("The joining code"))
        about = tr("A computer that syncs already shows the code on its Sync page, under Add a computer.")
        self._asking = panel(column(PlainText(about), self.folder, self.code))
        self.summary, self.work = PlainText(), Work(actions, can_cancel=False)
        self.samples = Rows(tr("Some of the new memories"), lambda each: each.text, phrases.came_from, indent=8)
        self.samples.setMinimumHeight(220)
        self.arrange(self._asking, self.summary, self.samples, self.work)
        self.summary.hide()
        self.samples.hide()
        self.fit()

    def confirm(self) -> None:
        if given := self._previewed:
            self.work.run(lambda progress: self._sync.join(*given, progress), Reply(lambda _: self.accept(), self.say))
        elif self.folder.path and self.code.text().strip():
            typed = self.folder.path, self.code.text()
            shown = Reply(lambda preview: self._show(typed, preview), self.say)
            self.work.run(lambda progress: self._sync.preview(*typed, progress), shown)
        else:
            self.say(tr("Choose the folder, and type the code."))

    def _show(self, typed: tuple[str, str], preview: JoinPreview) -> None:
        self._previewed = typed
        names = ", ".join(sorted(preview.computers.values()))
        company = [tr("You would sync with {names}.", names=names)] if names else []
        self.summary.show_text(" ".join([*company, *preview.sentences]))
        self.samples.show_items(preview.samples)
        self.go_button.setText(tr("Join"))
        for part in (self._asking, self.problem):
            part.hide()
        self.summary.show()
        self.samples.setVisible(bool(preview.samples))
        self.fit()


class Confirmation(Dialog):
    """One question, with what follows from a yes."""

    def __init__(self, title: str, verb: str, about: str, parent: QWidget, agreed: Callable[[], object]) -> None:
        super().__init__(title, verb, parent)
        self.accepted.connect(agreed)
        self.arrange(PlainText(about))
