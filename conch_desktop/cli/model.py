"""`conch-desktop model`: the model for search by meaning."""

import sys
from contextlib import suppress
from pathlib import Path

import click

from conch_desktop.bridge.client import CallError, Client, Unreachable
from conch_desktop.cli.failure import Failure
from conch_desktop.home import find_home
from conch_desktop.search import models


@click.group()
def model() -> None:
    """Get or choose the model for search by meaning."""


@model.command()
@click.option("--percent", is_flag=True, hidden=True, help="Print progress as a number a line, for the window.")
def get(percent: bool) -> None:
    """Download the usual model (24 MB) from huggingface.co, and use it."""
    home = Path(find_home())
    if not models.is_fetched(home):
        label = f"Getting {models.REPOSITORY}"
        with click.progressbar(length=models.DOWNLOAD_BYTES, label=label, hidden=not sys.stdout.isatty()) as bar:
            received = 0

            def advance(count: int) -> None:
                nonlocal received
                before, received = _percent(received), received + count
                bar.update(count)
                if not sys.stdout.isatty() and _percent(received) > before:
                    click.echo(_percent(received) if percent else f"{label}: {_percent(received)}%")

            try:
                models.fetch(home, advance)
            except models.ModelError as error:
                raise Failure(str(error)) from error
    _switch_to(home, None)


@model.command()
@click.argument("folder", type=click.Path(path_type=Path))
def use(folder: Path) -> None:
    """Use the ONNX sentence model in FOLDER, such as a multilingual one."""
    from conch_desktop.search.embedder import Embedder

    try:
        Embedder(folder)
    except models.ModelError as error:
        raise Failure(str(error)) from error
    _switch_to(Path(find_home()), folder)


def _percent(received: int) -> int:
    return min(100, 100 * received // models.DOWNLOAD_BYTES)


def _switch_to(home: Path, folder: Path | None) -> None:
    try:
        models.choose(home, folder)
    except OSError as error:
        raise Failure(f"Conch can't write in its folder {home}: {error.strerror}.") from error
    with suppress(Unreachable, CallError), Client(str(home)) as app:
        app.call("internal.model")
    click.echo(f"Search by meaning uses the model in {models.chosen_folder(home)}.")
