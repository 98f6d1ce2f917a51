"""The command group, and the commands that start the app. Heavy imports wait until they are needed."""

import os

import click

from conch_desktop import __version__
from conch_desktop.bridge import hook as bridge_hook
from conch_desktop.bridge import mcp as bridge_mcp
from conch_desktop.cli import calls, maintenance
from conch_desktop.cli.check import check
from conch_desktop.cli.connect import connect, disconnect, list_assistants
from conch_desktop.cli.model import model
from conch_desktop.cli.review import review, settings, unlock
from conch_desktop.cli.scan import scan
from conch_desktop.cli.start import start_app, start_demo
from conch_desktop.cli.sync import sync
from conch_desktop.core.home import find_home

_SECTIONS = {
    "Setting up": ("demo", "connect", "disconnect", "assistants", "model", "sync"),
    "Memories": ("quick", "remember", "recall", "forget", "waiting", "review", "import", "export"),
    "Looking after Conch": ("status", "doctor", "backup", "scan"),
    "With no screen": ("serve", "unlock", "settings"),
}


class _Commands(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """In sections, each command with its whole first sentence."""
        others = sorted(self.commands.keys() - {name for names in _SECTIONS.values() for name in names})
        for title, names in (*_SECTIONS.items(), ("For programs", others)):
            with formatter.section(title):
                formatter.write_dl([(name, self.commands[name].get_short_help_str(limit=200)) for name in names])


@click.group(cls=_Commands, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.option("--background", is_flag=True, help="Start in the tray, without opening the window.")
@click.option("--home", help="Conch's folder, for starting the app where CONCH_HOME can't be set.")
@click.version_option(__version__, message="%(prog)s %(version)s")
@click.pass_context
def conch_desktop(context: click.Context, background: bool, home: str | None) -> None:
    """One memory for all your AI assistants. With no command, starts the app or shows the running one."""
    if not context.invoked_subcommand:
        start_app(background=background, home=home)
    elif home:
        raise click.UsageError("--home goes with no command; with one, set CONCH_HOME.")


@conch_desktop.command()
@click.option("--systemd", is_flag=True, help="Only print a systemd user unit that does this.")
def serve(systemd: bool) -> None:
    """Run Conch with no screen."""
    if systemd:
        from conch_desktop.app.systemd import unit

        path = os.environ.get("CONCH_PASSPHRASE_FILE", "")
        click.echo(unit(find_home(), path and os.path.abspath(os.path.expanduser(path))))
    else:
        start_app(background=True, serves=True)


@conch_desktop.command()
def demo() -> None:
    """Play the invoice story against a throwaway store."""
    start_demo()


home_option = click.option("--home", help="Conch's folder, for a client that strips the environment.")


@conch_desktop.command()
@home_option
@click.option("--client", default="", help="Which assistant this is, for one that Conch can't tell by its handshake.")
@click.option("--folder", default="", help="The folder of the project that is open.")
def mcp(home: str | None, client: str, folder: str) -> None:
    """Serve an assistant over MCP, on standard input and output."""
    bridge_mcp.run(home or find_home(), client, folder)


@conch_desktop.command()
@click.argument("client")
@home_option
def hook(client: str, home: str | None) -> None:
    """Take a payload from one of CLIENT's hooks on standard input."""
    bridge_hook.run(home or find_home(), client)


for command in (
    *calls.COMMANDS,
    check,
    connect,
    disconnect,
    list_assistants,
    model,
    scan,
    review,
    settings,
    sync,
    unlock,
):
    conch_desktop.add_command(command)
for command in (maintenance.import_, maintenance.export, maintenance.backup, maintenance.doctor):
    conch_desktop.add_command(command)
