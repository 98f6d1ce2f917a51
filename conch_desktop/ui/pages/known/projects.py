"""The Projects dialog: rename one, merge two, or switch one off."""

from concurrent.futures import Future
from functools import partial

from PySide6.QtWidgets import QFileDialog, QLineEdit, QMenu, QWidget

from conch_desktop.core.i18n import tr, trn
from conch_desktop.service.owner.projects import NAME_CHARACTERS, ProjectState
from conch_desktop.ui.shell.actions import Actions, Reply
from conch_desktop.ui.widgets import phrases
from conch_desktop.ui.widgets.dialog import Dialog
from conch_desktop.ui.widgets.plain_text import PlainText
from conch_desktop.ui.widgets.rows import Rows
from conch_desktop.ui.widgets.theme import GAP, button, menu_text, row


class ProjectsDialog(Dialog):
    """Lists the projects. Its buttons act on the selected one."""

    def __init__(self, actions: Actions, parent: QWidget) -> None:
        super().__init__(tr("Projects"), "", parent)
        self._actions, self._calls = actions, actions.owner.projects
        self.list = Rows(tr("Projects"), lambda state: state.project.title, _about, indent=GAP)
        self.list.chosen.connect(self._show_selection)
        self.rename_button = button(tr("Rename…"), self._rename)
        self.merge_button, self.merge_menu = button(tr("Merge into…"), lambda: None), QMenu(self)
        self.merge_button.setMenu(self.merge_menu)
        self.merge_menu.aboutToShow.connect(self._offer_others)
        self.switch_button = button(tr("Switch off"), self._switch)
        self.folder_button = button(tr("Switch off another folder…"), self._pick_folder, "link")
        about = tr(
            "A project is a repository, wherever you move or clone it. Where one is switched off, chats are given "
            "no memories and save none."
        )
        buttons = row(self.rename_button, self.merge_button, self.switch_button, None, self.folder_button)
        self.arrange(PlainText(about, muted=True), self.list, buttons, height=460)
        self._show_selection()
        self._load()

    def switch_off_folder(self, folder: str) -> None:
        switch_off = Reply(lambda key: self._change(self._calls.switch(key, off=True)), self.say)
        self._actions.ask(self._calls.key_of(folder), switch_off)

    def _load(self) -> None:
        self._actions.ask(self._calls.states(), Reply(self._show, self.say))

    def _show(self, states: list[ProjectState]) -> None:
        if self.is_open:
            self.list.show_items(states)
            if not self.list.selected:
                self.list.selectRow(0)
            self._show_selection()

    def _show_selection(self) -> None:
        chosen = self.list.selected
        for each in (self.rename_button, self.switch_button):
            each.setEnabled(bool(chosen))
        self.merge_button.setEnabled(bool(chosen) and len(self.list.items) > 1)
        self.switch_button.setText(tr("Switch on") if chosen and chosen[0].project.is_off else tr("Switch off"))

    def _change(self, call: Future[None]) -> None:
        self._actions.do(call, Reply(lambda _: self._load(), self.say))

    def _rename(self) -> None:
        project = self.list.selected[0].project
        dialog, name = Dialog(tr("Rename this project"), tr("Rename"), self), QLineEdit(project.title)
        name.setAccessibleName(tr("Its name"))
        name.setMaxLength(NAME_CHARACTERS)
        name.returnPressed.connect(dialog.accept)
        dialog.arrange(name, PlainText(tr("A chat outside any project can ask about it by this name."), muted=True))
        dialog.accepted.connect(lambda: self._change(self._calls.rename(project.key, name.text())))
        dialog.open()

    def _offer_others(self) -> None:
        self.merge_menu.clear()
        for other in (state for state in self.list.items if state not in self.list.selected):
            self.merge_menu.addAction(menu_text(phrases.project_name(other.project.key)), partial(self.merge, other))

    def merge(self, into: ProjectState) -> None:
        merged = self.list.selected[0].project
        names = {"project": phrases.project_name(merged.key), "other": phrases.project_name(into.project.key)}
        dialog = Dialog(tr("Merge {project} into {other}?").format_map(names), tr("Merge"), self)
        about = tr("Chats in the folders of either will be given the memories of both. This can't be undone.")
        dialog.arrange(PlainText(about))
        dialog.accepted.connect(lambda: self._change(self._calls.merge(merged.key, into.project.key)))
        dialog.open()

    def _switch(self) -> None:
        project = self.list.selected[0].project
        self._change(self._calls.switch(project.key, off=not project.is_off))

    def _pick_folder(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, tr("Choose the project's folder")):
            self.switch_off_folder(folder)


def _about(state: ProjectState) -> str:
    count = trn("{count} memory", "{count} memories", state.memories)
    return phrases.joined(tr("Switched off") if state.project.is_off else "", count, *map(phrases.path, state.folders))
