"""The commands that go in a client's settings, quoted for the shell that will run them."""

import re
import shlex
import sys
from dataclasses import dataclass
from typing import Any

from conch_desktop.bridge.launcher import own_command, quick_hook_command

# Bash, PowerShell and cmd all take such a word as it is, and such a text between double quotes.
_BARE = re.compile(r"[\w\-./:]+")
_QUOTABLE = re.compile(r"[\w\-./: ~'()+,=]+")


@dataclass(frozen=True, slots=True)
class Wiring:
    """They name Conch's folder, so they need no environment."""

    home: str
    program: tuple[str, ...]
    quick_hook: tuple[str, ...] = ()  # the hook's own file, with a Python that starts quickly

    @classmethod
    def of_this_conch(cls, home: str) -> "Wiring":
        return cls(home, tuple(own_command()), tuple(quick_hook_command()))

    @property
    def mcp(self) -> list[str]:
        return [*self.program, "mcp", "--home", self.home]

    def server(self, *options: str) -> dict[str, Any]:
        """An entry among a client's MCP servers."""
        return {"command": self.mcp[0], "args": [*self.mcp[1:], *options]}

    def hook(self, client: str) -> list[str]:
        return [*self.program, "hook", client, "--home", self.home]

    def quickest_hook(self, client: str) -> list[str]:
        return [*self.quick_hook, client, "--home", self.home] if self.quick_hook else self.hook(client)

    def hook_line(self, client: str) -> str:
        """On Windows, for a client that may use any shell, and most likely PowerShell."""
        if sys.platform == "win32":
            return self.line_for_any_shell(client) or self.powershell_line(client)
        return self.sh_line(client)

    def line_for_any_shell(self, client: str) -> str:
        """Empty if the program's path needs quotes: PowerShell takes a quoted first word for a string."""
        program, *arguments = (word.replace("\\", "/") for word in self.hook(client))
        if not (_BARE.fullmatch(program) and all(map(_QUOTABLE.fullmatch, arguments))):
            return ""
        return " ".join([program, *(word if _BARE.fullmatch(word) else f'"{word}"' for word in arguments)])

    def powershell_line(self, client: str) -> str:
        """It does nothing once Conch is removed, since some clients take a hook that fails for a refusal."""
        words = (word if word.replace("-", "").isalnum() else _powershell_string(word) for word in self.hook(client))
        return f"if (Test-Path -LiteralPath {_powershell_string(self.program[0])}) {{ & {' '.join(words)} }}"

    def sh_line(self, client: str) -> str:
        """This too does nothing once Conch is removed."""
        usual = f"test -e {shlex.quote(self.program[0])} || exit 0; exec {shlex.join(self.hook(client))}"
        if not self.quick_hook:
            return usual
        # The hook's own file moves when Conch is installed again under a newer Python, and the command doesn't.
        return f"test -e {shlex.quote(self.quick_hook[-1])} && exec {shlex.join(self.quickest_hook(client))}; {usual}"

    def own_shells_line(self, client: str) -> str:
        """For a client that uses PowerShell on Windows, and sh elsewhere."""
        return self.powershell_line(client) if sys.platform == "win32" else self.sh_line(client)


def _powershell_string(text: str) -> str:
    # PowerShell ends a string at a curly quote too.
    return "'" + "".join(2 * each if each in "'\u2018\u2019\u201a\u201b" else each for each in text) + "'"
