"""The `conch-desktop` command. `hook`, `mcp` and the app itself are dispatched before anything heavy is imported."""

import io
import sys


def main() -> None:
    arguments = sys.argv[1:]
    if arguments[:1] in (["hook"], ["mcp"]) and not {"-h", "--help"}.intersection(arguments):
        from conch_desktop.bridge.arguments import take_home, take_option

        home, (command, *rest) = take_home(arguments)
        if command == "hook" and rest:
            from conch_desktop.bridge import hook

            return hook.run(home, rest[0])
        client, rest = take_option("--client", rest)
        folder, rest = take_option("--folder", rest)
        if command == "mcp" and rest in ([], ["--folder"]):  # a client may drop a variable that has no value
            from conch_desktop.bridge import mcp

            return mcp.run(home, client, folder)
    if sys.platform != "linux" and arguments[:1] in ([], ["--background"], ["--home"], ["demo"]):
        from conch_desktop.ui.platform.language import follow_the_systems_language

        follow_the_systems_language()  # modules translate their wording as they are imported
    if arguments in ([], ["--background"]):
        from conch_desktop.cli.start import start_app

        return start_app(background=bool(arguments))
    if isinstance(sys.stdout, io.TextIOWrapper):
        # On Windows a pipe would get the local code page. Elsewhere, what the locale can't write becomes an escape.
        sys.stdout.reconfigure(encoding="utf-8" if sys.platform == "win32" else None, errors="backslashreplace")
    from conch_desktop.cli.commands import conch_desktop

    conch_desktop(prog_name="conch-desktop")
    return None
