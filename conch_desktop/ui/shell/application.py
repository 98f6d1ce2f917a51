"""Starting and stopping Qt as a command should: a sentence instead of an abort, and a clean SIGTERM."""

import os
import signal
import socket
import sys
from collections.abc import Callable

from PySide6.QtCore import QEventLoop, QSocketNotifier, QTimer, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from conch_desktop.ui.platform.language import translate_qts_own_words

_POLL_MS = 50
_NO_PLATFORM = "Conch can't open this screen: check DISPLAY, and the libraries that docs/installing.md lists."
# What the offscreen platform says when a window is sized or raised, or a tray icon is made.
_OFFSCREEN_CHATTER = ("This plugin does not support", "QObject::connect: No such signal QPlatformNativeInterface")


def create_application() -> QApplication:
    qInstallMessageHandler(_while_starting)
    app = QApplication(["conch-desktop"])
    qInstallMessageHandler(_while_running)
    app.setApplicationName("Conch")
    app.setDesktopFileName("conch-desktop")
    app.setQuitOnLastWindowClosed(False)
    translate_qts_own_words(app)
    _quit_on_signals(app)
    return app


def _while_starting(kind: QtMsgType, _context: object, _message: str) -> None:
    if kind == QtMsgType.QtFatalMsg:
        print(_NO_PLATFORM, file=sys.stderr, flush=True)
        os._exit(1)  # Qt aborts as soon as this returns


def _while_running(_kind: QtMsgType, _context: object, message: str) -> None:
    if not message.startswith(_OFFSCREEN_CHATTER):
        print(message, file=sys.stderr)


def _quit_on_signals(app: QApplication) -> None:
    """Python runs signal handlers only between its own instructions, so a socket wakes the idle event loop."""
    ends = socket.socketpair()
    ends[1].setblocking(False)
    signal.set_wakeup_fd(ends[1].fileno())
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: None)

    def leave() -> None:
        ends[0].recv(64)
        app.exit(0)

    QSocketNotifier(ends[0].fileno(), QSocketNotifier.Type.Read, app).activated.connect(leave)


class Interrupted(Exception):
    """The app was told to quit while something waited."""


def wait_for(condition: Callable[[], bool], seconds: float) -> bool:
    loop, tick = QEventLoop(), QTimer(interval=_POLL_MS)
    tick.timeout.connect(lambda: loop.exit(1))
    tick.start()
    for _ in range(round(seconds * 1000 / _POLL_MS)):
        if condition():
            return True
        if loop.exec() != 1:
            raise Interrupted
    return condition()
