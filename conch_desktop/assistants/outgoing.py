"""Where a tool call sends its words."""

import re
from collections.abc import Collection

from conch_desktop.assistants.payloads import all_text
from conch_desktop.assistants.sources import NETWORK_COMMAND, Tool, command_of
from conch_desktop.text.values import is_local

SEARCH = "web search"
# No backslash, ? or # in the part before an @: browsers and curl end the host there.
_URL_HOST = re.compile(r"""\b[a-z]{2,8}://(?:[^\s/\\?\#'"]{1,200}@)?(?:www\.)?(\[[\w:]+\]|[\w.\-]{1,255})""")
_BARE_HOST = re.compile(r"""(?<!\S)['"]?(?:\w+@)?(?:www\.)?(localhost|(?:[a-z\d\-]{1,63}\.){1,8}\w{1,20})(?![\w.@])""")
_ADDRESS = re.compile(r"(?<![\w.+\-])[\w.+\-]{1,64}@[\w\-]{1,63}(?:\.[\w\-]{1,63})+")
_ALSO_SENDS = re.compile(r"(?:^|[\s;|&(])(?:xdg-open|open|start|ping|nslookup|host|sendmail|mail|mutt)\s")


def destinations_of(tool: Tool, *, is_marked_if_mcp: bool) -> list[str]:
    """Hosts, and the names of MCP servers. Empty for a call that stays on this computer or its network."""
    if tool.role == "search":
        return [SEARCH]
    if tool.role == "shell":
        command = command_of(tool.arguments).lower()
        if not (sends := NETWORK_COMMAND.search(command) or _ALSO_SENDS.search(command)):
            return []
        hosts = _URL_HOST.findall(command) + _BARE_HOST.findall(command[sends.end() - 1 :])
        if not hosts and sends[0].split()[-1] in ("open", "xdg-open", "start"):
            return []
        return _beyond_here(hosts or [sends[0].strip(" ;|&(`/'\"\n")])
    if tool.role == "fetch":
        return _beyond_here(_URL_HOST.findall(tool.arguments.text("url", "prompt").lower()) or ["a web page"])
    if tool.role or (is_marked_if_mcp and not tool.server):
        return []
    server = tool.server or re.split(r"[-_]", tool.name)[0]
    return [server.lower(), *_beyond_here(_URL_HOST.findall(tool.arguments.text("url").lower()))]


def addressees_of(tool: Tool) -> list[str]:
    return _ADDRESS.findall(all_text(tool.arguments.untrusted).lower())


def are_listed(destinations: Collection[str], listed: Collection[str]) -> bool:
    return all(any(name == each or name.endswith(f".{each}") for each in listed) for name in destinations)


def _beyond_here(hosts: list[str]) -> list[str]:
    return [host for host in dict.fromkeys(host.rstrip(".") for host in hosts) if not is_local(host)]
