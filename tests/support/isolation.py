"""Keeps the tests off the home, keyring, desktop and assistants of whoever runs them."""

import atexit
import os
import shutil
import sys
import tempfile
from pathlib import Path

REAL_HOME = os.path.expanduser("~")
ASSISTANTS_FILES = (".claude", ".codex", ".gemini", ".copilot", ".cursor", ".config", ".local/share/conch-desktop")
PATH = os.environ["PATH"]
# Set this to run the journeys against an installed bundle.
UNDER_TEST = os.environ.get("CONCH_UNDER_TEST")
WITH_VS_CODE = bool(os.environ.get("CONCH_TEST_VSCODE"))
IN_CI = bool(os.environ.get("CI"))
# Only for the test that installs the project. Never handed to Conch itself.
INSTALLER_SETTINGS = {
    name: value
    for name, value in os.environ.items()
    if name.startswith(("PIP_", "SSL_CERT_")) or name.upper().endswith("_PROXY")
}

_WINDOWS = {name: os.environ[name] for name in ("SYSTEMROOT", "TEMP") if sys.platform == "win32"}
# Only on Linux is the keyring out of reach without its session bus.
_NO_KEYRING = {} if sys.platform == "linux" else {"PYTHON_KEYRING_BACKEND": "keyring.backends.null.Keyring"}
_NO_HUB = {"HF_ENDPOINT": "http://127.0.0.1:9"}
_FORBIDDEN = tuple(os.path.join(REAL_HOME, name) for name in ASSISTANTS_FILES)
_OWN = (str(Path(__file__).parents[2]), sys.prefix, sys.base_prefix)
_FILE_EVENTS = ("open", "os.listdir", "os.scandir", "os.mkdir", "os.remove", "os.rename", "sqlite3.connect")


class LeftTheSandbox(BaseException):
    """Not an Exception, so that no handler in the code under test can swallow it."""


def environment(home, **extra):
    """All that a test, or a process it starts, may know of the machine."""
    windows = dict.fromkeys(("USERPROFILE", "APPDATA", "LOCALAPPDATA"), str(home)) | _WINDOWS if _WINDOWS else {}
    return {
        "PATH": PATH,
        "LANG": "C.UTF-8",
        "HOME": str(home),
        "QT_QPA_PLATFORM": "offscreen",
        **_NO_HUB,
        **_NO_KEYRING,
        **windows,
        **extra,
    }


def move_home(monkeypatch, home):
    for name, value in environment(home).items():
        if value == str(home):
            monkeypatch.setenv(name, value)


def isolate():
    home = tempfile.mkdtemp(prefix="conch-tests-")
    atexit.register(shutil.rmtree, home, ignore_errors=True)
    os.environ.clear()
    os.environ.update(environment(home))
    sys.addaudithook(_audit)


def _audit(event, arguments):
    if event in _FILE_EVENTS and isinstance(arguments[0], str | bytes | os.PathLike):
        path = os.fsdecode(arguments[0])
        if path.startswith(_FORBIDDEN) and not path.startswith(_OWN):
            raise LeftTheSandbox(f"a test touched {path}")
    elif event == "subprocess.Popen":
        home = (os.environ if arguments[3] is None else arguments[3]).get("HOME", REAL_HOME)
        if home == REAL_HOME:
            raise LeftTheSandbox("a test started a process without a throwaway HOME")
