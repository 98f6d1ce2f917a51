"""`connect`, `disconnect` and `assistants`."""

import json
import os
import sys
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import click

from conch_desktop.bridge.client import CallError, Client, Unreachable
from conch_desktop.cli.calls import as_json
from conch_desktop.cli.failure import Failure
from conch_desktop.core.errors import ConchError
from conch_desktop.core.home import find_home

if TYPE_CHECKING:
    from conch_desktop.assistants.assistant import Assistant

_NO_WAY_TO_UNLOCK = (
    "There is no screen and no passphrase file, so Conch will be locked whenever an assistant starts it. Run "
    "`conch-desktop unlock` then; or put your passphrase in a file, set CONCH_PASSPHRASE_FILE, and connect again."
)
dry_run = click.option("--dry-run", is_flag=True, help="Show the change, and make none.")
yes = click.option("--yes", "-y", is_flag=True, help="Don't ask first.")


@click.command()
@click.argument("client", required=False)
@dry_run
@yes
def connect(client: str | None, dry_run: bool, yes: bool) -> None:
    """Add Conch to CLIENT's settings, or to every assistant found."""
    from conch_desktop.assistants.registry import assistants
    from conch_desktop.bridge.launcher import has_screen, note_desktop, note_passphrase_file, noted_passphrase_file

    chosen = [_named(client)] if client else [found for found in assistants().values() if found.is_installed()]
    if not chosen:
        raise Failure(f"No assistant was found; name one of {', '.join(assistants())} to connect it anyway.")
    problems = _change_each(chosen, connect=True, dry_run=dry_run, yes=yes)
    if not dry_run:
        with suppress(OSError):
            note_desktop(find_home())
            note_passphrase_file(find_home())
    if not (has_screen(find_home()) or noted_passphrase_file(find_home()) or os.environ.get("CONCH_PASSPHRASE_FILE")):
        click.echo(_NO_WAY_TO_UNLOCK)
    if problems:
        raise Failure(problems)


@click.command()
@click.argument("client", required=False)
@dry_run
@yes
def disconnect(client: str | None, dry_run: bool, yes: bool) -> None:
    """Take Conch out of CLIENT's settings, or out of every assistant's."""
    from conch_desktop.assistants.registry import assistants

    chosen = [_named(client)] if client else [found for found in assistants().values() if found.is_installed()]
    if problems := _change_each(chosen, connect=False, dry_run=dry_run, yes=yes):
        raise Failure(problems)
    if not chosen:
        click.echo("No assistant was found.")


@click.command("assistants")
@as_json
def list_assistants(as_json: bool) -> None:
    """Say which assistants are connected, and whether their hooks fire."""
    from conch_desktop.assistants import status
    from conch_desktop.assistants.registry import assistants
    from conch_desktop.assistants.wiring import Wiring

    records: dict[str, Any] = {}
    with suppress(Unreachable, CallError), Client(find_home()) as app:
        records = app.call("internal.assistants")
    rows = []
    for name, assistant in assistants().items():
        found, record = status.presence(assistant, Wiring.of_this_conch(find_home())), records.get(name, {})
        seen = record.get("seen", {})
        is_unknown = found.is_set_up and not records
        rows.append(
            {
                "name": name,
                "installed": found.installed,
                "set_up": found.is_set_up,
                "connected": found.is_set_up and bool(seen),
                "access": record.get("access"),
                "hooks_seen": seen.get("hook"),
                "last_read": seen.get("read"),
                "last_write": seen.get("write"),
                "hooks_silent": status.hooks_are_silent(assistant, seen),
                "summary": "Set up. Open Conch to see whether it has been heard from."
                if is_unknown
                else status.in_words(assistant, found, seen),
            }
        )
    click.echo(json.dumps(rows) if as_json else "\n".join("{name:15} {summary}".format(**row) for row in rows))


def _named(client: str) -> "Assistant":
    from conch_desktop.assistants.registry import assistants

    if client not in assistants():
        raise click.UsageError(f"CLIENT is one of {', '.join(assistants())}.")
    return assistants()[client]


def _change_each(chosen: "list[Assistant]", *, connect: bool, dry_run: bool, yes: bool) -> str:
    """One assistant's problem doesn't stop the others. Returns the problems, one to a line."""
    problems = []
    for assistant in chosen:
        try:
            _change(assistant, connect=connect, dry_run=dry_run, yes=yes)
        except Failure as problem:
            problems.append(problem.message)
    return "\n".join(dict.fromkeys(problems))


def _change(assistant: "Assistant", *, connect: bool, dry_run: bool, yes: bool) -> None:
    from conch_desktop.assistants import connecting
    from conch_desktop.assistants.wiring import Wiring

    wiring, verb = Wiring.of_this_conch(find_home()), "Connect" if connect else "Disconnect"
    try:
        if not (change := connecting.describe(assistant, wiring, connect=connect)):
            click.echo(f"{assistant.title} is {'already set up' if connect else 'not connected'}.")
            return
        click.echo(change + "\n")
        if dry_run or not (yes or _agrees(f"{verb} {assistant.title}?")):
            click.echo(f"{assistant.title}: nothing was changed.")
            return
        told = connecting.carry_out(assistant, wiring, connect=connect)
    except ConchError as error:
        raise Failure(str(error)) from error
    for backup in told.backups:
        click.echo(f"Kept a copy as {backup}.")
    click.echo(" ".join(told.notes))


def _agrees(question: str) -> bool:
    try:
        return click.confirm(question)
    except click.Abort:
        if sys.stdin.isatty():
            raise
        raise Failure("Nothing was changed: nobody answered, so add --yes.") from None
