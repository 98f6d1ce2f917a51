"""Speaking the system's language, in Conch's own words and in Qt's."""

import os

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QTranslator

from conch_desktop.core.i18n import language


def follow_the_systems_language() -> None:
    """Call it before anything is translated. gettext reads variables that macOS and Windows don't give an app."""
    os.environ.setdefault("LANGUAGE", QLocale(QLocale.system().uiLanguages()[0]).name())


def translate_qts_own_words(application: QCoreApplication) -> None:
    """Those in file dialogs, and in a text box's menu."""
    translator = QTranslator(application)
    if translator.load(f"qtbase_{language()}", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)):
        application.installTranslator(translator)
