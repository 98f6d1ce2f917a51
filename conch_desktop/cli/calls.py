"""Commands that make one call to the running app."""

import json
import os
import sys
from collections.abc import Callable
from typing import Any

import click

from conch_desktop.bridge.client import CallError, Client, Unreachable
from conch_desktop.cli.failure import Failure, printable
from conch_desktop.core.home import find_home
from conch_desktop.core.identity import COMMAND_LINE
from conch_desktop.model.memory import KINDS

_RECEIPTS = {
    "remembered": "Remembered ({id}).",
    "waiting": "Waiting for your OK in Conch ({id}).",
    "declined": "Not saved: you turned this down or forgot it before. You can add it in Conch's window.",
}

as_json = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
in_chat = click.option("--chat", help="The conversation whose evidence applies.")
in_project = click.option("--project", type=click.Path(), help="A folder of the project.")


def call_app(method: str, patience: float = 15.0, /, **params: Any) -> Any:
    if params.get("project"):
        params["project"] = os.path.abspath(params["project"])
    try:
        with Client(find_home(), patience) as client:
            return client.call(method, client=COMMAND_LINE, **params)
    except (Unreachable, CallError) as error:
        raise Failure(str(error)) from error


def circumstances() -> dict[str, str]:
    """Just after an upgrade, the release before may still be running. It has a window, and can't be asked."""
    try:
        return dict(call_app("internal.circumstances"))
    except Failure as failure:
        if not isinstance(failure.__cause__, CallError):
            raise
        return {"face": "window", "key": "keyring", "why_locked": "", "sync_problem": ""}


def _print(result: Any, as_json: bool, in_words: Callable[[Any], str]) -> None:
    click.echo(json.dumps(result) if as_json else in_words(result))


def text_or_stdin(text: str) -> str:
    if text != "-":
        return text
    from conch_desktop.transfer.encoding import decoded

    try:
        return decoded(sys.stdin.buffer.read())
    except UnicodeDecodeError as error:
        raise Failure(f"Standard input isn't text: byte {error.start} isn't {error.encoding}.") from error


def _present_project() -> str | None:
    """The repository that the command is run in, if any."""
    from conch_desktop.memory.checkouts import working_folder

    folder = working_folder(os.getcwd())
    return str(folder) if (folder / ".git").exists() else None


def _saving_command(method: str, help_text: str) -> click.Command:
    @click.command(method, help=help_text)
    @click.argument("text")
    @click.option("--kind", type=click.Choice(KINDS))
    @click.option("--replaces", metavar="ID", help="The memory that this one corrects.")
    @in_project
    @in_chat
    @as_json
    def command(text: str, as_json: bool, **options: str | None) -> None:
        if options["kind"] in ("project", "handover") and not options["project"]:
            options["project"] = _present_project()
        result = call_app(method, text=text_or_stdin(text), **options)
        _print(result, as_json, lambda receipt: _RECEIPTS[receipt["status"]].format(**receipt))

    return command


remember = _saving_command("remember", "Save TEXT, unless it looks planted.")
suggest = _saving_command("suggest", "Offer TEXT for your OK.")


@click.command()
@click.argument("query", default="")
@click.option("--limit", type=int, help="How many at most (8; up to 50).")
@click.option("--since", metavar="DATE", help="Saved on or after this day, such as 2026-01-31.")
@click.option("--until", metavar="DATE", help="Saved on or before this day.")
@click.option("--cursor", help="Where a list goes on, as its last page said.")
@in_project
@in_chat
@as_json
def recall(query: str, as_json: bool, **options: object) -> None:
    """Find memories or, with no QUERY, list them."""
    # An assistant may be the one running this, so it prints the marked block, not bare words.
    _print(call_app("recall", query=query, **options), as_json, lambda found: found["block"] or "Nothing found.")


@click.command()
@click.argument("query", default="")
@in_project
@in_chat
@as_json
def context(query: str, as_json: bool, **options: str | None) -> None:
    """Print the block that an assistant is given."""
    _print(call_app("context", query=query, **options), as_json, lambda result: result["block"])


@click.command()
@click.argument("memory_id", metavar="ID")
@in_chat
@as_json
def forget(memory_id: str, chat: str | None, as_json: bool) -> None:
    """Forget a memory. One of your own waits for your OK."""
    answers = {"forgotten": "Forgotten.", "waiting": "Waiting for your OK in Conch."}
    _print(call_app("forget", id=memory_id, chat=chat), as_json, lambda result: answers[result["status"]])


@click.command()
@click.argument("text")
@click.option("--chat", required=True, help="Any name for the conversation.")
def said(text: str, chat: str) -> None:
    """Report what the person typed (- reads standard input)."""
    call_app("said", chat=chat, text=text_or_stdin(text))


@click.command()
@click.argument("text")
@click.option("--chat", required=True, help="Any name for the conversation.")
@click.option("--source", required=True, help="A name that the person would recognise.")
@click.option("--kind", type=click.Choice(["web", "mail", "app", "file", "workspace"]), default="web")
def read(text: str, **options: str) -> None:
    """Report what a chat read (- reads standard input)."""
    call_app("read", text=text_or_stdin(text), **options)


@click.command()
@as_json
def status(as_json: bool) -> None:
    """Say whether Conch is ready, and how much it holds."""

    def in_words(result: Any) -> str:
        if result["state"] == "locked":
            around = circumstances()
            why = "; its window says why." if around["face"] == "window" else f". {around['why_locked']}"
            return f"Conch {result['version']} is locked{why}"
        count = f"{result['memories']:,} {'memory' if result['memories'] == 1 else 'memories'}"
        ready = f"Conch {result['version']} is ready: {count}, {result['waiting']:,} waiting."
        if result["indexing"]:
            ready += f" {result['indexing']:,} can't be found by meaning yet."
        if problem := circumstances()["sync_problem"]:
            ready += f" Sync has stopped. {printable(problem)}"
        silent = [name for name, record in call_app("internal.assistants").items() if record["hooks_silent"]]
        return "\n".join([ready, *(f"{name}: its tools work, but its hooks don't fire." for name in silent)])

    _print(call_app("status"), as_json, in_words)


@click.command()
@as_json
def waiting(as_json: bool) -> None:
    """List what waits for your OK, without its words."""

    def in_words(rows: Any) -> str:
        return "\n".join("{id}  {time}  {assistant}".format(**row) for row in rows) or "Nothing is waiting."

    _print(call_app("internal.waiting"), as_json, in_words)


@click.command()
def quick() -> None:
    """Open the quick panel, to find, copy or add a memory."""
    if circumstances()["face"] != "window":
        raise Failure("Conch is running with no screen, so it has no quick panel; `conch-desktop recall` searches.")
    call_app("internal.quick", activation_token=os.environ.get("XDG_ACTIVATION_TOKEN", "")[:1000])


COMMANDS = (remember, suggest, recall, context, forget, said, read, status, waiting, quick)
