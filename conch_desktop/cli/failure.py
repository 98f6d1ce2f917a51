from typing import IO, Any

import click


class Failure(click.ClickException):
    """Ends a command with status 1 and one plain sentence on stderr."""

    def show(self, file: IO[Any] | None = None) -> None:
        click.echo(self.message, err=True)


def printable(text: str) -> str:
    """So that text from outside can't steer a terminal."""
    return "".join(character if character.isprintable() else "?" for character in text)
