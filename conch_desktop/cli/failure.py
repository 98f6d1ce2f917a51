from typing import IO, Any

import click


class Failure(click.ClickException):
    """Ends a command with status 1 and one plain sentence on stderr."""

    def show(self, file: IO[Any] | None = None) -> None:
        click.echo(self.message, err=True)


def printable(text: str) -> str:
    """So that text from outside can't steer a terminal. The joiners that emoji and Persian need are spared."""
    if text.isprintable():
        return text
    from conch_desktop.text.hidden import hidden_positions, without_invisible

    hidden = set(hidden_positions(f" {text}"))  # after a space, so that a leading byte-order mark counts too
    return "".join(
        character if character.isprintable() or not (at in hidden or without_invisible(character)) else "?"
        for at, character in enumerate(text, 1)
    )
