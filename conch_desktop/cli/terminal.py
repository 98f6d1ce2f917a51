"""The person at a terminal: signing in with the passphrase, and showing them text from outside."""

import shutil
import sys
import textwrap
from typing import Any

import click

from conch_desktop.cli.calls import call_app, circumstances
from conch_desktop.cli.failure import Failure, printable

_PATIENCE = 3600.0  # joining a large folder takes as long as its service does


def has_window() -> bool:
    return circumstances()["face"] == "window"


def uses_the_window() -> bool:
    """Whether the person's word can be had only there."""
    now = circumstances()
    return now["face"] == "window" and now["key"] != "passphrase"


class Person:
    """Making one asks for the passphrase, and only at a real terminal. Raises Failure, as does `ask`."""

    def __init__(self) -> None:
        key = circumstances()["key"]
        if key == "keyring":
            raise Failure("These memories have no passphrase: their key is in the keyring. Use Conch's window.")
        if not sys.stdin.isatty():
            raise Failure("This asks for your passphrase, so it runs only at a terminal.")
        prompt = "Choose a passphrase" if key == "none" else "Passphrase"
        typed = click.prompt(prompt, hide_input=True, confirmation_prompt=key == "none", err=True)
        answer = call_app("owner.sign-in", _PATIENCE, passphrase=typed)
        self._token, self.unsaved_recovery_code = answer["token"], answer["recovery_code"]

    def ask(self, method: str, **params: object) -> Any:
        return call_app(f"owner.{method}", _PATIENCE, token=self._token, **params)


def show_outside_text(text: str) -> None:
    """Behind a bar, so that no line of it can pass for Conch's. Blank lines could push the rest out of sight."""
    width = max(20, shutil.get_terminal_size().columns - 6)
    for line in filter(str.strip, text.split("\n")):
        line = printable(line.expandtabs(4))
        for part in textwrap.wrap(line, width if line.isascii() else width // 2):
            click.echo(f"  | {part}")
