"""The shortcut on X11 and on Windows, where the key press arrives among Qt's own events."""

import ctypes
import struct
import sys
from collections.abc import Callable
from ctypes import POINTER, c_uint8, c_uint32, c_void_p
from typing import Any

from PySide6.QtCore import QAbstractNativeEventFilter, QObject
from PySide6.QtGui import QGuiApplication

from conch_desktop.ui.platform.hotkey import Hotkey

_X_KEY_PRESS, _X_ASYNC = 2, 1
_X_ALT_AND_SUPER = 0x08 | 0x40
_X_LOCKS = (0, 0x02, 0x10, 0x12)  # to X, a key with Caps Lock or Num Lock on is another shortcut
_WM_HOTKEY, _WINDOWS_ID = 0x0312, 1
_WINDOWS_ALT_AND_WIN_ONCE = 0x0001 | 0x0008 | 0x4000


class _Watcher(QAbstractNativeEventFilter):
    def __init__(self, look_at: Callable[[int], None]) -> None:
        super().__init__()
        self._look_at = look_at

    def nativeEventFilter(self, kind: object, message: int, /) -> object:
        self._look_at(int(message))
        return False, 0  # Qt learns the time of the press from it, which lets the panel take the focus


class _NativeHotkey(Hotkey):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._application: Any = QGuiApplication.instance()
        self._watcher = _Watcher(self._look_at)

    def claim(self) -> None:
        if self._grab():
            self._application.installNativeEventFilter(self._watcher)
        else:
            self._ungrab()
            self.refused.emit()

    def release(self) -> None:
        self._application.removeNativeEventFilter(self._watcher)
        self._ungrab()

    def _grab(self) -> bool:
        raise NotImplementedError

    def _ungrab(self) -> None:
        raise NotImplementedError

    def _look_at(self, event: int) -> None:
        """`event` is the address of the system's own structure."""
        raise NotImplementedError


class _Screens(ctypes.Structure):
    _fields_ = (("root", POINTER(c_uint32)), ("left", ctypes.c_int), ("index", ctypes.c_int))


class X11Hotkey(_NativeHotkey):
    """A grab of the keys, on Qt's own connection to the X server."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._connection = c_void_p(self._application.nativeInterface().connection())
        xcb = self._xcb = ctypes.CDLL("libxcb.so.1")
        xcb.xcb_get_setup.restype = xcb.xcb_request_check.restype = c_void_p
        xcb.xcb_setup_roots_iterator.restype = _Screens
        self._root = xcb.xcb_setup_roots_iterator(c_void_p(xcb.xcb_get_setup(self._connection))).root[0]
        keys = ctypes.CDLL("libxcb-keysyms.so.1")
        keys.xcb_key_symbols_alloc.restype, keys.xcb_key_symbols_get_keycode.restype = c_void_p, POINTER(c_uint8)
        symbols = c_void_p(keys.xcb_key_symbols_alloc(self._connection))
        codes = keys.xcb_key_symbols_get_keycode(symbols, ord("c"))
        self._key = codes[0] if codes else 0  # a layout may have no such key
        keys.xcb_key_symbols_free(symbols)

    def _grab(self) -> bool:
        def is_granted(locks: int) -> bool:
            shortcut = (self._root, _X_ALT_AND_SUPER | locks, self._key)
            request = self._xcb.xcb_grab_key_checked(self._connection, False, *shortcut, _X_ASYNC, _X_ASYNC)
            return not self._xcb.xcb_request_check(self._connection, request)

        return bool(self._key) and all(map(is_granted, _X_LOCKS))

    def _ungrab(self) -> None:
        for locks in _X_LOCKS:
            self._xcb.xcb_ungrab_key(self._connection, self._key, self._root, _X_ALT_AND_SUPER | locks)
        self._xcb.xcb_flush(self._connection)

    def _look_at(self, event: int) -> None:
        kind, key, held = struct.unpack("BB26xH", ctypes.string_at(event, 30))
        if (kind, key, held & _X_ALT_AND_SUPER) == (_X_KEY_PRESS, self._key, _X_ALT_AND_SUPER):
            self.pressed.emit("")


if sys.platform == "win32":
    from ctypes import wintypes

    class WindowsHotkey(_NativeHotkey):
        """A hot key of the UI thread."""

        def _grab(self) -> bool:
            return bool(ctypes.windll.user32.RegisterHotKey(None, _WINDOWS_ID, _WINDOWS_ALT_AND_WIN_ONCE, ord("C")))

        def _ungrab(self) -> None:
            ctypes.windll.user32.UnregisterHotKey(None, _WINDOWS_ID)

        def _look_at(self, event: int) -> None:
            message = wintypes.MSG.from_address(event)
            if (message.message, message.wParam) == (_WM_HOTKEY, _WINDOWS_ID):
                self.pressed.emit("")
