"""Why the store isn't open, and a way forward from each cause."""

from collections.abc import Callable
from concurrent.futures import Future

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QLineEdit, QWidget

from conch_desktop.core.errors import CannotOpen, ConchError, Obstacle
from conch_desktop.core.i18n import tr
from conch_desktop.ui.shell.actions import Actions, Reply
from conch_desktop.ui.widgets.plain_text import PlainText, heading
from conch_desktop.ui.widgets.theme import announce, button, centred, row

SHORTEST_PASSPHRASE = 8
_SCREENS = {
    Obstacle.LOCKED: (
        tr("Your keyring is locked"),
        tr("Unlock it and Conch carries on. Try again asks your keyring to open."),
    ),
    Obstacle.UNREACHABLE: (
        tr("Conch can't reach your keyring"),
        tr("It may still be starting, and your memories are safe. If it is gone for good, use your recovery code."),
    ),
    Obstacle.MISSING: (
        tr("Conch's key is missing"),
        tr("That happens when a keyring is reset, or on a new computer. Your recovery code opens your memories."),
    ),
    Obstacle.WRONG: (
        tr("Conch's key doesn't fit"),
        tr("Nothing was changed. Your recovery code opens your memories."),
    ),
    Obstacle.PASSPHRASE: (tr("Enter your passphrase"), ""),
    Obstacle.NO_KEYRING: (tr("Choose a passphrase"), tr("You'll be asked for it each time Conch starts.")),
    Obstacle.NEWER: (tr("This needs a newer Conch"), tr("Your memories were left as they are.")),
    Obstacle.UNREADABLE: (tr("Conch can't open your memories"), tr("Mend the cause if you can, and try again.")),
}
_CODE_HELPS = (Obstacle.LOCKED, Obstacle.UNREACHABLE, Obstacle.MISSING, Obstacle.WRONG, Obstacle.PASSPHRASE)


def unfit_passphrase(passphrase: str, repeated: str) -> str:
    """Why a new one won't do; empty if it will."""
    if len(passphrase) < SHORTEST_PASSPHRASE:
        return tr("Use at least {count} characters; a few unrelated words are best.", count=SHORTEST_PASSPHRASE)
    return "" if passphrase == repeated else tr("The two passphrases aren't the same.")


