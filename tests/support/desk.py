"""A real desktop of the tests' own: X server, window manager, tray, session bus, keyring and notifications."""

import shutil
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from jeepney import HeaderFields, MatchRule
from jeepney.bus_messages import Monitoring, message_bus
from jeepney.io.blocking import open_dbus_connection

from tests.support.isolation import environment
from tests.support.process import PATIENCE, wait_for

PROGRAMS = ("Xvfb", "openbox", "trayer", "dunst", "gnome-keyring-daemon", "dbus-daemon", "xdotool", "import")
KEYRING_PASSWORD = "test"
# No service folders: nothing starts on this bus but what the desk starts.
_BUS_CONFIG = """<busconfig><type>session</type><listen>unix:path={socket}</listen>
<policy context="default"><allow send_destination="*" eavesdrop="true"/><allow eavesdrop="true"/><allow own="*"/>
</policy></busconfig>"""


class Desk:
    def __init__(self, size="1200x760"):
        self.folder = Path(tempfile.mkdtemp(prefix="desk-"))  # short, for the sockets in it
        self.env = environment(
            self.folder,
            QT_QPA_PLATFORM="xcb",
            XDG_RUNTIME_DIR=str(self.folder),
            DBUS_SESSION_BUS_ADDRESS=f"unix:path={self.folder}/bus",
        )
        self._size = size
        self._running = {}
        self._notifications = []
        self._connections = []

    def open(self):
        (self.folder / "bus.conf").write_text(_BUS_CONFIG.format(socket=self.folder / "bus"))
        self._spawn("dbus-daemon", f"--config-file={self.folder}/bus.conf", "--print-address").stdout.readline()
        x_server = self._spawn("Xvfb", "-displayfd", "1", "-screen", "0", f"{self._size}x24", "-nolisten", "tcp")
        self.env["DISPLAY"] = f":{int(x_server.stdout.readline())}"
        self.bus, self._monitor = self._connect(), self._connect()
        notify_calls = MatchRule(interface="org.freedesktop.Notifications", member="Notify")
        self._monitor.send_and_get_reply(Monitoring().BecomeMonitor([notify_calls.serialise()]))
        self._spawn("openbox")
        wait_for(lambda: self.run("xdotool", "get_desktop", check=False), "the window manager")
        self.start_keyring()
        self.start_notifications()
        self.start_tray()

    def start_tray(self):
        self._spawn("trayer", "--edge", "bottom", "--align", "right", "--widthtype", "pixel", "--width", "60")
        self.run("xdotool", "search", "--sync", "--class", "trayer")

    def close(self):
        for connection in self._connections:
            connection.close()
        for name in reversed(list(self._running)):
            self.stop(name)
        shutil.rmtree(self.folder, ignore_errors=True)

    def start_keyring(self):
        keyring = self._spawn("gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets")
        keyring.stdin.write(KEYRING_PASSWORD)
        keyring.stdin.close()
        wait_for(lambda: self._is_owned("org.freedesktop.secrets"), "the keyring")

    def start_keyring_prompter(self):
        self._spawn("/usr/libexec/gcr-prompter")
        wait_for(lambda: self._is_owned("org.gnome.keyring.SystemPrompter"), "the keyring's prompter")

    def stop_keyring(self):
        self.stop("gnome-keyring-daemon")
        wait_for(lambda: not self._is_owned("org.freedesktop.secrets"), "the keyring to go")

    def start_notifications(self):
        self._spawn("dunst")
        wait_for(lambda: self._is_owned("org.freedesktop.Notifications"), "the notification service")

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

    def displayed(self):
        return int(self.run("dunstctl", "count", "displayed"))

    def find_window(self, title, by="--name"):
        return next(iter(self._search(by, f"^{title}$")), None)

    def window(self, title, by="--name"):
        return wait_for(lambda: self.find_window(title, by), f"the window {title}")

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

    def _spawn(self, *command):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        self._running[command[0]] = subprocess.Popen(command, env=self.env, text=True, **pipes)
        return self._running[command[0]]

    def _connect(self):
        self._connections.append(open_dbus_connection(self.env["DBUS_SESSION_BUS_ADDRESS"]))
        return self._connections[-1]

    def _is_owned(self, name):
        return self.bus.send_and_get_reply(message_bus.NameHasOwner(name)).body[0]

    def _search(self, *criteria):
        return self.run("xdotool", "search", "--onlyvisible", *criteria, check=False).split()
