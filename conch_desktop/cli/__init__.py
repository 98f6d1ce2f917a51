"""The `conch-desktop` command."""


def main() -> None:
    from conch_desktop.cli.commands import conch_desktop

    conch_desktop(prog_name="conch-desktop")
