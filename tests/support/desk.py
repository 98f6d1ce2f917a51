"""A real desktop of the tests' own: X server, window manager, tray, session bus, keyring and notifications."""

import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from jeepney import DBusAddress, HeaderFields, MatchRule, new_method_call
from jeepney.bus_messages import Monitoring, message_bus
from jeepney.io.blocking import open_dbus_connection

from tests.support import portal_backend
from tests.support.isolation import environment
from tests.support.process import PATIENCE, wait_for

PROGRAMS = ("Xvfb", "openbox", "trayer", "dunst", "gnome-keyring-daemon", "dbus-daemon", "xdotool", "import")
KEYRING_PASSWORD = "test"
_KEYRING = ("gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets")
# The only service folder is the desk's own, so nothing that is installed starts by itself.
_BUS_CONFIG = """<busconfig><type>session</type><listen>unix:path={folder}/bus</listen>
<servicedir>{folder}/services</servicedir>
<policy context="default"><allow send_destination="*" eavesdrop="true"/><allow eavesdrop="true"/><allow own="*"/>
</policy></busconfig>"""
_WALLET = """
import subprocess, sys, time
from jeepney import message_bus
from jeepney.io.blocking import open_dbus_connection

name, password, *command = sys.argv[1:]
bus = open_dbus_connection()
bus.send_and_get_reply(message_bus.RequestName(name))
time.sleep(0.3)  # nothing says that a wallet takes both of its names at once
with subprocess.Popen(command, stdin=subprocess.PIPE, text=True) as keyring:
    try:
        keyring.stdin.write(password)
        keyring.stdin.close()
        while True:
            bus.receive()
    finally:
        keyring.terminate()
"""


class Session:
    """What every kind of desktop has: a session bus, a keyring, and the programs that it started."""

    def __init__(self, platform):
        self.folder = Path(tempfile.mkdtemp(prefix="desk-"))  # short, for the sockets in it
        self.env = environment(
            self.folder,
            QT_QPA_PLATFORM=platform,
            XDG_RUNTIME_DIR=str(self.folder),
            DBUS_SESSION_BUS_ADDRESS=f"unix:path={self.folder}/bus",
        )
        self._running = {}
        self._notifications = []
        self._connections = []

    def start_bus(self):
        (self.folder / "services").mkdir()
        (self.folder / "bus.conf").write_text(_BUS_CONFIG.format(folder=self.folder))
        self._spawn("dbus-daemon", f"--config-file={self.folder}/bus.conf", "--print-address").stdout.readline()
        self.bus, self._monitor = self._connect(), self._connect()
        notify_calls = MatchRule(interface="org.freedesktop.Notifications", member="Notify")
        self._monitor.send_and_get_reply(Monitoring().BecomeMonitor([notify_calls.serialise()]))

    def offer_keyring_as(self, name, keyring=_KEYRING):
        """As with KWallet, the bus can start the keyring by this name alone. It ends when the bus does."""
        script = self.folder / "wallet.py"
        script.write_text(_WALLET)
        command = shlex.join([sys.executable, str(script), name, KEYRING_PASSWORD, *keyring])
        (self.folder / "services" / f"{name}.service").write_text(f"[D-BUS Service]\nName={name}\nExec={command}\n")
        self.bus.send_and_get_reply(message_bus.ReloadConfig())

    def start_portal(self):
        """The real portal, before a stand-in for the desktop. Returns the file that notes the keys asked for."""
        (self.folder / "test.portal").write_text(portal_backend.DESCRIPTION)
        self._spawn(sys.executable, "-P", portal_backend.__file__, str(self.folder / "shortcuts"))
        wait_for(lambda: self._is_owned(portal_backend.NAME), "the portal's backend")
        only_ours = {"XDG_DESKTOP_PORTAL_DIR": str(self.folder), "XDG_CURRENT_DESKTOP": "test"}
        self._spawn("/usr/libexec/xdg-desktop-portal", env=self.env | only_ours)
        wait_for(lambda: self._is_owned("org.freedesktop.portal.Desktop"), "the portal")
        return self.folder / "shortcuts"

    def start_accessibility(self):
        """Returns a connection to the bus on which screen readers find programs."""
        self._spawn("/usr/libexec/at-spi-bus-launcher", "--launch-immediately", "--a11y=1", "--screen-reader=1")
        wait_for(lambda: self._is_owned("org.a11y.Bus"), "the accessibility bus")
        asking = new_method_call(DBusAddress("/org/a11y/bus", "org.a11y.Bus", "org.a11y.Bus"), "GetAddress")
        self._connections.append(open_dbus_connection(self.bus.send_and_get_reply(asking).body[0].split(",")[0]))
        return self._connections[-1]

    def close(self):
        for connection in self._connections:
            connection.close()
        for name in reversed(list(self._running)):
            self.stop(name)
        shutil.rmtree(self.folder, ignore_errors=True)

    def start_keyring(self):
        keyring = self._spawn(*_KEYRING)
        keyring.stdin.write(KEYRING_PASSWORD)
        keyring.stdin.close()
        wait_for(lambda: self._is_owned("org.freedesktop.secrets"), "the keyring")

    def stop_keyring(self):
        self.stop("gnome-keyring-daemon")
        wait_for(lambda: not self._is_owned("org.freedesktop.secrets"), "the keyring to go")

    def stop(self, name):
        with self._running.pop(name) as process:
            process.terminate()

    def run(self, *command, check=True):
        done = subprocess.run(command, env=self.env, capture_output=True, text=True, check=check, timeout=PATIENCE)
        return done.stdout.strip()

    def notifications(self):
        """The arguments of every Notify call that has reached the service."""
        with suppress(TimeoutError):
            while True:
                message = self._monitor.receive(timeout=0)
                if message.header.fields.get(HeaderFields.member) == "Notify":
                    self._notifications.append(message.body)
        return self._notifications

    def _spawn(self, *command, **options):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        self._running[command[0]] = subprocess.Popen(command, text=True, **{"env": self.env, **pipes, **options})
        return self._running[command[0]]

    def _connect(self):
        self._connections.append(open_dbus_connection(self.env["DBUS_SESSION_BUS_ADDRESS"]))
        return self._connections[-1]

    def _is_owned(self, name):
        return self.bus.send_and_get_reply(message_bus.NameHasOwner(name)).body[0]


