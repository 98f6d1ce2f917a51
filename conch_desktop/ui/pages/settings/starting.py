"""Having Conch at hand: starting at login, and the quick panel's shortcut."""

from collections.abc import Callable

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QWidget

from conch_desktop.core.i18n import tr
from conch_desktop.service.owner.settings import own_command
from conch_desktop.ui.pages.settings.section import Section
from conch_desktop.ui.platform import hotkey, login
from conch_desktop.ui.shell.actions import Actions, Reply
from conch_desktop.ui.widgets.plain_text import PlainText
from conch_desktop.ui.widgets.theme import column, show_switched, when_switched


class LoginSwitch(QCheckBox):
    """The tick for starting Conch at login."""

    def __init__(self, actions: Actions, say: Callable[[str], None]) -> None:
        super().__init__(tr("Start Conch when I log in"))
        self._command = [*own_command(windowless=True), "--background", "--home", str(actions.owner.home)]
        self._actions, self._say = actions, say
        when_switched(self, self._set)

    def showEvent(self, event: QShowEvent) -> None:
        show_switched(self, login.starts_at_login())

    def _set(self) -> None:
        try:
            login.start_at_login(self._command if self.isChecked() else None)
        except OSError as error:
            self._say(tr("Conch couldn't change that: {cause}.", cause=error.strerror))
            show_switched(self, login.starts_at_login())
        else:
            self._actions.do(
                self._actions.owner.settings.note("login-on" if self.isChecked() else "login-off"), Reply()
            )


class ShortcutSwitch(QWidget):
    """The tick for the quick panel's shortcut, and why the desktop refused it, if it did."""

    def __init__(self, actions: Actions, say: Callable[[str], None]) -> None:
        super().__init__()
        self._actions = actions
        self.tick = QCheckBox(tr("Open the quick panel with {keys}", keys=hotkey.KEYS))
        when_switched(
            self.tick,
            lambda: actions.set_option("has_shortcut", self.tick.isChecked(), Reply(failed=lambda e: say(str(e)))),
        )
        self.note = PlainText(muted=True)
        self.setLayout(column(self.tick, self.note, gap=6))
        actions.refreshed.connect(self._show)
        self._show()

    def _show(self) -> None:
        show_switched(self.tick, self._actions.overview.options.has_shortcut)
        refused = tr(
            "The desktop didn't give Conch these keys. In its keyboard settings, you can give a shortcut to the "
            "command “conch-desktop quick”."
        )
        about = tr("The quick panel finds, copies or adds a memory, whatever you are doing.")
        self.note.show_text(refused if self._actions.shortcut_was_refused else about)


class StartingSection(Section):
    """Holds both ticks."""

    def __init__(self, actions: Actions) -> None:
        super().__init__(tr("Keep Conch at hand"))
        self.login, self.shortcut = LoginSwitch(actions, self.say), ShortcutSwitch(actions, self.say)
        self.arrange(self.login, self.shortcut)
