"""`conch-desktop sync`."""

import json
import os
import time
from typing import Any

import click
import msgspec

from conch_desktop.cli.calls import as_json, call_app
from conch_desktop.cli.failure import Failure, printable
from conch_desktop.cli.terminal import Person, uses_the_window
from conch_desktop.sync.status import SyncStatus

_PATIENCE = 3600.0
_folder = click.argument("folder", type=click.Path())


@click.group()
def sync() -> None:
    """Keep one memory on several computers, through a folder that another program carries."""


@sync.command()
@_folder
def start(folder: str) -> None:
    """Start syncing through FOLDER, and print the joining code."""
    if person := _person():
        code = person.ask("sync-start", path=os.path.abspath(folder))
        click.echo(f"Conch is syncing. On the other computer, join the same folder with this code:\n{code}")


@sync.command()
@_folder
def join(folder: str) -> None:
    """Join the computers that sync through FOLDER, or take up a new code."""
    if person := _person():
        code = click.prompt("Joining code", hide_input=True, err=True)
        click.echo(" ".join(["Joined.", *person.ask("sync-join", path=os.path.abspath(folder), code=code)]))
        _fail_on_a_problem(call_app("internal.sync-status"))


@sync.command()
def now() -> None:
    """Read and write the folder once."""
    answer = call_app("internal.sync-now", _PATIENCE)
    if answer["state"] == "off":
        raise Failure("Conch isn't syncing; `conch-desktop sync start FOLDER` begins.")
    _fail_on_a_problem(answer)
    click.echo("\n".join(["Synced.", *_remarks(msgspec.convert(answer, SyncStatus))]))


@sync.command()
@as_json
def status(as_json: bool) -> None:
    """Name the folder and the other computers."""
    answer = call_app("internal.sync-status")
    if as_json:
        click.echo(json.dumps(answer))
        return
    found = msgspec.convert(answer, SyncStatus)
    lines = [f"Conch syncs through {found.folder}." if found.folder else "Conch isn't syncing.", found.problem]
    for each in found.computers:
        heard = time.strftime("%Y-%m-%d %H:%M", time.localtime(max(0, each.last_heard)))
        lines.append(f"{each.id}  {each.name}  last heard {heard}{', needs the new code' if each.needs_code else ''}")
    if found.folder and not found.computers:
        lines.append("No other computer has been heard from.")
    click.echo("\n".join(map(printable, filter(None, [*lines, *_remarks(found)]))))


@sync.command()
@click.argument("computer_id", metavar="ID")
def remove(computer_id: str) -> None:
    """Shut out the computer with this ID, and print the new joining code."""
    if person := _person():
        code = person.ask("sync-remove", id=computer_id)
        click.echo(f"It is removed. On each computer that stays, join the folder again with this code:\n{code}")


@sync.command()
def leave() -> None:
    """Stop syncing. This computer keeps its memories."""
    if person := _person():
        person.ask("sync-leave")
        click.echo("Conch has stopped syncing. This computer keeps its memories.")


def _person() -> Person | None:
    if not uses_the_window():
        return Person()
    call_app("internal.sync-page")
    click.echo("The Sync page is open in Conch's window.")
    return None


def _fail_on_a_problem(answer: dict[str, Any]) -> None:
    if answer["problem"]:
        raise Failure(printable(answer["problem"]))


def _remarks(found: SyncStatus) -> list[str]:
    withheld = f"Another computer removed {found.withheld:,} memories at once; `conch-desktop review` asks about them."
    return [*found.files.sentences, *([withheld] if found.withheld else [])]
