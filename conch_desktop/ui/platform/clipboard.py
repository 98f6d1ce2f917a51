"""Copying a secret: it is marked so that clipboard managers don't keep it, and cleared after a while."""

from functools import partial

from PySide6.QtCore import QMimeData, QTimer
from PySide6.QtGui import QGuiApplication

CLEAR_MS = 60_000
_MARKS = {
    "x-kde-passwordManagerHint": b"secret",  # KDE's Klipper, and the other managers on Linux
    "application/x-nspasteboard-concealed-type": b"1",  # macOS
    "ExcludeClipboardContentFromMonitorProcessing": b"1",  # Windows, with the next two
    "CanIncludeInClipboardHistory": bytes(4),
    "CanUploadToCloudClipboard": bytes(4),
}


def copy_text(text: str, *, is_secret: bool) -> None:
    (copy_secret if is_secret else QGuiApplication.clipboard().setText)(text)


def copy_secret(secret: str) -> None:
    data = QMimeData()
    data.setText(secret)
    for kind, value in _MARKS.items():
        data.setData(kind, value)
    clipboard = QGuiApplication.clipboard()
    clipboard.setMimeData(data)
    QTimer.singleShot(CLEAR_MS, clipboard, partial(_clear, secret))
    if application := QGuiApplication.instance():
        application.aboutToQuit.connect(partial(_clear, secret))


def _clear(secret: str) -> None:
    """Unless the person has copied something else since."""
    if (clipboard := QGuiApplication.clipboard()).text() == secret:
        clipboard.clear()
