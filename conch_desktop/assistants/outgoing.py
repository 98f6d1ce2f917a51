"""Where a tool call sends its words."""

import re
from collections.abc import Collection

from conch_desktop.assistants.payloads import all_text
from conch_desktop.assistants.shell import INTERPRETERS, Effects
from conch_desktop.assistants.sources import Tool, command_of
from conch_desktop.text.values import is_local

SEARCH = "web search"
# No backslash, ? or # in the part before an @: browsers and curl end the host there.
_URL_HOST = re.compile(r"""\b[a-z]{2,8}://(?:[^\s/\\?\#'"]{1,200}@)?(?:www\.)?(\[[\w:]+\]|[\w.\-]{1,255})""")
_BARE_HOST = re.compile(r"(?:\w+@)?(?:www\.)?(localhost|(?:[\w\-]{1,250}\.){1,20}\w{1,20})(?:[/:?]|$)")
_ADDRESS = re.compile(r"(?<![\w.+\-])[\w.+\-]{1,64}@[\w\-]{1,63}(?:\.[\w\-]{1,63})+")
_SPEAK_TO_A_HOST = frozenset(
    [
        "curl",
        "wget",
        "xh",
        "http",
        "https",
        "lynx",
        "w3m",
        "aria2c",
        "nc",
        "ncat",
        "socat",
        "telnet",
        "ssh",
        "scp",
        "sftp",
        "ftp",
        "rsync",
        "dig",
        "whois",
        "nslookup",
        "host",
        "ping",
        "iwr",
        "irm",
        "invoke-webrequest",
        "invoke-restmethod",
    ]
)
_SERVICES = frozenset({"gh", "glab", "aws", "gcloud", "gsutil", "az", "rclone", "sendmail", "mail", "mutt"})
_FOLLOW_LINKS = INTERPRETERS | {"open", "xdg-open", "start", "npx", "uvx", "yt-dlp"}
_FILE_ENDINGS = (".md", ".txt", ".json", ".html", ".xml", ".csv", ".log", ".gz", ".yaml", ".yml", ".png", ".pdf")


def destinations_of(tool: Tool, effects: Effects, *, is_marked_if_mcp: bool) -> list[str]:
    """Hosts, and the names of MCP servers. Empty for a call that stays on this computer or its network."""
    if tool.role == "search":
        return [SEARCH]
    if tool.role == "shell":
        return _beyond_here([place for run in effects.runs for place in _sent_to_by(run, command_of(tool.arguments))])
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


def _sent_to_by(run: list[str], command: str) -> list[str]:
    program, *arguments = run
    if program in _SERVICES:
        return [program]
    if program in _SPEAK_TO_A_HOST:
        named = (_URL_HOST.match(word) or _BARE_HOST.match(word) for word in map(str.lower, arguments))
        return [found[1] for found in named if found and not found[1].endswith(_FILE_ENDINGS)] or [program]
    is_remote_git = program == "git" and not {"clone", "push", "fetch", "ls-remote"}.isdisjoint(arguments[:3])
    return _URL_HOST.findall(command.lower()) if program in _FOLLOW_LINKS or is_remote_git else []


def _beyond_here(hosts: list[str]) -> list[str]:
    return [host for host in dict.fromkeys(host.rstrip(".") for host in hosts) if not is_local(host)]
