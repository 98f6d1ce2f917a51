"""The little argument parsing that `hook` and `mcp` need; argparse and click cost too much to import."""

from conch_desktop.core.home import find_home


def take_option(name: str, arguments: list[str]) -> tuple[str, list[str]]:
    """Its value, or an empty one; and the other arguments."""
    if name in arguments[:-1]:
        place = arguments.index(name)
        return arguments[place + 1], arguments[:place] + arguments[place + 2 :]
    return "", arguments


def take_home(arguments: list[str]) -> tuple[str, list[str]]:
    """The folder named by `--home`, which survives a client that strips the environment, and the rest."""
    home, rest = take_option("--home", arguments)
    return home or find_home(), rest
