"""The Linux desktop's notification service, over D-Bus. It never waits for a reply.

Qt's tray draws its own balloon on some desktops, and QtDBus can't send the unsigned id that Notify takes.
"""

from typing import Any

from jeepney import DBusAddress, HeaderFields, MatchRule, MessageType, new_method_call
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication

from conch_desktop.core.i18n import tr
from conch_desktop.core.resources import resource_path
from conch_desktop.ui.platform.activation import use_activation_token
from conch_desktop.ui.platform.session_bus import SessionBus

_NAME = "org.freedesktop.Notifications"
_SERVICE = DBusAddress("/org/freedesktop/Notifications", bus_name=_NAME, interface=_NAME)
_LOW_URGENCY, _NORMAL_URGENCY = 0, 1


class NotificationService(QObject):
    """Keeps one notification for each topic, and replaces it in place."""

    clicked = Signal(str)
    closed = Signal(str)
    failed = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        restarts = MatchRule(type="signal", sender="org.freedesktop.DBus", member="NameOwnerChanged")
        restarts.add_arg_condition(0, _NAME)
        self._bus = SessionBus(self, [MatchRule(type="signal", sender=_NAME, interface=_NAME), restarts])
        self._bus.received.connect(self._handle)
        self._bus.lost.connect(self._forget_all)
        self._shown: dict[str, int] = {}
        self._awaited: dict[int, str] = {}

    def show(self, topic: str, title: str, body: str, *, quiet: bool) -> None:
        hints: dict[str, tuple[str, object]] = {
            "urgency": ("y", _LOW_URGENCY if quiet else _NORMAL_URGENCY),
            "suppress-sound": ("b", quiet),
        }
        hints["desktop-entry"] = ("s", QGuiApplication.desktopFileName())
        icon, replaces = resource_path("conch.svg"), self._shown.get(topic, 0)
        arguments = ("Conch", replaces, icon, title, body, ["default", tr("Open")], hints, -1)
        if serial := self._bus.send(new_method_call(_SERVICE, "Notify", "susssasa{sv}i", arguments)):
            self._awaited[serial] = topic
        else:
            self.failed.emit(topic)

    def withdraw(self, topic: str) -> None:
        if topic in self._shown:
            self._bus.send(new_method_call(_SERVICE, "CloseNotification", "u", (self._shown.pop(topic),)))

    def _forget_all(self) -> None:
        self._shown.clear()
        self._awaited.clear()

    def _handle(self, message: Any) -> None:
        fields = message.header.fields
        if topic := self._awaited.pop(fields.get(HeaderFields.reply_serial), None):
            if message.header.message_type is MessageType.error:
                self.failed.emit(topic)
            else:
                self._shown[topic] = message.body[0]
            return
        member = fields.get(HeaderFields.member)
        for topic, shown_id in list(self._shown.items()):
            is_ours = message.body[:1] == (shown_id,)
            if member == "ActivationToken" and is_ours:  # it comes just before the click
                use_activation_token(message.body[1])
            elif member == "ActionInvoked" and is_ours:
                self.clicked.emit(topic)
            elif member == "NameOwnerChanged" or (member == "NotificationClosed" and is_ours):
                del self._shown[topic]
                self.closed.emit(topic)
