# The bundle for Linux, macOS and Windows. `scripts/bundle` runs PyInstaller on it, after making the icon and notices.
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

from conch_desktop import __version__
from conch_desktop.vault.keys.os_keyring import BACKEND

HERE = Path(SPECPATH)
MADE = HERE.parent / "build"
# Conch draws with widgets alone. The GTK theme would bring all of GTK with it.
UNUSED = ("libqgtk3", "egldeviceintegrations", "xcbglintegrations", "libqvnc", "libqeglfs", "libqlinuxfb", "libqvkkhr")
UNUSED += ("libqminimalegl", "plugins/generic", "plugins/tls", "networkinformation", "libqpdf")
# An older copy of these would break the host's own libraries, which load into the same process.
FROM_THE_HOST = ("libstdc++", "libgcc_s", "libglib-2", "libgthread-2", "libfontconfig", "libfreetype", "libdbus-1")


def is_wanted(entry):
    path = Path(entry[0])
    if path.suffix == ".qm":  # Qt's own words, in the languages that Conch has
        return (HERE.parent / "resources/locale" / path.stem.removeprefix("qtbase_")).is_dir()
    return not any(name in path.as_posix() for name in UNUSED + FROM_THE_HOST)


analysis = Analysis(
    [str(HERE / "entry.py")],
    pathex=[str(HERE.parent)],
    datas=[(str(HERE.parent / "resources"), "conch_desktop/resources")]
    + collect_data_files("mnemonic")
    + collect_data_files("stdnum")
    + copy_metadata("sqlite-utils"),
    hiddenimports=[
        *collect_submodules("conch_desktop"),
        *collect_submodules("stdnum"),
        *collect_submodules("phonenumbers.data"),
        BACKEND.rpartition(".")[0],
    ],
    excludes=["tkinter", "readline", "pip", "setuptools", "PySide6.QtNetwork", "hf_xet"],
    noarchive=True,  # a running Conch can't read an archive that an upgrade has replaced
)
startup_hooks = [script for script in analysis.scripts if script[0].startswith("pyi_rth")]
scripts = [script for script in analysis.scripts if script not in startup_hooks]
(MADE / "startup-hooks.txt").write_text("\n".join(name for name, _, _ in startup_hooks), encoding="utf-8")
datas = [
    *filter(is_wanted, analysis.datas),
    *((f"{name}.py", source, "DATA") for name, source, _ in startup_hooks),
    ("startup-hooks.txt", str(MADE / "startup-hooks.txt"), "DATA"),
]
binaries = list(filter(is_wanted, analysis.binaries))
third_party = MADE / "THIRD-PARTY.txt"
sys.path.insert(0, str(HERE))
from notices import notices

third_party.write_text(notices(source for _, source, _ in binaries), encoding="utf-8")
datas.append((third_party.name, str(third_party), "DATA"))

archive = PYZ(analysis.pure)
icon = {"win32": str(MADE / "conch.ico"), "darwin": str(MADE / "conch.icns")}.get(sys.platform)
# On Windows hooks and MCP need a console program's pipes, and the app must open no console: so there are two.
programs = [EXE(archive, scripts, exclude_binaries=True, name="conch-desktop", icon=icon, console=sys.platform != "darwin")]
if sys.platform == "win32":
    programs.append(EXE(archive, scripts, exclude_binaries=True, name="Conch", icon=icon, console=False))
folder = COLLECT(*programs, binaries, datas, name="conch-desktop")
if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="Conch.app",
        icon=icon,
        bundle_identifier="app.conch.desktop",
        version=__version__,
        info_plist={"LSUIElement": True},  # in the menu bar, and not in the Dock
    )
