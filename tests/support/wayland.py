"""A Wayland desktop of the tests' own: headless sway, mako, a pointer, a session bus and a keyring. It has no tray."""

import json
import os
import socket
import struct

from jeepney import DBusAddress, HeaderFields, MatchRule, message_bus, new_method_return, new_signal

from tests.support.desk import Session
from tests.support.process import PATIENCE, wait_for

PROGRAMS = ("sway", "swaymsg", "mako", "grim", "gnome-keyring-daemon", "dbus-daemon")
_NOTIFICATIONS = "org.freedesktop.Notifications"
_WIDTH, _HEIGHT = 1280, 800
_NOTIFICATION_COLOUR = "204060"
_NOBODY = 65534
# By default sway only marks a window as urgent when it spends a token, so it is told to give the focus.
_SWAY_CONFIG = f"""xwayland disable
swaybg_command -
output * resolution {_WIDTH}x{_HEIGHT}
focus_follows_mouse no
focus_on_window_activation focus
for_window [title="Conch asks"] floating enable
"""


class WaylandDesk(Session):
    def __init__(self):
        super().__init__("wayland")

    def open(self):
        self.start_bus()
        self._start_sway()
        self._client = _Client(self.env["WAYLAND_DISPLAY"])
        self._connections.append(self._client)
        self.start_keyring()

    def start_mako(self):
        self._signals = self._connect()
        self._signals.send_and_get_reply(message_bus.AddMatch(MatchRule(type="signal", interface=_NOTIFICATIONS)))
        self._spawn("mako", "--anchor=top-left", "--margin=0", f"--background-color=#{_NOTIFICATION_COLOUR}")
        wait_for(lambda: self._is_owned(_NOTIFICATIONS), "the notification service")

    def windows(self):
        """Whether each has the focus, by its title."""

        def within(node):
            if "pid" in node:
                yield node["name"], node["focused"]
            for child in node["nodes"] + node["floating_nodes"]:
                yield from within(child)

        return dict(within(json.loads(self.run("swaymsg", "--raw", "--type", "get_tree"))))

    def click_notification(self):
        """Returns the activation token that mako sent with the click."""
        wait_for(self._shows_a_notification, "the notification")
        self._client.click(20, 20)
        token = None
        while True:
            signal = self._signals.receive(timeout=PATIENCE)
            member = signal.header.fields.get(HeaderFields.member)
            if member == "ActivationToken":
                token = signal.body[1]
            elif member == "ActionInvoked":
                return token

    def new_token(self):
        """One that sway will honour."""
        return self._client.new_token()

    def own_notification_service(self):
        return _NotificationService(self._connect())

    def screenshot(self, path):
        self.run("grim", str(path))

    def _shows_a_notification(self):
        """mako has the call some time before it has drawn anything to click on."""
        self.run("grim", "-t", "ppm", "-g", "8,8 1x1", str(self.folder / "corner"))
        return (self.folder / "corner").read_bytes().endswith(bytes.fromhex(_NOTIFICATION_COLOUR))

    def _start_sway(self):
        folder = self.folder / "sway"
        folder.mkdir(mode=0o700)
        (folder / "config").write_text(_SWAY_CONFIG)
        account = {}
        if os.getuid() == 0:  # sway runs only as an ordinary user
            account = {"user": _NOBODY, "group": _NOBODY, "extra_groups": []}
            self.folder.chmod(0o711)
            for path in (folder, folder / "config"):
                os.chown(path, _NOBODY, _NOBODY)
        self.env["SWAYSOCK"] = str(folder / "ipc")
        env = {name: self.env[name] for name in ("PATH", "SWAYSOCK")}
        env |= {"HOME": str(folder), "XDG_RUNTIME_DIR": str(folder), "WLR_BACKENDS": "headless"}
        self._spawn("sway", "--config", "config", env=env | {"WLR_RENDERER": "pixman"}, cwd=folder, **account)
        wait_for(lambda: "HEADLESS" in self.run("swaymsg", "--type", "get_outputs", check=False), "sway")
        self.env["WAYLAND_DISPLAY"] = str(next(folder.glob("wayland-?")))


class _NotificationService:
    """Stands in for mako where the token must work. sway 1.7 refuses mako's, which has no keyboard focus."""

    _ADDRESS = DBusAddress("/org/freedesktop/Notifications", interface=_NOTIFICATIONS)

    def __init__(self, bus):
        self._bus = bus
        bus.send_and_get_reply(message_bus.RequestName(_NOTIFICATIONS))

    def click_the_next(self, token):
        while (call := self._bus.receive(timeout=PATIENCE)).header.fields.get(HeaderFields.member) != "Notify":
            pass
        number = call.header.serial
        self._bus.send(new_method_return(call, "u", (number,)))
        self._bus.send(new_signal(self._ADDRESS, "ActivationToken", "us", (number, token)))
        self._bus.send(new_signal(self._ADDRESS, "ActionInvoked", "us", (number, "default")))


class _Client:
    """Enough of Wayland's wire format to click and to get a token. mako makes none for `makoctl invoke`."""

    _DISPLAY, _REGISTRY, _CALLBACK, _POINTERS, _ACTIVATION, _POINTER, _TOKEN = range(1, 8)
    _LEFT_BUTTON = 0x110

    def __init__(self, address):
        self._socket = socket.socket(socket.AF_UNIX)
        self._socket.settimeout(PATIENCE)
        self._socket.connect(address)
        self._events = self._socket.makefile("rb")
        self._send(self._DISPLAY, 1, self._REGISTRY)  # get_registry
        offers = self._round_trip(only=self._REGISTRY)
        wanted = {b"zwlr_virtual_pointer_manager_v1": self._POINTERS, b"xdg_activation_v1": self._ACTIVATION}
        for interface, new_id in wanted.items():
            # An offer is a name, an interface and a version. To bind it is to send those back with a new id.
            (offer,) = [offer for offer in offers if interface in offer]
            self._send(self._REGISTRY, 0, *struct.unpack(f"{len(offer) // 4}I", offer), new_id)
        self._send(self._POINTERS, 0, 0, self._POINTER)  # create_virtual_pointer
        self._round_trip()

    def click(self, x, y):
        self._send(self._POINTER, 1, 0, x, y, _WIDTH, _HEIGHT)  # motion_absolute
        for is_pressed in (1, 0):
            self._send(self._POINTER, 2, 0, self._LEFT_BUTTON, is_pressed)  # button
            self._send(self._POINTER, 4)  # frame
        self._round_trip()

    def new_token(self):
        self._send(self._ACTIVATION, 1, self._TOKEN)  # get_activation_token
        self._send(self._TOKEN, 3)  # commit
        (done,) = self._round_trip(only=self._TOKEN)
        self._send(self._TOKEN, 4)  # destroy
        return done[4:].partition(b"\0")[0].decode()

    def close(self):
        self._events.close()
        self._socket.close()

    def _send(self, target, request, *words):
        self._socket.sendall(struct.pack(f"{2 + len(words)}I", target, (8 + 4 * len(words)) << 16 | request, *words))

    def _round_trip(self, only=None):
        """Waits until sway has dealt with all that was sent. Returns one object's events."""
        self._send(self._DISPLAY, 0, self._CALLBACK)  # sync
        events = []
        while True:
            sender, size_and_kind = struct.unpack("II", self._events.read(8))
            event = self._events.read((size_and_kind >> 16) - 8)
            if sender == only:
                events.append(event)
            if sender == self._CALLBACK:
                return events
