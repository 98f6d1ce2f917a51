"""The little argument parsing that `hook` and `mcp` need; argparse and click cost too much to import."""

from conch_desktop.core.home import find_home


def take_home(arguments: list[str]) -> tuple[str, list[str]]:
    """The folder named by `--home`, which survives a client that strips the environment, and the rest."""
    if "--home" in arguments[:-1]:
        place = arguments.index("--home")
        return arguments[place + 1], arguments[:place] + arguments[place + 2 :]
    return find_home(), arguments
