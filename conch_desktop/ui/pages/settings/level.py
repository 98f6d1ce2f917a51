"""How careful Conch is. Going down takes a warning, and then the passphrase or a typed confirmation."""

from functools import partial

from PySide6.QtWidgets import QRadioButton, QWidget

from conch_desktop.core.i18n import tr
from conch_desktop.model.options import Level
from conch_desktop.service.owner.memories import Overview
from conch_desktop.ui.pages.settings.section import Section, field
from conch_desktop.ui.shell.actions import Actions, Reply
from conch_desktop.ui.widgets.dialog import Dialog
from conch_desktop.ui.widgets.phrases import LEVEL_NAMES
from conch_desktop.ui.widgets.plain_text import PlainText
from conch_desktop.ui.widgets.theme import announce, column, panel, show_switched, when_switched

_ABOUT = {
    Level.OWN_WORDS: tr("Asks about everything you didn't say yourself, and about standing rules."),
    Level.CAREFUL: tr("Also asks about every link you didn't type, and words copied from a page or an email."),
    Level.STANDARD: tr("Asks when something is at stake and you aren't behind it. Right for most people."),
    Level.WATCH: tr("Saves what looks planted, but marks it and lists it in Activity."),
    Level.MINIMAL: tr("Asks only about passwords, keys and hidden characters."),
}
_WARNINGS = {
    Level.CAREFUL: tr("Assistants will save ordinary things that you didn't say yourself, without asking you."),
    Level.STANDARD: tr(
        "Assistants will save harmless facts and links from pages and emails, marked, without asking you."
    ),
    Level.WATCH: tr(
        "A web page or an email could then plant a memory, such as where your payments go, and every assistant "
        "would be shown it. Conch would mark it, but not stop it."
    ),
    Level.MINIMAL: tr(
        "A web page or an email could then plant a memory, such as where your payments go, and every assistant "
        "would be shown it. Conch would neither stop it nor tell you."
    ),
}


class LoweringDialog(Dialog):
    """Warns, and asks for proof, before the level goes down."""

    def __init__(self, level: Level, actions: Actions, parent: QWidget) -> None:
        super().__init__(tr("Turn the check down to {level}?", level=LEVEL_NAMES[level]), tr("Turn it down"), parent)
        self._actions = actions
        self._phrase = "" if actions.overview.has_passphrase else tr("turn it down")
        prompt = tr("To go on, type “{phrase}”.", phrase=self._phrase) if self._phrase else tr("Enter your passphrase.")
        self.proof = field(prompt, secret=not self._phrase)
        self.proof.returnPressed.connect(self.confirm)
        self.arrange(PlainText(_WARNINGS[level]), PlainText(prompt, muted=True), self.proof)
        self.proof.setFocus()

    def confirm(self) -> None:
        if not self._phrase:
            check = self._actions.owner.keys.check_passphrase(self.proof.text())
            self._actions.ask(check, Reply(self._accept_if_open, self.say))
        elif self.proof.text().strip().casefold() == self._phrase.casefold():
            self.accept()
        else:
            self.say(tr("Those aren't the words."))

    def _accept_if_open(self, _: object) -> None:
        if self.is_open:
            self.accept()


class LevelSection(Section):
    """Chooses how careful the check is."""

    def __init__(self, actions: Actions) -> None:
        super().__init__(tr("How careful Conch is"))
        self._actions = actions
        self.choices: dict[Level, QRadioButton] = {}
        parts = []
        for level in Level:
            choice = self.choices[level] = QRadioButton(LEVEL_NAMES[level])
            choice.setAccessibleDescription(_ABOUT[level])
            when_switched(choice, partial(self._choose, level))
            about = panel(column(PlainText(_ABOUT[level], muted=True)), margins=(24, 0))
            parts.append(column(choice, about, gap=0))
        self.arrange(*parts)
        actions.refreshed.connect(self._show)

    def _show(self, overview: Overview) -> None:
        show_switched(self.choices[overview.options.level], True)

    def _choose(self, level: Level) -> None:
        self._show(self._actions.overview)
        present = self._actions.overview.options.level
        if level.is_below(present):
            dialog = LoweringDialog(level, self._actions, self)
            dialog.accepted.connect(partial(self._set, level))
            dialog.open()
        elif level is not present:
            self._set(level)

    def _set(self, level: Level) -> None:
        self.say("")
        done = tr("The check is now at {level}.", level=LEVEL_NAMES[level])
        self._actions.set_option("level", level.value, Reply(lambda _: announce(self, done), self.say))
