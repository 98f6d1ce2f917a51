"""`conch-desktop model`: the model that the check and search by meaning use."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from conch_desktop.bridge.client import CallError, Client, Unreachable
from conch_desktop.cli.failure import Failure
from conch_desktop.core.home import find_home
from conch_desktop.search import models

if TYPE_CHECKING:
    from conch_desktop.guard.scorer.encoder import Encoder


@click.group()
def model() -> None:
    """Get the model for the check and for search, or choose another for search."""


@model.command()
@click.option("--percent", is_flag=True, hidden=True, help="Print progress as a number a line, for the window.")
def get(percent: bool) -> None:
    """Download the usual models (310 MB) from huggingface.co, and use them."""
    home = Path(find_home())
    import truststore

    truststore.inject_into_ssl()  # so that a company's own authority is trusted
    if missing := models.missing(home):
        label, size = "Getting the model", sum(each.size for each in missing)
        with click.progressbar(length=size, label=label, hidden=not sys.stdout.isatty()) as bar:
            received = 0

            def advance(count: int) -> None:
                nonlocal received
                before, received = _percent(received, size), received + count
                bar.update(count)
                if not sys.stdout.isatty() and _percent(received, size) > before:
                    click.echo(_percent(received, size) if percent else f"{label}: {_percent(received, size)}%")

            try:
                for each in missing:
                    models.fetch(each, home, advance)
            except models.ModelError as error:
                raise Failure(str(error)) from error
    _switch_to(home, None)


@model.command()
@click.argument("folder", type=click.Path(path_type=Path))
def use(folder: Path) -> None:
    """Use the ONNX sentence model in FOLDER for search. The check keeps the usual one."""
    from conch_desktop.search.embedder import Embedder

    try:
        Embedder(folder)
    except models.ModelError as error:
        raise Failure(str(error)) from error
    _switch_to(Path(find_home()), folder)


def judges_model() -> "Encoder | None":
    """For commands that run the check without the app. None when `model get` hasn't been run."""
    from conch_desktop.encoder.model import load

    folder = models.judges_folder(Path(find_home()))
    try:
        return load(folder) if folder else None
    except Exception as error:  # onnxruntime's and sentencepiece's errors share no narrower class
        raise Failure(f"The model in {folder} can't be used. Run `conch-desktop model get` again.") from error


def _percent(received: int, size: int) -> int:
    return min(100, 100 * received // size)


def _switch_to(home: Path, folder: Path | None) -> None:
    try:
        models.choose(home, folder)
    except OSError as error:
        raise Failure(f"Conch can't write in its folder {home}: {error.strerror}.") from error
    with suppress(Unreachable, CallError), Client(str(home)) as app:
        app.call("internal.model")
    click.echo(f"Search by meaning uses the model in {models.chosen_folder(home)}.")
