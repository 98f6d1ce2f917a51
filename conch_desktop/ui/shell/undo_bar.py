"""The line at the foot of the window that shows long work, says what just happened, and takes it back."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame, QProgressBar

from conch_desktop.core.errors import ConchError
from conch_desktop.core.i18n import tr, trn
from conch_desktop.model.memory import Memory
from conch_desktop.ui.shell import answers
from conch_desktop.ui.shell.actions import Actions
from conch_desktop.ui.shell.answers import Answering
from conch_desktop.ui.shell.batch import AT_ONCE, Batch, Send
from conch_desktop.ui.widgets import phrases
from conch_desktop.ui.widgets.plain_text import PlainText
from conch_desktop.ui.widgets.theme import MARGIN, announce, button, row

STALE_SECONDS = 120

WordingOfResult = Callable[[Sequence[Memory]], str]


class UndoBar(QFrame):
    """It goes after two minutes, or as soon as what it would undo has changed some other way."""

    def __init__(self, actions: Actions) -> None:
        super().__init__()
        self.setObjectName("footer")
        self._actions = actions
        self._undoable: dict[str, Memory] = {}  # by id
        self._undo_by: Answering = answers.undo
        self._is_the_persons = False
        self.ageing = QTimer(self, singleShot=True, interval=STALE_SECONDS * 1000)
        self.ageing.timeout.connect(self._go_unless_in_use)
        self._batch: Batch | None = None
        self._queued: list[Callable[[], None]] = []
        self.message = PlainText()
        self.progress = QProgressBar(textVisible=False)
        self.progress.setAccessibleName(tr("Progress"))
        self.cancel_button, self.undo_button = button(tr("Cancel"), self._cancel), button(tr("Undo"), self.undo)
        layout = row(self.message, self.progress, self.cancel_button, self.undo_button, grow=self.message)
        layout.setContentsMargins(MARGIN, 10, MARGIN, 10)
        self.setLayout(layout)
        self.hide()

    def offer(self, message: str, undoable: Sequence[Memory] = (), undo_by: Answering = answers.undo) -> None:
        self._undoable, self._undo_by = {memory.id: memory for memory in undoable}, undo_by
        self._is_the_persons = True
        self.message.show_text(message)
        self.ageing.start()
        self._show_controls(is_working=False)
        if self.isVisible():
            announce(self, message)

    def mention(self, message: str) -> None:
        """For something slight, which mustn't cost the person an Undo."""
        if self._undoable or self._batch:
            announce(self, message)
        else:
            self.offer(message)

    def offer_added(self, memory: Memory) -> None:
        self.offer(tr("Added {memory}.", memory=phrases.quoted(memory.text)), [memory])

    def offer_for_assistant(self, memory: Memory) -> None:
        """It doesn't displace an Undo that the person may still want, least of all the way back from a Forget."""
        is_precious = any(undoable.is_removed for undoable in self._undoable.values()) and not memory.is_removed
        if self._batch or (self._undoable and self._is_the_persons) or is_precious:
            return
        words = phrases.quoted(memory.text)
        forgot, saved = tr("An assistant forgot {memory}.", memory=words), tr("Remembered {memory}.", memory=words)
        self.offer(forgot if memory.is_removed else saved, [memory])
        self._is_the_persons = False

    def note_change(self, memory: Memory) -> None:
        offered = self._undoable.get(memory.id, memory)
        if memory.updated > offered.updated and (memory.state, memory.text) != (offered.state, offered.text):
            del self._undoable[memory.id]
            self.go_unless_it_can_undo()

    def go_unless_it_can_undo(self) -> None:
        if not (self._undoable or self._batch):
            self._go()

    def report(self, error: ConchError) -> None:
        self.offer(str(error))

    def run(
        self, change: Answering, memories: Sequence[Memory], outcome: WordingOfResult, undo_by: Answering | None
    ) -> None:
        """With progress and Cancel if there are many. What was done before Cancel can be undone."""
        self.run_in_parts(partial(self._actions.answer_each, change), AT_ONCE, memories, outcome, undo_by)

    def run_in_parts(
        self, send: Send, at_once: int, memories: Sequence[Memory], outcome: WordingOfResult, undo_by: Answering | None
    ) -> None:
        def finish(changed: list[Memory], error: ConchError | None) -> None:
            self._batch = None
            said = [outcome(changed) if changed else "", str(error or "")]
            undoable = [memory for memory in changed if memory.is_removed or undo_by is not answers.restore]
            self.offer(" ".join(filter(None, said)), undoable if undo_by else (), undo_by or answers.undo)
            if self._queued:
                self._queued.pop(0)()

        if self._batch:
            self._queued.append(lambda: self.run_in_parts(send, at_once, memories, outcome, undo_by))
        elif memories:
            self._undoable = {}
            self._batch = Batch(send, memories, finish, at_once)
            self._batch.advanced.connect(self._show_progress)

    def undo(self) -> None:
        self.run(self._undo_by, list(self._undoable.values()), _undone, None)

    def take_back(self, memory: Memory) -> None:
        """Undoes what left `memory` as it is; and that can be undone in turn where it forgets."""
        self.run(answers.undo, [memory], _undone, None if memory.is_removed else answers.restore)

    def _go_unless_in_use(self) -> None:
        is_pointed_at = self.isVisible() and (self.underMouse() or self.undo_button.hasFocus())
        if self._batch or is_pointed_at:
            self.ageing.start()
        else:
            self._go()

    def _go(self) -> None:
        self._undoable = {}
        self.ageing.stop()
        self.hide()

    def _cancel(self) -> None:
        if self._batch:
            self._batch.cancel()

    def _show_progress(self, done: int, total: int) -> None:
        if done < total:
            self.progress.setRange(0, total)
            self.progress.setValue(done)
            self.message.show_text(tr("{done:,} of {total:,} done…", done=done, total=total))
            self._show_controls(is_working=True)

    def _show_controls(self, *, is_working: bool) -> None:
        if self.isAncestorOf(self.window().focusWidget() or self):
            self.setFocus()  # or it would jump to the top of the page when its button goes
        self.progress.setVisible(is_working)
        self.cancel_button.setVisible(is_working)
        self.undo_button.setVisible(bool(self._undoable) and not is_working)
        self.show()


def _undone(memories: Sequence[Memory]) -> str:
    if len(memories) > 1 or not memories[0].text or memories[0].state == "expired":
        return trn("Undone for {count} memory.", "Undone for {count} memories.", len(memories))
    words = phrases.quoted(memories[0].text)
    if memories[0].is_removed:
        return tr("Forgot {memory}.", memory=words)
    if memories[0].is_usable:
        return tr("Undone. Conch knows {memory}.", memory=words)
    return tr("Undone. {memory} is waiting for your OK again.", memory=words)
