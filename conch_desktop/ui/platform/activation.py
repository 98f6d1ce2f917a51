"""Bringing a window to the front, where the desktop must agree to that."""

import os
import sys
import time
from collections.abc import Callable

from PySide6.QtCore import QProcessEnvironment, Qt
from PySide6.QtWidgets import QApplication

_STARTING_SECONDS = 3


def use_activation_token(token: str) -> None:
    """On Wayland only a token from the person's click lets a window be raised. Qt spends it on the next one."""
    if token and token.isascii() and token.isprintable():
        os.environ["XDG_ACTIVATION_TOKEN"] = token


def has_activation_token() -> bool:
    """Qt unsets the variable when it spends the token, which `os.environ` never learns."""
    is_wayland = QApplication.platformName().startswith("wayland")
    return is_wayland and QProcessEnvironment.systemEnvironment().contains("XDG_ACTIVATION_TOKEN")


def when_opened_again(application: QApplication, show: Callable[[], None]) -> None:
    """On macOS, opening an app that is running starts no process. It only makes the app active."""
    started = time.monotonic()

    def note(state: Qt.ApplicationState) -> None:
        has_a_window = any(each.isVisible() for each in application.topLevelWidgets())
        is_running = time.monotonic() - started > _STARTING_SECONDS
        if state == Qt.ApplicationState.ApplicationActive and is_running and not has_a_window:
            show()

    if sys.platform == "darwin":
        application.applicationStateChanged.connect(note)
