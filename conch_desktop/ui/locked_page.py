"""Why the store isn't open, and a way forward from each cause."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame, QLineEdit, QWidget

from conch_desktop.server.opener import Opener
from conch_desktop.store.errors import CannotOpen, Obstacle
from conch_desktop.ui.plain_text import PlainText, heading
from conch_desktop.ui.theme import MARGIN, announce, button, column, panel, row

SHORTEST_PASSPHRASE = 8
_SCREENS = {
    Obstacle.LOCKED: (
        "Your keyring is locked",
        "Unlock it and Conch carries on. Try again asks your keyring to open.",
    ),
    Obstacle.UNREACHABLE: (
        "Conch can't reach your keyring",
        "It may still be starting, and your memories are safe. If it is gone for good, use your recovery code.",
    ),
    Obstacle.MISSING: (
        "Conch's key is missing",
        "That happens when a keyring is reset, or on a new computer. Your recovery code opens your memories.",
    ),
    Obstacle.WRONG: (
        "Conch's key doesn't fit",
        "Nothing was changed. Your recovery code opens your memories.",
    ),
    Obstacle.PASSPHRASE: ("Enter your passphrase", ""),
    Obstacle.NO_KEYRING: ("Choose a passphrase", "You'll be asked for it each time Conch starts."),
    Obstacle.NEWER: ("This needs a newer Conch", "Your memories were left as they are."),
    Obstacle.UNREADABLE: ("Conch can't open your memories", "Mend the cause if you can, and try again."),
}
_CODE_HELPS = (Obstacle.LOCKED, Obstacle.UNREACHABLE, Obstacle.MISSING, Obstacle.WRONG, Obstacle.PASSPHRASE)


class LockedPage(QFrame):
    def __init__(self, opener: Opener) -> None:
        super().__init__()
        self.setObjectName("page")
        self._opener = opener
        self._problem: CannotOpen | None = None
        self._go: Callable[[], None] = opener.try_again
        opener.refused.connect(self._refused)
        self.title, self.about, self.problem = (
            heading("Opening your memories…"),
            PlainText(),
            PlainText(bold=True),
        )
        self.code = self._field("Recovery code", QLineEdit.EchoMode.Normal)
        self.passphrase = self._field("Passphrase", QLineEdit.EchoMode.Password)
        self.repeated = self._field("The same passphrase again", QLineEdit.EchoMode.Password)
        self.go_button = button("", self._submit, "accent")
        self.retry_button = button("Look again", self._try_again)
        self.back_button = button("Back", self._show_problem)
        self.code_button = button("Use my recovery code", self._ask_for_code)
        self.choose_button = button("Use a passphrase instead", self._ask_for_new_passphrase)
        self.aside_button = button("Set my memories aside and start again…", self._ask_to_start_again, "link")
        self._others = (self.retry_button, self.code_button, self.choose_button, self.back_button)
        self._fields = (self.code, self.passphrase, self.repeated)
        buttons = row(self.go_button, *self._others, None)
        form = panel(
            column(
                self.title,
                self.about,
                *self._fields,
                self.problem,
                buttons,
                row(self.aside_button, None),
                gap=14,
            )
        )
        form.setFixedWidth(460)
        self.setLayout(column(None, row(None, form, None), None, margin=MARGIN))
        self._arrange("", opener.try_again)

    def _field(self, name: str, echo: QLineEdit.EchoMode) -> QLineEdit:
        field = QLineEdit(placeholderText=name, echoMode=echo)
        field.setAccessibleName(name)
        field.returnPressed.connect(self._submit)
        return field

    def explain(self, problem: CannotOpen) -> None:
        """A repeat of the same problem leaves alone whatever the person is typing."""
        if self._problem is None or str(problem) != str(self._problem):
            self._problem = problem
            self._show_problem()
        elif self.problem.text() == "Trying…":
            self._say("That didn't help yet.")

    def clear_fields(self) -> None:
        for field in self._fields:
            field.clear()

    def _show_problem(self) -> None:
        if self._problem is None:
            return
        obstacle, has_store = self._problem.obstacle, self._opener.has_store
        title, advice = _SCREENS[obstacle]
        self._word(title, f"{self._problem} {advice}".strip())
        ways: list[QWidget] = [self.code_button] if has_store and obstacle in _CODE_HELPS else []
        if has_store and obstacle is not Obstacle.NEWER:
            ways.append(self.aside_button)
        if obstacle is Obstacle.PASSPHRASE:
            self._arrange("Unlock", self._unlock, self.passphrase, *ways)
        elif obstacle is Obstacle.NO_KEYRING:
            self._arrange("Continue", self._create, self.passphrase, self.repeated, self.retry_button)
        elif obstacle in (Obstacle.MISSING, Obstacle.WRONG):
            self._arrange(self.code_button.text(), self._ask_for_code, self.retry_button, self.aside_button)
        else:
            self._arrange("Try again", self._try_again, *(ways if has_store else [self.choose_button]))

    def _ask_for_new_passphrase(self) -> None:
        self._word(*_SCREENS[Obstacle.NO_KEYRING])
        self._arrange("Continue", self._create, self.passphrase, self.repeated, self.back_button)

    def _ask_for_code(self) -> None:
        self._word("Enter your recovery code", "It has eight groups of four letters and digits.")
        self._arrange("Open my memories", self._recover, self.code, self.back_button)

    def _ask_to_start_again(self) -> None:
        self._word(
            "Start again with no memories?",
            "Nothing is deleted. Your memories move, still sealed, to a folder beside Conch's files, where "
            "their key or recovery code can open them later.",
        )
        self._arrange("Set aside and start again", self._opener.start_again, self.back_button)

    def _refused(self, problem: CannotOpen) -> None:
        if problem.obstacle is Obstacle.NO_KEYRING and not self.code.isHidden():
            self._word("The code is right. Now choose a passphrase", str(problem))
            self._arrange("Open my memories", self._recover, *self._fields, self.back_button)
        else:
            self._say(str(problem))

    def _submit(self) -> None:
        self._go()

    def _try_again(self) -> None:
        self._say("Trying…")
        self._opener.try_again()

    def _unlock(self) -> None:
        self._say("Opening…")
        self._opener.use_passphrase(self.passphrase.text())

    def _create(self) -> None:
        if self._new_passphrase_is_fit():
            self._unlock()

    def _recover(self) -> None:
        needs_passphrase = not self.passphrase.isHidden()
        if not needs_passphrase or self._new_passphrase_is_fit():
            self._say("Opening…")
            self._opener.use_recovery_code(self.code.text(), self.passphrase.text() if needs_passphrase else None)

    def _new_passphrase_is_fit(self) -> bool:
        if len(self.passphrase.text()) < SHORTEST_PASSPHRASE:
            self._say(f"Use at least {SHORTEST_PASSPHRASE} characters; a few unrelated words are best.")
        elif self.passphrase.text() != self.repeated.text():
            self._say("The two passphrases aren't the same.")
        else:
            return True
        return False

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
        self._say("")
        empty_fields = (field for field in self._fields if field in shown and not field.text())
        next(empty_fields, self.back_button if self.back_button in shown else self.go_button).setFocus()

    def _say(self, problem: str) -> None:
        self.problem.show_text(problem)
        self.problem.setVisible(bool(problem))
        if problem:
            announce(self, problem)
