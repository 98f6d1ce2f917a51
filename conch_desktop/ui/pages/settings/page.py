"""Settings: a few short pages, and which sections each has."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QPushButton, QStackedWidget, QWidget

from conch_desktop.core.i18n import language, tr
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
from conch_desktop.ui.pages.settings.starting import StartingSection
from conch_desktop.ui.pages.settings.upkeep import UpkeepSection
from conch_desktop.ui.shell.actions import Actions, Reply
from conch_desktop.ui.widgets.plain_text import PlainText, heading
from conch_desktop.ui.widgets.scrolling import ScrollingPage
from conch_desktop.ui.widgets.theme import GAP, MARGIN, Button, column, panel, row, rule, tab


class SettingsPage(QFrame):
    """The Settings page."""

    def __init__(self, actions: Actions) -> None:
        super().__init__()
        self.setObjectName("page")
        self._actions = actions
        self.pages = QStackedWidget()
        self.tabs: dict[str, QPushButton] = {}
        self._add_pages(actions)
        top = panel(column(heading(tr("Settings")), row(*self.tabs.values(), None, gap=2)))
        top.setContentsMargins(MARGIN, MARGIN, MARGIN, GAP)
        self.setLayout(column(top, rule(), self.pages, gap=0))
        self.tabs["general"].click()
        actions.refreshed.connect(self._ask)
        actions.refreshed.emit(actions.overview)

    def _add_pages(self, actions: Actions) -> None:
        self.pause, self.starting = general.PauseSection(actions), StartingSection(actions)
        self.notices, self.phone = general.NoticesSection(actions), PhoneSection(actions)
        translated = tr("A language model made this translation. For English, start Conch with LANGUAGE=en.")
        notes = [] if language() == "en" else [PlainText(translated, muted=True)]
        self._add("general", tr("General"), self.pause, self.starting, self.notices, self.phone, *notes)

        self.level = LevelSection(actions)
        self._add("check", tr("The check"), self.level)
        self.extra_files, self.hosts = ExtraFilesSection(actions), HostsSection(actions)
        self._add("guard", tr("Files and sites"), self.extra_files, self.hosts)

        self.preferences, self.upkeep = general.PreferencesSection(actions), UpkeepSection(actions)
        self._add("memory", tr("Memory"), self.preferences, self.upkeep)

        usual_model, self.model = Section(tr("The model")), ModelPicker(actions)
        usual_model.arrange(self.model)
        self.second_look = SecondLookSection(actions)
        self._add("models", tr("Models"), usual_model, self.second_look)

        self.backups, self.export = BackupsSection(actions), ExportSection(actions)
        self.recovery, self.passphrase = RecoverySection(actions), PassphraseSection(actions)
        self._add("backups", tr("Backups"), self.backups, self.recovery, self.passphrase, self.export)

    def _add(self, name: str, title: str, *sections: QWidget) -> None:
        number = self.pages.addWidget(page := ScrollingPage(*sections))
        page.setAccessibleName(title)
        self.tabs[name] = tab(Button(title, "pill"), lambda: self._open(number))

    def _open(self, number: int) -> None:
        if self.pages.isAncestorOf(self.window().focusWidget() or self):
            self.setFocus()  # or Qt would hand it to the page's first control, where a stray key changes a setting
        self.pages.setCurrentIndex(number)

    def showEvent(self, event: QShowEvent) -> None:
        self._ask()

    def _ask(self) -> None:
        if self.isVisible():
            self._actions.ask(self._actions.owner.settings.state(), Reply(self._show))

    def _show(self, settings: SettingsState) -> None:
        self.preferences.show_preferences(settings.preferences)
        self.second_look.show_failure(settings.second_look_problem)
        self.phone.show_failure(self._actions.push_problem)
