from typing import IO, Any

import click


class Failure(click.ClickException):
    """Ends a command with status 1 and one plain sentence on stderr."""

    def show(self, file: IO[Any] | None = None) -> None:
        click.echo(self.message, err=True)
