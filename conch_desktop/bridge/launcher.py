"""Starting the app on behalf of a client, which may have stripped the environment."""

import json
import os
import subprocess
import sys

_DESKTOP_FILE = "desktop.json"
_DESKTOP_VARIABLES = ("DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "XDG_RUNTIME_DIR", "DBUS_SESSION_BUS_ADDRESS")


def own_command() -> list[str]:
    """How another program runs this Conch. A link is left unresolved, since it outlasts an upgrade."""
    if getattr(sys, "frozen", False):
        return [sys.executable]
    script = os.path.abspath(sys.argv[0])
    if os.path.basename(script) == "conch-desktop" and os.path.isfile(script):
        return [script]
    # -P: never import from the folder that the assistant is working in.
    return [sys.executable, "-P", "-m", "conch_desktop"]


def note_desktop(home: str) -> None:
    """Records where the person's screen and session bus are. Raises OSError."""
    if os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"):
        os.makedirs(home, mode=0o700, exist_ok=True)
        with open(os.path.join(home, _DESKTOP_FILE), "w", encoding="utf-8") as file:
            json.dump({name: os.environ[name] for name in _DESKTOP_VARIABLES if name in os.environ}, file)


def launch(home: str) -> "subprocess.Popen[bytes]":
    """Starts the app in the tray, detached so that it outlives the client. Raises OSError."""
    detached = 0
    if sys.platform == "win32":
        detached = subprocess.DETACHED_PROCESS | subprocess.CREATE_NEW_PROCESS_GROUP
    return subprocess.Popen(
        [*own_command(), "--background"],
        env={**_noted_desktop(home), **os.environ, "CONCH_HOME": os.path.abspath(home)},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=detached,
    )


def _noted_desktop(home: str) -> dict[str, str]:
    try:
        with open(os.path.join(home, _DESKTOP_FILE), encoding="utf-8") as file:
            noted = json.load(file)
        return {name: str(noted[name]) for name in _DESKTOP_VARIABLES if name in noted}
    except (OSError, ValueError, TypeError):
        return {}
