"""The licence texts that must travel with a bundle."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.metadata import distributions
from pathlib import Path

ROOT = Path(__file__).parent.parent
_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice|authors", re.IGNORECASE)


def notices(binaries: Iterable[str]) -> str:
    own = [ROOT / "NOTICE.md", ROOT / "LICENSE", *sorted((ROOT / "packaging/licences").iterdir())]
    parts = [*((path.name, _text(path)) for path in own), _python(), *_libraries(), *_system_libraries(binaries)]
    return "\n\n".join(f"{'=' * 100}\n{title}\n{'=' * 100}\n\n{text.strip()}" for title, text in parts) + "\n"


def _python() -> tuple[str, str]:
    places = (Path(sysconfig.get_path("stdlib"), "LICENSE.txt"), Path(sys.base_prefix, "LICENSE.txt"))
    return f"Python {sys.version.split()[0]}", _text(next(filter(Path.exists, places)))


def _libraries() -> Iterator[tuple[str, str]]:
    """All that the bundle's environment has, which is a little more than it takes."""
    for library in sorted(distributions(), key=lambda library: library.name.lower()):
        about = library.metadata
        files = (file for file in library.files or () if _LICENCE_FILE.search(file.name) and file.suffix[:3] != ".py")
        stated = about.get("License-Expression") or about.get("License") or ""
        texts = [f"Licence: {stated}" * bool(stated), *(_text(Path(str(file.locate()))) for file in files)]
        if library.name not in ("conch-desktop", "pip", "setuptools"):
            yield f"{library.name} {library.version}", "\n\n".join(filter(None, texts))


def _system_libraries(binaries: Iterable[str]) -> Iterator[tuple[str, str]]:
    names = [f"*/{Path(path).name}" for path in binaries if path.startswith(("/lib", "/usr/lib"))]
    if names and shutil.which("dpkg-query"):
        owners = subprocess.run(["dpkg-query", "--search", *names], capture_output=True, text=True).stdout
        for package in sorted({line.partition(":")[0] for line in owners.splitlines()}):
            if (path := Path("/usr/share/doc", package, "copyright")).exists():
                yield package, _text(path)


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")
