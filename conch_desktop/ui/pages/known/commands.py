"""What the person can do to the memories that they have selected, and the menu that offers it."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QFileDialog, QMenu, QWidget

from conch_desktop.core.i18n import tr, trn
from conch_desktop.model.memory import Memory
from conch_desktop.service.owner.memories import Wanted
from conch_desktop.ui.pages.known.dialogs import ExpiryDialog, ForgetAllDialog
from conch_desktop.ui.platform.clipboard import copy_text
from conch_desktop.ui.shell import answers, outcomes
from conch_desktop.ui.shell.actions import Actions, Reply
from conch_desktop.ui.shell.undo_bar import UndoBar
from conch_desktop.ui.widgets import phrases
from conch_desktop.ui.widgets.theme import menu_text

Memories = Sequence[Memory]
Command = Callable[[Memories], None]


def can_be_claimed(memory: Memory) -> bool:
    return memory.trust != "person" and not (memory.held_write or memory.is_refused)


class Commands:
    """Each is given one memory or many, and says at the foot of the window how it went."""

    def __init__(self, actions: Actions, undo_bar: UndoBar, page: QWidget) -> None:
        self._actions, self._undo_bar, self._page = actions, undo_bar, page
        self.private_ids: set[str] = set()

    def fill_menu(self, menu: QMenu, memories: Memories, edit: Command) -> None:
        def offer(label: str, command: Command) -> None:
            menu.addAction(label, partial(command, memories))

        one = memories[0] if len(memories) == 1 else None
        menu.clear()
        offer(tr("Copy"), self.copy)
        if one:
            offer(tr("Edit"), edit)
        offer(tr("Unpin") if all(memory.pinned for memory in memories) else tr("Pin"), self.pin)
        self._offer_places(menu.addMenu(tr("Move to")), memories)
        if all(memory.id in self.private_ids for memory in memories):
            offer(tr("Mark as not private"), partial(self.mark, as_private=False))
        else:
            offer(tr("Mark as private"), partial(self.mark, as_private=True))
        if any(map(can_be_claimed, memories)):
            offer(tr("This is mine"), self.claim)
        offer(tr("Keep until…"), self.set_expiry)
        menu.addSeparator()
        offer(tr("Forget"), self.forget)
        if one and one.origin.source and one.origin.source.name:
            offer(tr("Forget all from this source…"), self.forget_source)
        if one and one.origin.chat:
            offer(tr("Forget all from this chat…"), self.forget_chat)

    def copy(self, memories: Memories) -> None:
        def copy(is_private: bool) -> None:
            copy_text("\n".join(memory.text for memory in memories), is_secret=is_private)
            self._undo_bar.mention(trn("Copied {count} memory.", "Copied {count} memories.", len(memories)))

        self._actions.ask(self._actions.owner.memories.may_be_private(memories), Reply(copy, self._undo_bar.report))

    def pin(self, memories: Memories) -> None:
        if unpinned := [memory for memory in memories if not memory.pinned]:
            self._undo_bar.run(answers.pin, unpinned, outcomes.pinned, answers.unpin)
        else:
            self._undo_bar.run(answers.unpin, memories, outcomes.unpinned, answers.pin)

    def mark(self, memories: Memories, *, as_private: bool) -> None:
        marks = (answers.mark_private, answers.mark_not_private)
        mark, back = marks if as_private else reversed(marks)
        # Of many, Undo must leave alone those that were so already.
        changing = [memory for memory in memories if (memory.id in self.private_ids) != as_private]
        self._undo_bar.run(mark, changing or memories, outcomes.marked, back)

    def claim(self, memories: Memories) -> None:
        claimed = list(filter(can_be_claimed, memories))
        self._undo_bar.run(answers.claim, claimed, outcomes.claimed, answers.undo_cleanup)

    def set_expiry(self, memories: Memories) -> None:
        dialog = ExpiryDialog(memories[0], self._page)
        dialog.accepted.connect(
            lambda: self._undo_bar.run(answers.keep_until(dialog.until), memories, outcomes.kept, answers.undo_cleanup)
        )
        dialog.open()

    def undo_cleanup(self, memories: Memories) -> None:
        self._undo_bar.run(answers.undo_cleanup, memories, lambda _: tr("Undone."), None)

    def move(self, memories: Memories, project: str) -> None:
        moving = [memory for memory in memories if memory.project != project]
        before = {memory.id: memory.project for memory in moving}
        back = answers.move_to(lambda memory: before[memory.id])
        self._undo_bar.run(answers.move_to(lambda _: project), moving, outcomes.moved, back)

    def forget(self, memories: Memories) -> None:
        self._undo_bar.run(answers.forget, memories, outcomes.forgot, answers.undo)

    def forget_source(self, memories: Memories) -> None:
        if source := memories[0].origin.source:
            title = tr("Forget everything learned from {source}?", source=source.name)
            self._preview_forgetting(title, Wanted(source=source.name))

    def forget_chat(self, memories: Memories) -> None:
        self._preview_forgetting(tr("Forget everything learned in this chat?"), Wanted(chat=memories[0].origin.chat))

    def _offer_places(self, menu: QMenu, memories: Memories) -> None:
        for project in ("", *self._actions.overview.projects):
            name = phrases.project_name(project) or tr("Everywhere")
            place = menu.addAction(menu_text(name), partial(self.move, memories, project))
            place.setEnabled(any(memory.project != project for memory in memories))
        menu.addSeparator()
        menu.addAction(tr("Another project…"), partial(self._move_to_folder, memories))

    def _move_to_folder(self, memories: Memories) -> None:
        if folder := QFileDialog.getExistingDirectory(self._page, tr("Choose the project's folder")):
            moved = Reply(partial(self.move, memories), self._undo_bar.report)
            self._actions.ask(self._actions.owner.projects.key_of(folder), moved)

    def _preview_forgetting(self, title: str, wanted: Wanted) -> None:
        def preview(memories: list[Memory]) -> None:
            if memories:
                dialog = ForgetAllDialog(title, memories, self._page)
                dialog.accepted.connect(
                    lambda: self._undo_bar.run(answers.unlearn, memories, outcomes.forgot, answers.undo)
                )
                dialog.open()

        self._actions.ask(self._actions.owner.memories.learned_from(wanted), Reply(preview, self._undo_bar.report))
