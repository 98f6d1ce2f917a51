"""Renders every screen in both themes, with invented data: .venv/bin/python -m scripts.screenshots --help

The pictures that the docs use are rewritten too.
"""

import os
import shutil
import tempfile
from pathlib import Path

import click

from tests.support.isolation import isolate

IMAGES = Path(__file__).parent.parent / "docs" / "images"
IN_DOCS = {
    "card.png": "card-light",
    "window.png": "known-detail-light",
    "import.png": "import-plan-light",
    "activity.png": "activity-dark",
    "settings.png": "settings-light",
    "assistants.png": "assistants-light",
    "quick.png": "quick-light",
    "sync.png": "sync-light",
}


@click.command()
@click.argument("folder", type=Path, default="screens")
@click.option("--scale", default=2.0, show_default=True)
@click.option("--mirrored", is_flag=True, help="Laid out from right to left.")
def main(folder: Path, scale: float, mirrored: bool) -> None:
    folder = folder.absolute()
    folder.mkdir(parents=True, exist_ok=True)
    isolate()
    os.environ["QT_SCALE_FACTOR"] = str(scale)
    from PySide6.QtCore import Qt, qInstallMessageHandler
    from PySide6.QtWidgets import QApplication

    from tests.support.tour import THEMES, offscreen_platform, tour, use_theme

    with tempfile.TemporaryDirectory() as scratch:
        qInstallMessageHandler(lambda *_: None)  # the offscreen platform lists what it doesn't support
        app = QApplication(["screens", "-platform", offscreen_platform(Path(scratch), scale)])
        app.setLayoutDirection(Qt.LayoutDirection.RightToLeft if mirrored else Qt.LayoutDirection.LeftToRight)
        for theme in THEMES:
            use_theme(theme)
            for name, screen in tour(Path(scratch, theme)):
                screen.grab().save(str(folder / f"{name}-{theme}.png"))
    if scale == 2 and not mirrored:
        for name, picture in IN_DOCS.items():
            shutil.copy(folder / f"{picture}.png", IMAGES / name)
    click.echo(f"The pictures are in {folder}.")


if __name__ == "__main__":
    main()