class LockedPage(QFrame):
    """The page that is shown until the store opens."""

    restore_requested = Signal()

    def __init__(self, actions: Actions) -> None:
        super().__init__()
        self.setObjectName("page")
        self._actions, self._keys = actions, actions.owner.keys
        self._problem: CannotOpen | None = None
        self._go: Callable[[], None] = self._try_again
        self.title, self.about, self.problem = (
            heading(tr("Opening your memories…")),
            PlainText(),
            PlainText(bold=True),
        )
        self.code = self._field(tr("Recovery code"), QLineEdit.EchoMode.Normal)
        self.passphrase = self._field(tr("Passphrase"), QLineEdit.EchoMode.Password)
        self.repeated = self._field(tr("The same passphrase again"), QLineEdit.EchoMode.Password)
        self.go_button = button("", self._submit, "accent")
        self.retry_button = button(tr("Look again"), self._try_again)
        self.back_button = button(tr("Back"), self._show_problem)
        self.code_button = button(tr("Use my recovery code"), self._ask_for_code)
        self.choose_button = button(tr("Use a passphrase instead"), self._ask_for_new_passphrase)
        self.aside_button = button(tr("Set my memories aside and start again…"), self._ask_to_start_again, "link")
        self.restore_button = button(tr("Restore a backup…"), self.restore_requested.emit, "link")
        self._others = (self.retry_button, self.code_button, self.choose_button, self.back_button)
        self._fields = (self.code, self.passphrase, self.repeated)
        buttons = row(self.go_button, *self._others, None)
        self.setLayout(
            centred(
                self.title,
                self.about,
                *self._fields,
                self.problem,
                buttons,
                row(self.restore_button, None),
                row(self.aside_button, None),
            )
        )
        self._arrange("", self._try_again)

    def _field(self, name: str, echo: QLineEdit.EchoMode) -> QLineEdit:
        field = QLineEdit(placeholderText=name, echoMode=echo)
        field.setAccessibleName(name)
        field.returnPressed.connect(self._submit)
        return field

    def explain(self, problem: CannotOpen) -> None:
        """A repeat of the same problem leaves alone whatever the person is typing."""
        if self._problem is None or (problem.obstacle, str(problem)) != (self._problem.obstacle, str(self._problem)):
            self._problem = problem
            self._show_problem()
        elif self.problem.text() == tr("Trying…"):
            self._say(tr("That didn't help yet."))

    def clear_fields(self) -> None:
        for field in self._fields:
            field.clear()

    def _show_problem(self) -> None:
        if self._problem is None:
            return
        obstacle, has_store = self._problem.obstacle, self._keys.has_store()
        title, advice = _SCREENS[obstacle]
        self._word(title, f"{self._problem} {advice}".strip())
        ways: list[QWidget] = [self.code_button] if has_store and obstacle in _CODE_HELPS else []
        if has_store and obstacle is not Obstacle.NEWER:
            ways.append(self.aside_button)
        if obstacle is Obstacle.PASSPHRASE:
            self._arrange(tr("Unlock"), self._unlock, self.passphrase, *ways)
        elif obstacle is Obstacle.NO_KEYRING:
            self._arrange(tr("Continue"), self._create, self.passphrase, self.repeated, self.retry_button)
        elif obstacle in (Obstacle.MISSING, Obstacle.WRONG):
            self._arrange(self.code_button.text(), self._ask_for_code, self.retry_button, self.aside_button)
        else:
            self._arrange(tr("Try again"), self._try_again, *(ways if has_store else [self.choose_button]))

    def _ask_for_new_passphrase(self) -> None:
        self._word(*_SCREENS[Obstacle.NO_KEYRING])
        self._arrange(tr("Continue"), self._create, self.passphrase, self.repeated, self.back_button)

    def _ask_for_code(self) -> None:
        self._word(tr("Enter your recovery code"), tr("It has eight groups of four letters and digits."))
        self._arrange(tr("Open my memories"), self._recover, self.code, self.back_button)

    def _ask_to_start_again(self) -> None:
        self._word(
            tr("Start again with no memories?"),
            tr(
                "Nothing is deleted. Your memories move, still sealed, to a folder beside Conch's files, where "
                "their key or recovery code can open them later."
            ),
        )
        self._arrange(tr("Set aside and start again"), lambda: self._ask(self._keys.start_again()), self.back_button)

    def _ask(self, attempt: Future[None]) -> None:
        self._actions.ask(attempt, Reply(failed=self._refused))

    def _refused(self, problem: ConchError) -> None:
        needs_a_home = isinstance(problem, CannotOpen) and problem.obstacle in (Obstacle.NO_KEYRING, Obstacle.LOCKED)
        if needs_a_home and not self.code.isHidden():
            self._word(tr("The code is right. Now choose a passphrase"), str(problem))
            self._arrange(tr("Open my memories"), self._recover, *self._fields, self.back_button)
        else:
            self._say(str(problem))

    def _submit(self) -> None:
        self._go()

    def _try_again(self) -> None:
        self._say(tr("Trying…"))
        self._ask(self._keys.try_again())

    def _unlock(self) -> None:
        self._say(tr("Opening…"))
        self._ask(self._keys.use_passphrase(self.passphrase.text()))

    def _create(self) -> None:
        if self._new_passphrase_is_fit():
            self._unlock()

    def _recover(self) -> None:
        needs_passphrase = not self.passphrase.isHidden()
        if not needs_passphrase or self._new_passphrase_is_fit():
            self._say(tr("Opening…"))
            passphrase = self.passphrase.text() if needs_passphrase else None
            self._ask(self._keys.use_recovery_code(self.code.text(), passphrase))

    def _new_passphrase_is_fit(self) -> bool:
        self._say(problem := unfit_passphrase(self.passphrase.text(), self.repeated.text()))
        return not problem

    def _word(self, title: str, about: str) -> None:
        self.title.show_text(title)
        self.about.show_text(about)
        announce(self, f"{title}. {about}")

    def _arrange(self, go_label: str, go: Callable[[], None], *shown: QWidget) -> None:
        self._go = go
        self.go_button.setText(go_label)
        self.go_button.setVisible(bool(go_label))
        for part in (*self._fields, *self._others, self.aside_button):
            part.setVisible(part in shown)
        self.restore_button.setVisible(self.aside_button in shown)
        self._say("")
        empty_fields = (field for field in self._fields if field in shown and not field.text())
        next(empty_fields, self.back_button if self.back_button in shown else self.go_button).setFocus()

    def _say(self, problem: str) -> None:
        self.problem.show_text(problem)
        self.problem.setVisible(bool(problem))
        if problem:
            announce(self, problem)
