"""Builds this system's bundle into dist/, and on Debian a package of it. `scripts/bundle` runs this."""

import gzip
import os
import platform
import shutil
import subprocess
import sys
from email.utils import formatdate
from pathlib import Path

import PyInstaller.__main__
from PySide6.QtGui import QGuiApplication, QIcon

from conch_desktop import __version__
from conch_desktop.core.resources import resource_path

HERE = Path(__file__).parent
ROOT = HERE.parent
MADE, DIST = ROOT / "build", ROOT / "dist"
ICON_SIZES = (32, 48, 64, 128, 256)
MAINTAINER = "The Conch Desktop authors <conch-desktop@example.invalid>"
CONTROL = """\
Package: conch-desktop
Version: {version}
Architecture: {architecture}
Maintainer: {maintainer}
Installed-Size: {kilobytes}
Depends: libc6 (>= {libc}), libstdc++6, libgcc-s1, libglib2.0-0, libgl1, libegl1, libfontconfig1, libfreetype6, \
libdbus-1-3, libxcb1, libwayland-client0, libwayland-cursor0
Recommends: gnome-keyring | kwallet6 | keepassxc, fonts-dejavu-core
Section: utils
Priority: optional
Description: one memory for all your AI assistants
 Conch keeps what your assistants remember in an encrypted store on your own
 computer. A memory that looks planted by a page or an email waits for your OK.
"""


def main() -> None:
    os.umask(0o022)
    MADE.mkdir(exist_ok=True)
    _draw_icons()
    folders = ["--distpath", str(DIST), "--workpath", str(MADE / "pyinstaller")]
    PyInstaller.__main__.run([str(HERE / "conch.spec"), "--noconfirm", "--clean", "--log-level", "WARN", *folders])
    print(f"The bundle is in {DIST}.")
    if sys.platform == "linux" and shutil.which("dpkg-deb"):
        print(f"The package is {_debian_package()}.")


def _draw_icons() -> None:
    _application = QGuiApplication(["icons", "-platform", "offscreen"])
    icon = QIcon(resource_path("conch.svg"))
    for name, size in [*((f"{size}.png", size) for size in ICON_SIZES), ("conch.ico", 256), ("conch.icns", 512)]:
        if not icon.pixmap(size, size).save(str(MADE / name)):
            sys.exit(f"Qt couldn't write {name}.")


def _debian_package() -> Path:
    tree = MADE / "deb"
    shutil.rmtree(tree, ignore_errors=True)
    shutil.copytree(DIST / "conch-desktop", tree / "usr/lib/conch-desktop", symlinks=True)
    changelog = (
        f"conch-desktop ({__version__}) unstable; urgency=low\n\n  * Release.\n\n -- {MAINTAINER}  {formatdate()}\n"
    )
    shared = {
        "applications/conch-desktop.desktop": (HERE / "linux/conch-desktop.desktop").read_bytes(),
        "metainfo/app.conch.desktop.metainfo.xml": (HERE / "linux/app.conch.desktop.metainfo.xml").read_bytes(),
        "doc/conch-desktop/copyright": b"\n".join((ROOT / name).read_bytes() for name in ("LICENSE", "NOTICE.md")),
        "doc/conch-desktop/changelog.gz": gzip.compress(changelog.encode(), mtime=0),
        "icons/hicolor/scalable/apps/conch-desktop.svg": Path(resource_path("conch.svg")).read_bytes(),
        **{f"icons/hicolor/{n}x{n}/apps/conch-desktop.png": (MADE / f"{n}.png").read_bytes() for n in ICON_SIZES},
    }
    for name, content in shared.items():
        (path := tree / "usr/share" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    (tree / "usr/bin").mkdir()
    (tree / "usr/bin/conch-desktop").symlink_to("../lib/conch-desktop/conch-desktop")
    architecture = subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip()
    kilobytes = sum(path.lstat().st_size for path in tree.rglob("*")) // 1024
    (tree / "DEBIAN").mkdir()
    about = {"version": __version__, "architecture": architecture, "maintainer": MAINTAINER, "kilobytes": kilobytes}
    (tree / "DEBIAN/control").write_text(CONTROL.format(**about, libc=platform.libc_ver()[1]), encoding="utf-8")
    package = DIST / f"conch-desktop_{__version__}_{architecture}.deb"
    subprocess.run(["dpkg-deb", "--root-owner-group", "-z3", "--build", tree, package], check=True, capture_output=True)
    return package


if __name__ == "__main__":
    main()
