"""Starting the app on behalf of a client, which may have stripped the environment."""

import json
import os
import subprocess
import sys

PASSPHRASE_VARIABLE = "CONCH_PASSPHRASE_FILE"
_DESKTOP_FILE, _PASSPHRASE_NOTE = "desktop.json", "where-the-passphrase-is"
_DESKTOP_VARIABLES = ("DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "XDG_RUNTIME_DIR", "DBUS_SESSION_BUS_ADDRESS")
_LANGUAGE_VARIABLES = ("LANGUAGE", "LANG", "LC_MESSAGES", "LC_TIME")


def own_command(*, windowless: bool = False) -> list[str]:
    """How another program runs this Conch. A link is left unresolved, since it outlasts an upgrade.

    On Windows a program has either a console and its pipes, or with `windowless` neither.
    """
    is_bundle, program = getattr(sys, "frozen", False), sys.executable
    if sys.platform == "win32":
        names = ("conch-desktop.exe", "Conch.exe") if is_bundle else ("python.exe", "pythonw.exe")
        program = os.path.join(os.path.dirname(program), names[windowless])
    if is_bundle:
        return [program]
    script = os.path.abspath(sys.argv[0])
    if os.path.basename(script) == "conch-desktop" and os.path.isfile(script):
        return [script]
    # -P: never import from the folder that the assistant is working in.
    return [program, "-P", "-m", "conch_desktop"]


def quick_hook_command() -> list[str]:
    """Runs the hook without Python's site setup. Empty in a bundle, which has no Python of its own, and on Windows."""
    if getattr(sys, "frozen", False) or sys.platform == "win32":
        return []
    return [sys.executable, "-I", "-S", os.path.join(os.path.dirname(os.path.abspath(__file__)), "quick_hook.py")]


def note_desktop(home: str) -> None:
    """Records where the person's screen and session bus are. Raises OSError."""
    if os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"):
        os.makedirs(home, mode=0o700, exist_ok=True)
        with open(os.path.join(home, _DESKTOP_FILE), "w", encoding="utf-8") as file:
            noted = _DESKTOP_VARIABLES + _LANGUAGE_VARIABLES
            json.dump({name: os.environ[name] for name in noted if name in os.environ}, file)


def note_passphrase_file(home: str) -> None:
    """Records where it is, since a client that starts Conch may strip the variable. Raises OSError."""
    if path := os.environ.get(PASSPHRASE_VARIABLE):
        os.makedirs(home, mode=0o700, exist_ok=True)
        with open(os.path.join(home, _PASSPHRASE_NOTE), "wb") as file:
            file.write(os.fsencode(os.path.abspath(os.path.expanduser(path))))


def noted_passphrase_file(home: str) -> str:
    """Empty if there is none, or it has gone."""
    try:
        with open(os.path.join(home, _PASSPHRASE_NOTE), "rb") as file:
            path = os.fsdecode(file.read(4096))
    except OSError:
        return ""
    return path if os.path.isfile(path) else ""


def has_screen(home: str = "") -> bool:
    """With `home`, a desktop that was noted there counts too."""
    variables = {**(_noted_desktop(home) if home else {}), **os.environ}
    if sys.platform in ("win32", "darwin"):
        return "SSH_CONNECTION" not in variables
    return any(map(variables.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")))


def launch(home: str) -> "subprocess.Popen[bytes]":
    """Starts the app in the tray, or with no screen, detached so that it outlives the client. Raises OSError."""
    noted = {**_noted_desktop(home), PASSPHRASE_VARIABLE: noted_passphrase_file(home)}

    def start(flags: int) -> "subprocess.Popen[bytes]":
        return subprocess.Popen(
            [*own_command(windowless=True), "--background"],
            env={**noted, **os.environ, **_own_variables(home)},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
            creationflags=flags,
        )

    if sys.platform == "win32":
        _refuse_if_writes_are_redirected(home)
        try:
            return start(subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_BREAKAWAY_FROM_JOB)
        except PermissionError:  # the client's job doesn't let its children go
            return start(subprocess.CREATE_NEW_PROCESS_GROUP)
    return start(0)


def is_in_a_passing_place() -> bool:
    """macOS runs a downloaded app from a temporary copy, or from its disk image, until it is moved."""
    return sys.platform == "darwin" and (
        "/AppTranslocation/" in sys.executable or sys.executable.startswith("/Volumes/Conch")
    )


def _refuse_if_writes_are_redirected(home: str) -> None:
    """Under an app from the Microsoft Store, new files would land in that app's own folder. Raises OSError."""
    import tempfile

    os.makedirs(home, mode=0o700, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=home) as probe:
        if "localcache" in os.path.realpath(probe.name).lower() and "localcache" not in home.lower():
            raise OSError("this process's files are redirected")


def relaunch(home: str, argument: str = "--background") -> None:
    """Makes way for the release that is now on disk. Where it can, it keeps the process, for whatever supervises it."""
    if sys.platform == "win32":
        launch(home)
    else:
        command = [*own_command(), argument]
        os.execve(command[0], command, {**os.environ, **_own_variables(home)})


def _own_variables(home: str) -> dict[str, str]:
    # Told nothing, a bundle would take itself for a part of the process that started it.
    return {"CONCH_HOME": os.path.abspath(home), "PYINSTALLER_RESET_ENVIRONMENT": "1"}


def _noted_desktop(home: str) -> dict[str, str]:
    try:
        with open(os.path.join(home, _DESKTOP_FILE), encoding="utf-8") as file:
            noted = json.load(file)
        desktop = {name: str(noted[name]) for name in _DESKTOP_VARIABLES + _LANGUAGE_VARIABLES if name in noted}
    except (OSError, ValueError, TypeError):
        return {}
    return desktop if _is_still_there(desktop) else {}


def _is_still_there(desktop: dict[str, str]) -> bool:
    """The person may have logged out of it, and come back by SSH. A display that SSH forwarded has no socket."""
    number = desktop.get("DISPLAY", "").removeprefix(":").partition(".")[0]
    wayland = os.path.join(desktop.get("XDG_RUNTIME_DIR", ""), desktop.get("WAYLAND_DISPLAY", "\0"))
    return any(map(os.path.exists, (f"/tmp/.X11-unix/X{number}", wayland)))
