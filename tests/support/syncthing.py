"""Two real Syncthing instances that carry one folder. They are alone in a network namespace, with loopback only."""

import shlex
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from xml.etree import ElementTree

from tests.support.isolation import environment

PROGRAM = Path(sys.prefix, "syncthing/bin/syncthing")
# The instances are in a process namespace too, so they end with the one process that is started here.
_ENCLOSED = ("unshare", "--map-root-user", "--net", "--pid", "--fork", "--kill-child")
_OFF = ("globalAnnounceEnabled", "localAnnounceEnabled", "relaysEnabled", "natEnabled", "crashReportingEnabled")
_OPTIONS = dict.fromkeys(_OFF, "false") | {
    "urAccepted": "-1",
    "autoUpgradeIntervalH": "0",
    "reconnectionIntervalS": "5",
}


def missing():
    if not PROGRAM.exists():
        return "Syncthing isn't installed; scripts/test installs it with micromamba"
    trial = subprocess.run([*_ENCLOSED, "ip", "link", "set", "lo", "up"], capture_output=True, text=True)
    return f"no namespaces: {trial.stderr}" if trial.returncode else ""


@contextmanager
def carrying(scratch, folders):
    homes, env = [scratch / f"syncthing-{number}" for number in range(2)], environment(scratch)
    for home in homes:
        generate = [PROGRAM, "generate", f"--home={home}", "--no-port-probing"]
        subprocess.run([*_ENCLOSED, *generate], env=env, capture_output=True, check=True)
    ids = [ElementTree.parse(home / "config.xml").find("device").get("id") for home in homes]
    for number, (home, folder) in enumerate(zip(homes, folders, strict=True)):
        (folder / ".stfolder").mkdir(parents=True)
        _configure(home / "config.xml", folder, ids, number)
    serving = (shlex.join([str(PROGRAM), "serve", f"--home={home}", "--no-browser", "--no-restart"]) for home in homes)
    script = f"ip link set lo up; {' & '.join(serving)}"
    with (scratch / "syncthing.log").open("w") as log:
        both = subprocess.Popen([*_ENCLOSED, "sh", "-c", script], env=env, stdout=log, stderr=log)
    try:
        yield
    finally:
        both.kill(), both.wait()


def _configure(path, folder, ids, own):
    tree = ElementTree.parse(path)
    root = tree.getroot()
    root.find("gui").set("enabled", "false")
    for name, value in (_OPTIONS | {"listenAddress": f"tcp://127.0.0.1:2200{own}"}).items():
        root.find(f"options/{name}").text = value
    other = ElementTree.SubElement(root, "device", id=ids[1 - own])
    ElementTree.SubElement(other, "address").text = f"tcp://127.0.0.1:2200{1 - own}"
    shared = ElementTree.SubElement(root, "folder", id="conch", path=str(folder), type="sendreceive")
    shared.attrib |= {"rescanIntervalS": "1", "fsWatcherEnabled": "false"}
    ElementTree.SubElement(shared, "minDiskFree", unit="%").text = "0"
    for device in ids:
        ElementTree.SubElement(shared, "device", id=device)
    tree.write(path)
