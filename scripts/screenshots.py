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
    "overview.png": "known-light",
    "window.png": "known-detail-light",
    "welcome.png": "welcome-1-light",
    "connect.png": "connect-light",
    "import.png": "import-plan-light",
    "activity.png": "activity-dark",
    "settings.png": "settings-check-light",
    "assistants.png": "assistants-light",
    "quick.png": "quick-light",
    "sync.png": "sync-light",
}


@click.command()
@click.argument("folder", type=Path, default="screens")
@click.option("--scale", default=2.0, show_default=True)
@click.option("--mirrored", is_flag=True, help="Laid out from right to left.")
@click.option("--language", default="", help="One of those in resources/locale. Then only the light theme is drawn.")
def main(folder: Path, scale: float, mirrored: bool, language: str) -> None:
    folder = folder.absolute()
    folder.mkdir(parents=True, exist_ok=True)
    isolate()
    os.environ.update(QT_SCALE_FACTOR=str(scale), LANGUAGE=language)
    from PySide6.QtCore import Qt, qInstallMessageHandler
    from PySide6.QtWidgets import QApplication

    from tests.support.tour import THEMES, offscreen_platform, tour, use_theme

    with tempfile.TemporaryDirectory() as scratch:
        qInstallMessageHandler(lambda *_: None)  # the offscreen platform lists what it doesn't support
        app = QApplication(["screens", "-platform", offscreen_platform(Path(scratch), scale)])
        app.setLayoutDirection(Qt.LayoutDirection.RightToLeft if mirrored else Qt.LayoutDirection.LeftToRight)
        for theme in ["light"] if language else THEMES:
            use_theme(theme)
            for name, screen in tour(Path(scratch, theme)):
                screen.grab().save(str(folder / f"{name}-{theme}.png"))
    if scale == 2 and not (mirrored or language):
        for name, picture in IN_DOCS.items():
            shutil.copy(folder / f"{picture}.png", IMAGES / name)
    click.echo(f"The pictures are in {folder}.")


if __name__ == "__main__":
    main()
