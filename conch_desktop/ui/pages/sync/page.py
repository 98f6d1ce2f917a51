"""The Sync page: the folder, the other computers, and what the service can see."""

from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from conch_desktop.core.i18n import tr, trn
from conch_desktop.model.memory import Memory
from conch_desktop.service.owner.sync import OtherComputer, SyncStatus
from conch_desktop.ui.pages.settings.section import Section
from conch_desktop.ui.pages.sync.dialogs import CodeDialog, Confirmation, JoinDialog, StartDialog
from conch_desktop.ui.shell.actions import Actions, Reply
from conch_desktop.ui.shell.work import Work
from conch_desktop.ui.widgets import phrases
from conch_desktop.ui.widgets.plain_text import PlainText, heading
from conch_desktop.ui.widgets.rows import Rows
from conch_desktop.ui.widgets.scrolling import ScrollingPage, Stack
from conch_desktop.ui.widgets.theme import button, column, panel, row

_INTRODUCTION = tr(
    "Keep one memory on all your computers, through a folder that Syncthing, Dropbox, iCloud Drive, OneDrive, "
    "Nextcloud or rclone already carries. There is no account, and no server of ours."
)
_WHAT_IT_SEES = (
    tr("It sees how many files there are, their rough sizes, and when each was written. It sees no word and no name."),
    tr("It can hold files back, so a change may reach a computer late. It can't alter one unnoticed."),
    tr("Erasing takes the words out of the folder. The service may keep old files, which the code of that time opens."),
    tr("Every computer that has the code can read and change all your memories, and answer your cards."),
)


class RemovalSection(Section):
    """Asks about the memories that another computer removed in a mass."""

    def __init__(self, actions: Actions) -> None:
        super().__init__(tr("Remove these here too?"))
        self._actions, self.about, self.work = actions, PlainText(), Work(actions, can_cancel=False)
        self.list = Rows(tr("Removed on another computer"), lambda each: each.text, phrases.came_from, indent=8)
        self.list.setFixedHeight(180)
        self.keep_button = button(tr("Keep them"), partial(self._answer, keep=True))
        self.remove_button = button(tr("Remove them"), partial(self._answer, keep=False))
        self.arrange(self.about, self.list, row(None, self.keep_button, self.remove_button), self.work)
        self.hide()

    def show_memories(self, memories: list[Memory]) -> None:
        about = trn(
            "Another computer removed {count} memory with many others. No assistant here is given it meanwhile.",
            "Another computer removed {count} memories at once. No assistant here is given them meanwhile.",
            len(memories),
        )
        self.about.show_text(about)
        self.list.show_items(memories)
        self.setVisible(bool(memories))

    def _answer(self, *, keep: bool) -> None:
        shown = list(self.list.items)
        self.work.run(lambda _: self._actions.owner.sync.answer_removal(shown, keep=keep), Reply(failed=self.say))


