"""The small sections: pause, preferences and notifications."""

from functools import partial

from PySide6.QtWidgets import QCheckBox

from conch_desktop.core.i18n import tr
from conch_desktop.service.owner.memories import Overview
from conch_desktop.service.owner.settings import PREFERENCE_CHOICES
from conch_desktop.ui.pages.settings.section import Section, form
from conch_desktop.ui.shell.actions import Actions, Reply
from conch_desktop.ui.widgets import phrases
from conch_desktop.ui.widgets.plain_text import PlainText
from conch_desktop.ui.widgets.theme import Choice, announce, button, row, show_switched, when_switched

_PROFILE_SIZES = (1500, 2500, 4000, 6000, 8000)
_PREFERENCES = {
    "length": tr("Length"),
    "format": tr("Format"),
    "units": tr("Units"),
    "currency": tr("Currency"),
    "language": tr("Language"),
}
_VALUES = {
    "short": tr("Short answers"),
    "standard": tr("Ordinary length"),
    "detailed": tr("Detailed answers"),
    "prose": tr("Prose"),
    "bullets": tr("Bullet points"),
    "table": tr("Tables where they fit"),
    "metric": tr("Metric"),
    "imperial": tr("Imperial"),
}


class PauseSection(Section):
    """Pauses the memory for a while."""

    def __init__(self, actions: Actions) -> None:
        super().__init__(tr("Remembering"))
        self.state = PlainText()
        self.button = button("", lambda: actions.pause_or_resume(Reply(self._announce, self.say)))
        self.arrange(row(self.state, self.button, grow=self.state))
        actions.refreshed.connect(self._show)

    def _show(self, overview: Overview) -> None:
        until = phrases.clock_time(overview.options.paused_until)
        paused = tr("Paused until {time}. Assistants can recall, but save nothing.", time=until)
        self.state.show_text(paused if overview.is_paused else tr("Assistants can save memories."))
        self.button.setText(tr("Resume now") if overview.is_paused else tr("Pause for an hour"))

    def _announce(self, _: object) -> None:
        announce(self, self.state.text())


class PreferencesSection(Section):
    """Shows and sets the typed preferences."""

    def __init__(self, actions: Actions) -> None:
        super().__init__(tr("Preferences"))
        self._actions = actions
        self.choices: dict[str, Choice] = {}
        for name, values in PREFERENCE_CHOICES.items():
            labels = {value: _VALUES.get(value, value) for value in values}
            self.choices[name] = Choice(_PREFERENCES[name], {"": tr("No preference"), **labels})
            self.choices[name].activated.connect(partial(self._choose, name))
        about = tr("Every assistant is told these. They also follow what you ask one to remember.")
        sizes = {str(size): tr("Up to {count:,} characters", count=size) for size in _PROFILE_SIZES}
        self.profile_size = Choice(tr("A chat's profile"), sizes)
        self.profile_size.activated.connect(self._choose_size)
        self.arrange(PlainText(about, muted=True), form(*self.choices.values(), self.profile_size))
        actions.refreshed.connect(lambda now: self.profile_size.show_value(str(now.options.profile_characters)))

    def _choose_size(self) -> None:
        self._actions.set_option("profile_characters", int(self.profile_size.currentData()), Reply(failed=self.say))

    def show_preferences(self, preferences: dict[str, str]) -> None:
        for name, choice in self.choices.items():
            choice.show_value(preferences.get(name, ""))

    def _choose(self, name: str, _index: int) -> None:
        saved = Reply(lambda _: announce(self, tr("Saved your preference.")), self.say)
        self._actions.ask(self._actions.owner.settings.prefer(name, self.choices[name].currentData()), saved)


class NoticesSection(Section):
    """Chooses which notifications appear."""

    def __init__(self, actions: Actions) -> None:
        super().__init__(tr("Notifications"))
        self._actions = actions
        self.switches = {
            "notify_waiting": QCheckBox(tr("When a memory waits for your OK")),
            "notify_saved": QCheckBox(tr("When one is saved in other words than yours")),
        }
        for name, switch in self.switches.items():
            when_switched(switch, partial(self._set, name))
        self.arrange(
            PlainText(tr("They give only a count, never a memory's words."), muted=True), *self.switches.values()
        )
        actions.refreshed.connect(self._show)

    def _show(self, overview: Overview) -> None:
        for name, switch in self.switches.items():
            show_switched(switch, getattr(overview.options, name))

    def _set(self, name: str) -> None:
        self._actions.set_option(name, self.switches[name].isChecked(), Reply(failed=self.say))
