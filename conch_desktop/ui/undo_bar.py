"""The line at the foot of the window that says what just happened, and takes it back."""

from PySide6.QtWidgets import QFrame

from conch_desktop.store.errors import StoreError
from conch_desktop.store.records import Memory
from conch_desktop.ui import changes, phrases
from conch_desktop.ui.actions import Actions, Reply
from conch_desktop.ui.plain_text import PlainText
from conch_desktop.ui.theme import MARGIN, announce, button, row


class UndoBar(QFrame):
    def __init__(self, actions: Actions) -> None:
        super().__init__()
        self.setObjectName("footer")
        self._actions = actions
        self._undoable: Memory | None = None
        self.message = PlainText()
        self.undo_button = button("Undo", self.undo)
        layout = row(self.message, self.undo_button, grow=self.message)
        layout.setContentsMargins(MARGIN, 10, MARGIN, 10)
        self.setLayout(layout)
        self.hide()

    def offer(self, message: str, undoable: Memory | None = None) -> None:
        self._undoable = undoable
        self.message.show_text(message)
        self.undo_button.setVisible(undoable is not None)
        self.show()
        if self.isVisible():
            announce(self, message)

    def offer_for_assistant(self, memory: Memory) -> None:
        """A save never displaces the only way back from a Forget."""
        if memory.is_removed:
            self.offer(f"An assistant forgot {phrases.quoted(memory.text)}.", memory)
        elif not (self._undoable and self._undoable.is_removed):
            self.offer(f"Remembered {phrases.quoted(memory.text)}.", memory)

    def report(self, error: StoreError) -> None:
        self.offer(str(error))

    def undo(self) -> None:
        memory, self._undoable = self._undoable, None
        if memory:
            self._actions.change(changes.undo, memory, Reply(self.show_undone, self.report))

    def show_undone(self, memory: Memory) -> None:
        if memory.is_removed:
            self.offer(f"Forgot {phrases.quoted(memory.text)}.", memory)
        else:
            self.offer(f"Undone. Conch knows {phrases.quoted(memory.text)}.")
