"""The first run: a few short steps, each of which can be skipped."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QScrollArea, QStackedWidget, QWidget

from conch_desktop.core.i18n import tr
from conch_desktop.ui.pages.assistants import AssistantList
from conch_desktop.ui.pages.files import Scanner
from conch_desktop.ui.pages.settings.general import LoginSwitch
from conch_desktop.ui.pages.settings.model import GET_IT, ModelPicker
from conch_desktop.ui.shell.actions import Actions, Reply
from conch_desktop.ui.widgets.plain_text import PlainText, heading
from conch_desktop.ui.widgets.recovery import RecoveryCode
from conch_desktop.ui.widgets.theme import MARGIN, Logo, announce, button, centred, column, panel, row


class Welcome(QFrame):
    """The steps of the first run."""

    finished = Signal()
    restore_requested = Signal()
    join_requested = Signal()

    def __init__(self, actions: Actions) -> None:
        super().__init__()
        self.setObjectName("page")
        self._actions = actions
        self.steps, self._titles = QStackedWidget(), list[str]()
        self.outcome, self.place = PlainText(bold=True), PlainText(muted=True)
        self.assistants = AssistantList(actions, self._say, brief=True)
        self.model, self.login = (
            ModelPicker(actions, has_buttons=False),
            LoginSwitch(actions, self._say),
        )
        restore = button(tr("I have a backup from another computer…"), self.restore_requested.emit, "link")
        self.join_button = button(tr("I sync Conch on another computer…"), self.join_requested.emit, "link")
        elsewhere = panel(column(row(self.join_button, None), row(restore, None), gap=4))
        self._add(tr("Welcome to Conch"), *_introduction(), elsewhere, logo=True)
        code = actions.overview.unsaved_recovery_code
        self._code_step = self._add(tr("Save your recovery code"), RecoveryCode(code)) if code else -1
        self._model_step = self._add(tr("Get the model"), self.model)
        about_assistants = tr("Conch shows you each change to an assistant's settings before it makes it.")
        self._add(tr("Connect your assistants"), PlainText(about_assistants), self.assistants)
        self.scanner = Scanner(actions)
        about_files = tr("Assistants keep notes of their own, such as CLAUDE.md. Is something planted there already?")
        self._add(tr("Check what they remember now"), PlainText(about_files), self.scanner)
        about_login = tr("Assistants start Conch when they need to save something. Running already, it misses nothing.")
        self._add(tr("Start at login"), PlainText(about_login), self.login)
        self.skip_all_button = button(tr("Skip setup"), self.finished.emit, "link")
        self.back_button, self.later_button = (
            button(tr("Back"), lambda: self._go(-1)),
            button(tr("Later"), lambda: self._go(1)),
        )
        self.next_button = button("", self._next, "accent")
        buttons = row(
            self.place, self.skip_all_button, None, self.back_button, self.later_button, self.next_button, gap=12
        )
        footer = panel(column(self.outcome, buttons), "footer", margins=(MARGIN, 14))
        layout = column(self.steps, footer, gap=0)
        layout.setStretchFactor(self.steps, 1)
        self.setLayout(layout)
        self.model.changed.connect(self._label_buttons)
        self._go(0)

    def _add(self, title: str, *parts: QWidget, logo: bool = False) -> int:
        area = QScrollArea(widgetResizable=True)
        area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        area.setWidget(panel(centred(*([Logo(56)] if logo else []), heading(title), *parts), "page"))
        self._titles.append(title)
        return self.steps.addWidget(area)

    def _say(self, outcome: object) -> None:
        self.outcome.show_text(str(outcome))
        self.outcome.setVisible(bool(outcome))
        if outcome:
            announce(self, str(outcome))

    def _next(self) -> None:
        if self.steps.currentIndex() == self._code_step:
            self._actions.do(
                self._actions.owner.keys.note_recovery_code_saved(), Reply(lambda _: self._go(1), self._say)
            )
        elif self._offers_the_model:
            self.model.get()  # it carries on through the later steps
        else:
            self._go(1)

    @property
    def _offers_the_model(self) -> bool:
        return self.steps.currentIndex() == self._model_step and self.model.is_needed and self.model.problem.isHidden()

    def _label_buttons(self) -> None:
        step = self.steps.currentIndex()
        onward = tr("Done") if step == self.steps.count() - 1 else tr("Continue")
        if step == self._code_step:
            onward = tr("I've saved it")
        self.next_button.setText(GET_IT if self._offers_the_model else onward)
        self.back_button.setVisible(step > 0)
        self.later_button.setVisible(step == self._code_step or self._offers_the_model)

    def _go(self, by: int) -> None:
        step, count = self.steps.currentIndex() + by, self.steps.count()
        if step == count:
            self.finished.emit()
            return
        self.steps.setCurrentIndex(step)
        self._say("")
        self.place.show_text(tr("{place:,} of {count:,}", place=step + 1, count=count))
        self._label_buttons()
        # A run of key presses must not say that the code was saved.
        (self.later_button if step == self._code_step else self.next_button).setFocus()
        announce(self, self._titles[step])


def _introduction() -> list[QWidget]:
    points = {
        tr("One memory for all your assistants"): tr("Tell one that you're vegetarian, and the others know it too."),
        tr("On guard against planted memories"): tr(
            "When a memory looks planted by a page or an email, Conch asks you."
        ),
        tr("Yours, on this computer"): tr("It is encrypted here. You can see, change and erase all of it."),
    }
    return [
        panel(column(PlainText(point, bold=True), PlainText(about, muted=True), gap=2))
        for point, about in points.items()
    ]
