"""The sections, in order."""

from PySide6.QtGui import QShowEvent

from conch_desktop.core.i18n import tr
from conch_desktop.service.owner.settings import SettingsState
from conch_desktop.ui.pages.settings import general
from conch_desktop.ui.pages.settings.copies import BackupsSection, ExportSection
from conch_desktop.ui.pages.settings.keys import PassphraseSection, RecoverySection
from conch_desktop.ui.pages.settings.level import LevelSection
from conch_desktop.ui.pages.settings.lists import ExtraFilesSection, HostsSection
from conch_desktop.ui.pages.settings.model import ModelPicker
from conch_desktop.ui.pages.settings.phone import PhoneSection
from conch_desktop.ui.pages.settings.second_look import SecondLookSection
from conch_desktop.ui.pages.settings.section import Section
from conch_desktop.ui.pages.settings.upkeep import UpkeepSection
from conch_desktop.ui.shell.actions import Actions, Reply
from conch_desktop.ui.widgets.plain_text import heading
from conch_desktop.ui.widgets.scrolling import ScrollingPage


class SettingsPage(ScrollingPage):
    """The Settings page."""

    def __init__(self, actions: Actions) -> None:
        self.pause, self.level = general.PauseSection(actions), LevelSection(actions)
        self.preferences = general.PreferencesSection(actions)
        search, self.model = Section(tr("The model")), ModelPicker(actions)
        search.arrange(self.model)
        self.second_look = SecondLookSection(actions)
        self.notices, self.phone = general.NoticesSection(actions), PhoneSection(actions)
        self.login, self.recovery = general.LoginSection(actions), RecoverySection(actions)
        self.passphrase = PassphraseSection(actions)
        self.upkeep = UpkeepSection(actions)
        self.backups, self.export = BackupsSection(actions), ExportSection(actions)
        checking = (self.pause, self.level, self.preferences, search, self.second_look, self.upkeep)
        self.extra_files, self.hosts = ExtraFilesSection(actions), HostsSection(actions)
        sections: tuple[Section, ...] = (
            *checking,
            self.extra_files,
            self.hosts,
            self.notices,
            self.phone,
            self.login,
            self.recovery,
            self.passphrase,
        )
        sections += (self.backups, self.export)
        super().__init__(heading(tr("Settings")), *sections)
        self._actions = actions
        actions.refreshed.connect(self._ask)
        actions.refreshed.emit(actions.overview)

    def showEvent(self, event: QShowEvent) -> None:
        self._ask()

    def _ask(self) -> None:
        if self.isVisible():
            self._actions.ask(self._actions.owner.settings.state(), Reply(self._show))

    def _show(self, settings: SettingsState) -> None:
        self.preferences.show_preferences(settings.preferences)
        self.second_look.show_failure(settings.second_look_problem)
        self.phone.show_failure(self._actions.push_problem)
