"""Names the source of a tool's result as a person would, and says whether it is the project's own."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from conch_desktop.assistants.hooks.subagents import SUBAGENT_REPORT
from conch_desktop.core.untrusted import Fields
from conch_desktop.model.sources import Source
from conch_desktop.text.urls import host_of, hosts_in
from conch_desktop.tool_guard.calls import PATH_FIELDS, Tool, command_of, folder_of
from conch_desktop.tool_guard.paths import resolve
from conch_desktop.tool_guard.shell.effects import INTERPRETERS, effects_of
from conch_desktop.tool_guard.shell.grammar import Run, runs_of
from conch_desktop.tool_guard.shell.words import UNKNOWN

COMMAND_OUTPUT = Source("a command's output", "workspace")
BUILT_IN_TOOL = Source("one of the assistant's own tools", "assistant")
SAVED_OUTPUT = Source("a tool's saved output", "assistant")  # it is trusted no more than the chat's other reads

_BARE_HOST = re.compile(r"(?:\w+@)?(?:[a-z0-9\-]{1,63}\.){1,6}[a-z]{2,20}(?=[/:]|$)")
_REMOTE_PATH = re.compile(r"[\w.\-]+@[\w.\-]+:")
_NETWORK_PROGRAMS = frozenset(
    """curl wget xh http https lynx w3m aria2c nc ncat socat telnet ssh scp sftp ftp gh glab dig whois iwr irm
    invoke-webrequest invoke-restmethod yt-dlp aws gsutil gcloud az rclone""".split()  # noqa: SIM905
)
_PACKAGE_MANAGERS = frozenset("npm pnpm yarn bun pip uv cargo gem brew go".split())  # noqa: SIM905
_ASKS_A_REGISTRY = frozenset("view info search download install add get".split())  # noqa: SIM905
# These take a link as text, and never follow it.
_NEVER_FETCH = frozenset("echo printf cat tee grep rg sed awk jq git cd test [ ls export".split())  # noqa: SIM905
_CODE_FETCHES = re.compile(r"urllib|requests\.(?:get|post)|httpx\.|\bfetch\(|https?\.(?:get|request)|\b(?:curl|wget)\b")
_REACHES_OUT = re.compile(r"mcp|web|brows|chrome|fetch|http|url|remote|github|search", re.IGNORECASE)
_MAY_LEAVE = re.compile(r"^(?:~|\.\.$|[A-Za-z]:\\)|/|\.\w+$")
_SYSTEM_PATHS = ("/dev/", "/bin/", "/usr/bin/", "/usr/local/bin/")
_OTHER_PEOPLES_FOLDERS = frozenset({"node_modules", "site-packages"})
_COMMAND_CHARACTERS = 8000
_PATH_CHARACTERS = 500
_PATHS_LOOKED_AT = 20


@dataclass(frozen=True, slots=True)
class Place:
    """Where a chat works."""

    root: str = ""  # the project's folder
    folder: str = ""  # the current one
    assistants_folders: Sequence[Path] = ()  # its settings, memory, skills and plans
    marks_mcp_tools: bool = False  # so that any other tool is built in
    is_saved_output: Callable[[Path], bool] = lambda _: False


def source_of(tool: Tool, place: Place) -> Source | None:
    """None for a tool that reads nothing."""
    match tool.role:
        case "silent":
            return None
        case "files":
            path = tool.arguments.text(*PATH_FIELDS) or "."
            patterns = [part.untrusted for name in ("paths", "include") for part in tool.arguments.parts(name)]
            return least_trusted([path, *map(str, patterns)], place)
        case "shell":
            return _command_source(tool.arguments, place)
        case "fetch":
            return Source(_host(tool.arguments.text("url", "prompt")) or "a web page", "web")
        case "search":
            return Source("a web search", "web")
        case "agent" | "report":
            return SUBAGENT_REPORT
        case "own":
            return BUILT_IN_TOOL
    name = tool.server or tool.name
    if re.search(r"mail|outlook|imap|inbox", f"{name} {tool.name}", re.IGNORECASE):
        return Source("mail", "mail")
    if host := _host(tool.arguments.text("url")):
        return Source(host, "web")
    is_built_in = place.marks_mcp_tools and tool.name and not (tool.server or _REACHES_OUT.search(tool.name))
    return BUILT_IN_TOOL if is_built_in else Source(name or "a tool", "app")


def downloads_of(tool: Tool, place: Place) -> set[str]:
    """The names of the files that a network command may have saved."""
    written = effects_of(command_of(tool.arguments), folder_of(tool.arguments, place.folder)).writes
    return {path.name for path in written if "." in path.name.strip(".")}


def file_source(path: str, place: Place) -> Source:
    resolved = resolve(path, place.folder)
    name = resolved.name or str(resolved)
    if place.is_saved_output(resolved):
        return SAVED_OUTPUT
    is_assistants = any(map(resolved.is_relative_to, place.assistants_folders))
    if is_assistants and resolved.suffix != ".jsonl":  # a transcript has all that another chat read
        return Source(name, "assistant")
    # A chat started in the home folder has no project: Downloads is in there too.
    is_own = bool(place.root) and resolved.is_relative_to(place.root)
    is_own = is_own and _OTHER_PEOPLES_FOLDERS.isdisjoint(resolved.relative_to(place.root).parts)
    return Source(name, "workspace" if is_own else "file")


def least_trusted(paths: Iterable[str], place: Place) -> Source:
    """The source of the first of those that are trusted least. There must be at least one path."""
    sources = [file_source(path, place) for path in list(paths)[:_PATHS_LOOKED_AT]]
    return max(sources, key=lambda source: (source.is_outside, source == SAVED_OUTPUT, source.kind == "assistant"))


def _command_source(arguments: Fields, place: Place) -> Source:
    folder = folder_of(arguments, place.folder)
    runs = runs_of(command_of(arguments), folder)
    if fetched := next(filter(None, map(_fetched_by, runs)), ""):
        return Source(fetched, "web")
    paths = [*dict.fromkeys(path for run in runs for path in _paths_named_by(run))]
    if any(UNKNOWN in os.path.dirname(path) for path in paths):
        return Source("a file outside the project", "file")
    # A word that starts with a slash is often a pattern; only what is on disk, or a glob, counts.
    existing = (path for path in paths if "*" in path or os.path.lexists(path))
    source = least_trusted([*islice(existing, _PATHS_LOOKED_AT - 1), folder], place)
    return COMMAND_OUTPUT if source.kind == "workspace" else source


def _paths_named_by(run: Run) -> Iterator[str]:
    words = (word.rpartition("=")[2] for word in (*run.arguments, *run.inputs))
    for word in (".", *(word for word in words if len(word) < _PATH_CHARACTERS and _MAY_LEAVE.search(word))):
        if not word.startswith(_SYSTEM_PATHS):
            yield os.path.join(run.folder, os.path.expanduser(word.replace("\0", "")))


def _fetched_by(run: Run) -> str:
    """The name of what one program of a command reads over the network; empty if it reads nothing there.

    A link in a commit message is no read. Nor is `git pull`, which brings the project's own files.
    """
    program, arguments, plain = run.program, run.arguments, run.operands
    if any(name.startswith("/dev/tcp/") for name in (*run.inputs, *run.outputs)):
        return "the network"
    links = [word for word in arguments if "://" in word and not any(map(str.isspace, word))]
    if program in INTERPRETERS and _CODE_FETCHES.search(code := " ".join([*arguments, run.document])):
        return _host(code) or f"the output of {program}"
    if links and (program not in _NEVER_FETCH or (program == "git" and "commit" not in plain[:3])):
        return _host(" ".join(links)) or f"the output of {program}"
    asks_a_registry = program in _PACKAGE_MANAGERS and not _ASKS_A_REGISTRY.isdisjoint(plain[:2])
    is_remote = program in ("git", "rsync") and ("clone" in plain[:3] or any(map(_REMOTE_PATH.match, plain)))
    # A wrapper that Conch doesn't know may stand before the program that fetches.
    wrapped = [word for word in plain[:6] if word in ("curl", "wget") and program not in _NEVER_FETCH]
    if not (program in _NETWORK_PROGRAMS or asks_a_registry or is_remote or wrapped):
        return ""
    named = "" if asks_a_registry or program in ("gh", "glab") else next(filter(_BARE_HOST.match, plain), "")
    return host_of(named) or f"the output of {program}"


def _host(text: str) -> str:
    return next(iter(hosts_in(text[:_COMMAND_CHARACTERS])), "")