class SyncPage(ScrollingPage):
    """The Sync page."""

    def __init__(self, actions: Actions) -> None:
        self._actions, self._sync, self.status = actions, actions.owner.sync, SyncStatus()
        self.removal = RemovalSection(actions)
        self.off = Section(tr("This computer doesn't sync"))
        self.start_button = button(tr("Start syncing…"), lambda: StartDialog(actions, self).open(), "accent")
        self.join_button = button(tr("Join…"), self._join)
        which = tr("Start on the first computer. Join on each of the others.")
        self.off.arrange(
            PlainText(_INTRODUCTION), PlainText(which, muted=True), row(self.start_button, self.join_button, None)
        )
        self.on, self.work = Section(tr("The folder")), Work(actions, can_cancel=False)
        self.folder, self.state, self.oddities = PlainText(muted=True), PlainText(), PlainText(muted=True)
        self.code_button = button(tr("Enter the new code…"), self._join, "accent")
        self.moved_button = button(tr("Find the folder…"), self._join)
        self.now_button = button(tr("Sync now"), lambda: self.work.run(self._sync.now, Reply(failed=self.on.say)))
        self.leave_button = button(tr("Stop syncing…"), self._leave)
        buttons = row(self.code_button, self.now_button, self.moved_button, self.leave_button, None)
        self.on.arrange(self.folder, self.state, self.oddities, buttons, self.work)
        self.computers, self.rows = Section(tr("Your other computers")), Stack()
        self.nobody = PlainText(tr("None has been heard from yet."), muted=True)
        self.add_button = button(tr("Add a computer…"), self._add)
        self.computers.arrange(self.nobody, self.rows, row(self.add_button, None))
        seen = Section(tr("What your service can see"))
        seen.arrange(*(PlainText(sentence, muted=True) for sentence in _WHAT_IT_SEES))
        super().__init__(heading(tr("Sync")), self.removal, self.off, self.on, self.computers, seen)
        self._show(self.status)
        actions.refreshed.connect(self._ask)

    def showEvent(self, event: QShowEvent) -> None:
        self._ask()

    def _ask(self) -> None:
        if self.isVisible():
            self._actions.ask(self._sync.status(), Reply(self._show))
            self._actions.ask(self._sync.withheld(), Reply(self.removal.show_memories))

    def _show(self, status: SyncStatus) -> None:
        self.status, needs_code = status, status.state == "needs-code"
        self.off.setVisible(status.state == "off")
        self.on.setVisible(status.state != "off")
        self.computers.setVisible(status.state != "off" and not needs_code)
        self.folder.show_text(phrases.path(status.folder or ""))
        self.state.show_text(_state(status))
        self.oddities.show_text(" ".join(status.files.sentences))
        self.oddities.setVisible(bool(status.files.sentences))
        self.code_button.setVisible(needs_code)
        self.now_button.setVisible(not needs_code)
        self.moved_button.setVisible(status.state == "problem")
        self.nobody.setVisible(not status.computers)
        if self.rows.is_stale([(each, _heard(each)) for each in status.computers]):
            self.rows.fill(map(self._row_for, status.computers))

    def _row_for(self, computer: OtherComputer) -> QWidget:
        words = panel(column(PlainText(computer.name, bold=True), PlainText(_heard(computer), muted=True), gap=2))
        remove = button(tr("Remove…"), partial(self._remove, computer))
        remove.setAccessibleDescription(computer.name)
        return panel(row(words, remove, grow=words))

    def _join(self) -> None:
        JoinDialog(self._actions, self, self.status.folder or "").open()

    def _add(self) -> None:
        shown = Reply(lambda code: CodeDialog(code, self).open(), self.computers.say)
        self.work.run(partial(self._sync.start, self.status.folder or ""), shown)

    def _remove(self, computer: OtherComputer) -> None:
        about = tr(
            "It keeps the memories that it has, and can read nothing new. Conch makes a new joining code, which you "
            "then type on each computer that stays."
        )
        shown = Reply(lambda code: CodeDialog(code, self, is_new=True).open(), self.computers.say)
        agreed = partial(self.work.run, partial(self._sync.remove, computer.id), shown)
        Confirmation(tr("Remove {name}?", name=computer.name), tr("Remove"), about, self, agreed).open()

    def _leave(self) -> None:
        about = tr("This computer keeps its memories, and so do the others. You can join again with the code.")
        agreed = partial(self.work.run, lambda _: self._sync.leave(), Reply(failed=self.on.say))
        Confirmation(tr("Stop syncing?"), tr("Stop syncing"), about, self, agreed).open()


def _state(status: SyncStatus) -> str:
    if status.state == "problem":
        return status.problem + " " + tr("Your memories are saved here, and Conch keeps trying.")
    return status.problem or (
        tr("Reading the folder…") if status.state == "starting" else tr("The folder is up to date.")
    )


def _heard(computer: OtherComputer) -> str:
    heard = tr("Last heard {when}", when=phrases.ago(computer.last_heard))
    return phrases.joined(heard, tr("Needs the new code") if computer.needs_code else "")
