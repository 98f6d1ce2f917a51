"""The first run: a few short steps, each of which can be skipped."""

from pathlib import Path
from typing import cast

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QFrame, QScrollArea, QStackedWidget, QWidget

from conch_desktop.core.i18n import tr
from conch_desktop.service.owner.memories import Overview
from conch_desktop.ui.pages.assistants import AssistantList
from conch_desktop.ui.pages.files import Scanner
from conch_desktop.ui.pages.settings.model import GET_IT, ModelPicker
from conch_desktop.ui.pages.settings.starting import LoginSwitch, ShortcutSwitch
from conch_desktop.ui.pages.transfer.found import FoundFiles
from conch_desktop.ui.shell.actions import Actions, Reply
from conch_desktop.ui.widgets.plain_text import PlainText, heading
from conch_desktop.ui.widgets.recovery import RecoveryCode
from conch_desktop.ui.widgets.theme import MARGIN, Logo, announce, button, centred, column, panel, row


class Welcome(QFrame):
    """The steps of the first run."""

    finished = Signal()
    restore_requested = Signal()
    join_requested = Signal()
    import_requested = Signal(list)  # of paths; with none, the person chooses
    asking_requested = Signal()

    def __init__(self, actions: Actions) -> None:
        super().__init__()
        self.setObjectName("page")
        self._actions = actions
        self.steps = QStackedWidget()
        self.outcome, self.place = PlainText(bold=True), PlainText(muted=True)
        self._add_steps()
        self.skip_all_button = button(tr("Skip setup"), self.finished.emit, "link")
        self.back_button = button(tr("Back"), lambda: self._go(-1))
        self.later_button = button(tr("Later"), self.go_on)
        self.next_button = button("", self._next, "accent")
        buttons = row(
            self.place, self.skip_all_button, None, self.back_button, self.later_button, self.next_button, gap=12
        )
        footer = panel(column(self.outcome, buttons), "footer", margins=(MARGIN, 14))
        self.above_the_buttons = column()
        layout = column(self.steps, self.above_the_buttons, footer, gap=0)
        layout.setStretchFactor(self.steps, 1)
        self.setLayout(layout)
        self.model.changed.connect(self._label_buttons)
        actions.refreshed.connect(self._drop_a_stale_code)
        self._go(0)

    def go_on(self) -> None:
        self._go(1)

    def _say(self, outcome: object) -> None:
        self.outcome.show_text(str(outcome))
        self.outcome.setVisible(bool(outcome))
        if outcome:
            announce(self, str(outcome))

    def _add_steps(self) -> None:
        actions = self._actions
        self.join_button = button(tr("I sync Conch on another computer…"), self.join_requested.emit, "link")
        self.restore_button = button(tr("I have a backup from another computer…"), self.restore_requested.emit, "link")
        self._add(tr("Welcome to Conch"), *_introduction(), _links(self.join_button, self.restore_button), logo=True)
        self._code = actions.overview.unsaved_recovery_code
        self.code_is_saved = QCheckBox(tr("I've saved it"))
        self.code_is_saved.toggled.connect(self._label_buttons)
        self._code_step: QWidget | None = None
        if self._code:
            self._code_step = self._add(tr("Save your recovery code"), RecoveryCode(self._code), self.code_is_saved)
        self.model = ModelPicker(actions, has_buttons=False)
        self._model_step = self._add(tr("Get the model"), self.model)
        self.assistants = AssistantList(actions, self._say, brief=True)
        about_assistants = tr("A connected assistant can save memories in Conch, and is given what it should know.")
        self._add(tr("Connect your assistants"), PlainText(about_assistants), self.assistants)
        self.scanner = Scanner(actions)
        about_files = tr("Assistants keep notes of their own, such as CLAUDE.md. Is something planted there already?")
        self._add(tr("Check what they remember now"), PlainText(about_files), self.scanner)
        self._import_step = self._add(tr("Bring in your memories"), *self._importing())
        self.login, self.shortcut = LoginSwitch(actions, self._say), ShortcutSwitch(actions, self._say)
        about_login = tr("Conch protects only the chats that it sees, so it works best if it is always running.")
        self._add(tr("Keep Conch at hand"), PlainText(about_login), self.login, self.shortcut)

    def _importing(self) -> list[QWidget]:
        self.about_found, self.found = PlainText(), FoundFiles()
        self.found_button = button(tr("Look through these…"), lambda: self.import_requested.emit(self.found.ticked))
        self.found.changed.connect(lambda: self.found_button.setEnabled(bool(self.found.ticked)))
        self.ask_button = button(tr("Ask a chat assistant what it knows…"), self.asking_requested.emit, "link")
        other = button(tr("Import a file or a list…"), lambda: self.import_requested.emit([]), "link")
        self._offer([])
        return [self.about_found, self.found, _links(self.found_button), _links(self.ask_button, other)]

    def _offer(self, paths: list[Path]) -> None:
        found = tr("Conch found these on this computer. You'll see each memory before it comes in.")
        others = tr("If ChatGPT, Claude or Gemini know you already, you needn't start again.")
        self.about_found.show_text(found if paths else others)
        self.found.offer(paths, ticked=True)
        self.found_button.setVisible(bool(paths))

    def _add(self, title: str, *parts: QWidget, logo: bool = False) -> QWidget:
        step = QScrollArea(widgetResizable=True)
        step.setAccessibleName(title)
        step.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        step.setWidget(panel(centred(*([Logo(56)] if logo else []), heading(title), *parts), "page"))
        self.steps.addWidget(step)
        return step

    def _drop_a_stale_code(self, overview: Overview) -> None:
        """A restored backup has its own code, and the one that was made for this computer opens nothing."""
        if self._code_step and self.steps.currentIndex() == 0 and overview.unsaved_recovery_code != self._code:
            self.steps.removeWidget(self._code_step)
            self._code_step.deleteLater()
            self._code_step = None
            self._go(0)

    def _next(self) -> None:
        if self._shows_the_code:
            saved = Reply(lambda _: self.go_on(), self._say)
            self._actions.do(self._actions.owner.keys.note_recovery_code_saved(), saved)
        elif self._offers_the_model:
            self.model.get()  # it carries on through the later steps
        else:
            self.go_on()

    @property
    def _shows_the_code(self) -> bool:
        return self.steps.currentWidget() is self._code_step

    @property
    def _offers_the_model(self) -> bool:
        return self.steps.currentWidget() is self._model_step and self.model.is_needed and self.model.problem.isHidden()

    def _label_buttons(self) -> None:
        step = self.steps.currentIndex()
        onward = tr("Done") if step == self.steps.count() - 1 else tr("Continue")
        self.next_button.setEnabled(not self._shows_the_code or self.code_is_saved.isChecked())
        self.next_button.setText(GET_IT if self._offers_the_model else onward)
        self.back_button.setVisible(step > 0)
        self.later_button.setVisible(self._shows_the_code or self._offers_the_model)

    def _go(self, by: int) -> None:
        step, count = self.steps.currentIndex() + by, self.steps.count()
        if step == count:
            self.finished.emit()
            return
        self.steps.setCurrentIndex(step)
        shown = cast(QWidget, self.steps.currentWidget())
        self._say("")
        self.place.show_text(tr("{place:,} of {count:,}", place=step + 1, count=count))
        self._label_buttons()
        if shown is self._import_step:
            self._actions.ask(self._actions.owner.transfer.find_sources(), Reply(self._offer))
        (self.later_button if self._shows_the_code else self.next_button).setFocus()
        announce(self, shown.accessibleName())


def _links(*buttons: QWidget) -> QWidget:
    return panel(column(*(row(each, None) for each in buttons), gap=4))


def _introduction() -> list[QWidget]:
    points = {
        tr("One memory for all your assistants"): tr("Tell one that you're vegetarian, and the others know it too."),
        tr("On guard against planted memories"): tr(
            "A web page or an email can talk an assistant into remembering something. When that seems to have "
            "happened, Conch asks you."
        ),
        tr("Yours, on this computer"): tr("It is encrypted here. You can see, change and erase all of it."),
    }
    return [
        panel(column(PlainText(point, bold=True), PlainText(about, muted=True), gap=2))
        for point, about in points.items()
    ]
