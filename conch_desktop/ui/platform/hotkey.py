"""The quick panel's shortcut, which works whichever program is in front. Each kind of desktop has its own way."""

import os
import sys

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication

# Not Ctrl+Alt with a letter: on many keyboards that is AltGr, and types a character.
KEYS = {"win32": "Win+Alt+C", "darwin": "Cmd+Option+C"}.get(sys.platform, "Super+Alt+C")


class Hotkey(QObject):
    """By itself it is for a desktop that gives no program a shortcut."""

    pressed = Signal(str)  # the desktop's activation token, if it has those
    refused = Signal()

    def claim(self) -> None:
        self.refused.emit()

    def release(self) -> None:
        pass


def hotkey_of_this_desktop(parent: QObject) -> Hotkey:
    platform = QGuiApplication.platformName()
    if sys.platform == "win32" and platform == "windows":
        from conch_desktop.ui.platform.native_hotkeys import WindowsHotkey

        return WindowsHotkey(parent)
    if sys.platform == "linux" and (platform.startswith("wayland") or os.environ.get("WAYLAND_DISPLAY")):
        from conch_desktop.ui.platform.portal_hotkey import PortalHotkey

        return PortalHotkey(parent)
    if platform == "xcb":
        from conch_desktop.ui.platform.native_hotkeys import X11Hotkey

        return X11Hotkey(parent)
    return Hotkey(parent)