class Desk(Session):
    def __init__(self, size="1200x760"):
        super().__init__("xcb")
        self._size = size

    def open(self):
        self.start_bus()
        x_server = self._spawn("Xvfb", "-displayfd", "1", "-screen", "0", f"{self._size}x24", "-nolisten", "tcp")
        self.env["DISPLAY"] = f":{int(x_server.stdout.readline())}"
        self._spawn("openbox")
        wait_for(lambda: self.run("xdotool", "get_desktop", check=False), "the window manager")
        self.start_keyring()
        self.start_notifications()
        self.start_tray()

    def start_tray(self):
        self._spawn("trayer", "--edge", "bottom", "--align", "right", "--widthtype", "pixel", "--width", "60")
        self.run("xdotool", "search", "--sync", "--class", "trayer")

    def start_keyring_prompter(self):
        self._spawn("/usr/libexec/gcr-prompter")
        wait_for(lambda: self._is_owned("org.gnome.keyring.SystemPrompter"), "the keyring's prompter")

    def start_notifications(self):
        self._spawn("dunst")
        wait_for(lambda: self._is_owned("org.freedesktop.Notifications"), "the notification service")

    def displayed(self):
        return int(self.run("dunstctl", "count", "displayed"))

    def find_window(self, title, by="--name"):
        return next(iter(self._search(by, f"^{title}$")), None)

    def window(self, title, by="--name"):
        return wait_for(lambda: self.find_window(title, by), f"the window {title}")

    def focus(self, title):
        """The tray's icon is a window called Conch too, and on a busy machine it may be the first."""

        def activated():
            for window in self._search("--desktop", "0", "--all", "--name", f"^{title}$"):
                self.run("xdotool", "windowactivate", window, check=False)
                if self.active_window() == window:
                    return window
            return None

        return wait_for(activated, f"the window {title} to be active")

    @property
    def tray(self):
        return wait_for(lambda: self._search("--class", "trayer"), "the tray")[-1]

    def active_window(self):
        return self.run("xdotool", "getactivewindow", check=False)

    def click(self, window, x, y, button=1):
        """Negative positions count from the right and the bottom."""
        geometry = dict(line.split("=") for line in self.run("xdotool", "getwindowgeometry", "--shell", window).split())
        x, y = x % int(geometry["WIDTH"]), y % int(geometry["HEIGHT"])
        self.run("xdotool", "mousemove", "--window", window, str(x), str(y), "click", str(button))

    def undo_in_the_tray(self, until):
        """Chooses Undo from the tray's menu, again and again: nothing tells when the icon has docked."""

        def choose():
            self.click(self.tray, -12, 12, button=3)
            time.sleep(0.5)
            self.keys("Up", "Up", "Return")
            time.sleep(0.5)
            return until()

        wait_for(choose, "Undo in the tray")

    def keys(self, *keys):
        self.run("xdotool", "key", "--delay", "60", *keys)

    def type(self, text):
        self.run("xdotool", "type", text)

    def screenshot(self, path, window="root"):
        self.run("import", "-window", window, str(path))

    def _search(self, *criteria):
        return self.run("xdotool", "search", "--onlyvisible", *criteria, check=False).split()
