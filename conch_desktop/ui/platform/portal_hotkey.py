"""The shortcut on Wayland, through the GlobalShortcuts portal. The desktop asks the person, who may pick other keys."""

from typing import Any

from jeepney import DBusAddress, HeaderFields, MatchRule, MessageType, new_method_call
from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication

from conch_desktop.core.i18n import tr
from conch_desktop.ui.platform.hotkey import Hotkey
from conch_desktop.ui.platform.session_bus import SessionBus

_NAME = "org.freedesktop.portal.Desktop"
_PORTAL = DBusAddress("/org/freedesktop/portal/desktop", _NAME, "org.freedesktop.portal.GlobalShortcuts")
_REGISTRY = _PORTAL.with_interface("org.freedesktop.host.portal.Registry")


class PortalHotkey(Hotkey):
    """The shortcut lasts as long as its connection to the bus."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._bus = SessionBus(self, [MatchRule(type="signal", sender=_NAME)])
        self._bus.received.connect(self._handle)
        self._bus.lost.connect(self.refused)
        self._awaited: int | None = None

    def claim(self) -> None:
        # Newer portals must be told which program this is. Older ones answer with an error, which does no harm.
        self._bus.send(new_method_call(_REGISTRY, "Register", "sa{sv}", (QGuiApplication.desktopFileName(), {})))
        self._call("CreateSession", "a{sv}", {"handle_token": ("s", "create"), "session_handle_token": ("s", "conch")})

    def release(self) -> None:
        self._bus.close()

    def _call(self, method: str, signature: str, *arguments: object) -> None:
        self._awaited = self._bus.send(new_method_call(_PORTAL, method, signature, arguments))

    def _handle(self, message: Any) -> None:
        fields = message.header.fields
        if message.header.message_type is MessageType.error and fields[HeaderFields.reply_serial] == self._awaited:
            self.refused.emit()
        elif fields.get(HeaderFields.member) == "Activated":
            self.pressed.emit(message.body[3].get("activation_token", ("s", ""))[1])
        elif fields.get(HeaderFields.member) == "Response":
            self._take_response(*message.body)

    def _take_response(self, failure: int, results: dict[str, Any]) -> None:
        if failure:
            self.refused.emit()
        elif "session_handle" in results:
            quick = {"description": ("s", tr("Conch: find or add")), "preferred_trigger": ("s", "LOGO+ALT+c")}
            arguments = (results["session_handle"][1], [("quick", quick)], "", {"handle_token": ("s", "bind")})
            self._call("BindShortcuts", "oa(sa{sv})sa{sv}", *arguments)
