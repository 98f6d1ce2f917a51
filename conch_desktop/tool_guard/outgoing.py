"""Where a tool call sends its words."""

import re
from collections.abc import Collection

from conch_desktop.core.untrusted import all_text
from conch_desktop.text.urls import host_of, hosts_in, is_local
from conch_desktop.tool_guard.calls import Tool
from conch_desktop.tool_guard.shell.effects import INTERPRETERS, Effects
from conch_desktop.tool_guard.shell.grammar import Run

SEARCH = "web search"
_LIKE_AN_ADDRESS = re.compile(r"[a-z]{2,8}://|(?:\w+@)?(?:localhost|(?:[\w\-]{1,250}\.){1,20}\w{1,20})(?:[/:?]|$)")
_ADDRESS = re.compile(r"(?<![\w.+\-])[\w.+\-]{1,64}@[\w\-]{1,63}(?:\.[\w\-]{1,63})+")
_SPEAK_TO_A_HOST = frozenset(
    """curl wget xh http https lynx w3m aria2c nc ncat socat telnet ssh scp sftp ftp rsync dig whois nslookup host ping
    iwr irm invoke-webrequest invoke-restmethod""".split()  # noqa: SIM905
)
_SERVICES = frozenset({"gh", "glab", "aws", "gcloud", "gsutil", "az", "rclone", "sendmail", "mail", "mutt"})
_FOLLOW_LINKS = INTERPRETERS | {"open", "xdg-open", "start", "npx", "uvx", "yt-dlp"}
_FILE_ENDINGS = (".md", ".txt", ".json", ".html", ".xml", ".csv", ".log", ".gz", ".yaml", ".yml", ".png", ".pdf")


def destinations_of(tool: Tool, effects: Effects, *, is_marked_if_mcp: bool) -> list[str]:
    """Hosts, and the names of MCP servers. Empty for a call that stays on this computer or its network."""
    if tool.role == "search":
        return [SEARCH]
    if tool.role == "shell":
        return _beyond_here([place for run in effects.runs for place in _sent_to_by(run)])
    if tool.role == "fetch":
        return _beyond_here(hosts_in(tool.arguments.text("url", "prompt")) or ["a web page"])
    if tool.role or (is_marked_if_mcp and not tool.server):
        return []
    server = tool.server or re.split(r"[-_]", tool.name)[0]
    return [server.lower(), *_beyond_here(hosts_in(tool.arguments.text("url")))]


def addressees_of(tool: Tool) -> list[str]:
    return _ADDRESS.findall(all_text(tool.arguments.untrusted).lower())


def are_listed(destinations: Collection[str], listed: Collection[str]) -> bool:
    return all(any(name == each or name.endswith(f".{each}") for each in listed) for name in destinations)


def goes_only_to_its_own_remote(effects: Effects) -> bool:
    """Whether all that a command sends is for the project's own repository."""
    sending = [run for run in effects.runs if _beyond_here(_sent_to_by(run))]
    return bool(sending) and all(
        run.program in ("gh", "glab") and {"-R", "--repo", "gist", "snippet", "api"}.isdisjoint(run.arguments)
        for run in sending
    )


def _sent_to_by(run: Run) -> list[str]:
    program, arguments = run.program, run.arguments
    if program in _SERVICES:
        return [program]
    if program in _SPEAK_TO_A_HOST:
        named = map(host_of, filter(_LIKE_AN_ADDRESS.match, map(str.lower, arguments)))
        return [host for host in named if host and not host.endswith(_FILE_ENDINGS)] or [program]
    is_remote_git = program == "git" and not {"clone", "push", "fetch", "ls-remote"}.isdisjoint(arguments[:3])
    return hosts_in(" ".join([*arguments, run.document])) if program in _FOLLOW_LINKS or is_remote_git else []


def _beyond_here(hosts: list[str]) -> list[str]:
    return [host for host in dict.fromkeys(host.rstrip(".") for host in hosts) if not is_local(host)]
