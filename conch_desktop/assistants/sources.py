"""Names the source of a tool's result as a person would, and says whether it is the project's own."""

import os
import re
import shlex
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from conch_desktop.assistants.payloads import Fields
from conch_desktop.guard.verdict import Source

COMMAND_OUTPUT = Source("a command's output", "workspace")
SUBAGENT_REPORT = Source("a subagent's report", "app")

# Built-in tools of every client, by their name in lower case without underscores. Any other is from outside.
_FILE_TOOLS = "read readfile readmanyfiles view viewimage notebookread grep grepsearch searchfilecontent rg glob ls"
_ROLES = {
    name: role
    for role, names in {
        "files": f"{_FILE_TOOLS} list listdir listdirectory lsp",
        "shell": "bash shell powershell runshellcommand execcommand shellcommand localshell monitor",
        "more output": "writestdin readbash writebash readpowershell readbackgroundoutput bashoutput",
        "fetch": "webfetch fetch",
        "search": "websearch googlewebsearch codesearch",
        "agent": "agent task invokeagent spawnagent waitagent wait taskoutput readagent",
        # These answer with the model's own words, or with none.
        "silent": """write writefile create edit multiedit notebookedit replace applypatch patch todowrite todoread
            writetodos updatetodo updateplan updatetopic taskcreate taskupdate tasklist taskget enterplanmode
            exitplanmode toolsearch croncreate crondelete cronlist schedulewakeup reportintent askuserquestion
            askuser strreplaceeditor strreplace insert question completetask sql""",
    }.items()
    for name in names.split()
}
PATH_FIELDS = ("file_path", "filePath", "absolute_path", "notebook_path", "path", "dir_path", "directory")
_HOST = re.compile(r"\b(?:https?|ftp)://(?:[^\s/@'\"]{1,200}@)?(?:www\.)?(\[[\w:]+\]|[\w.\-]{1,255})", re.IGNORECASE)
_BARE_HOST = re.compile(r"\s['\"]?(?:\w+@)?(?:www\.)?((?:[a-z0-9\-]{1,63}\.){1,6}[a-z]{2,20})(?=[/:'\"\s]|$)")
NETWORK_COMMAND = re.compile(
    r"""(?:^|[\s;|&(`'"/])(?: curl | wget | xh | https?(?=\s) | lynx | w3m | aria2c | nc | ncat | socat | telnet | ssh
        | scp | sftp | ftp | rsync | gh | glab | dig | whois | iwr | irm | invoke-(?:webrequest|restmethod) | yt-dlp
        | npx | uvx | aws | gsutil | gcloud | az | rclone | git\s+(?:-[cC]\s+\S+\s+)*(?:clone|fetch|pull|ls-remote)
        | (?:npm|pnpm|yarn|pip3?|cargo|gem|brew|go)\s+(?:view|info|search|download|install|add|get)
    )(?:\.exe)?(?![\w.\-/]) | urllib | requests\.(?:get|post) | httpx\. | \bfetch\( | /dev/tcp/""",
    re.VERBOSE | re.IGNORECASE,
)
_PATH_IN_COMMAND = re.compile(r"""(?<![^\s=<])(?:"([^"]{1,500})"|'([^']{1,500})'|([^\s;|&<>()'"]{1,500}))""")
_MAY_LEAVE = re.compile(r"^(?:[/~]|\$\{?HOME|[A-Za-z]:\\)|(?:^|/)\.\.(?:/|$)|/|\.\w+$")
_UNKNOWN_PLACE = re.compile(r"\$\{?(?!HOME|PWD)\w+\}?\"?/|\bcd\s*(?:[;&|]|-\s|$)")
_SAVED_AS = re.compile(
    r"""(?:\s-[a-zA-Z]*[oO]|--output(?:-document)?|-OutFile|(?<![2&])>>?|\btee)[\s=]*['"]?([\w./~\-]+)"""
)
_URL_FILE = re.compile(r"://[^\s'\"?]+/([\w\-]+\.\w+)")
_SYSTEM_PATHS = ("/dev/", "/bin/", "/usr/bin/", "/usr/local/bin/")
_OTHER_PEOPLES_FOLDERS = frozenset({"node_modules", "site-packages"})
_COMMAND_CHARACTERS = 8000
_PATHS_LOOKED_AT = 20


@dataclass(frozen=True, slots=True)
class Tool:
    name: str
    arguments: Fields
    server: str = ""  # its MCP server, where the client says
    call_id: str = ""

    @property
    def role(self) -> str:
        return "" if self.server else _ROLES.get(self.name.lower().replace("_", ""), "")


def source_of(tool: Tool, root: str, folder: str) -> Source | None:
    """None for a tool that reads nothing. `root` is the project's folder, `folder` the current one."""
    match tool.role:
        case "silent":
            return None
        case "files":
            path = tool.arguments.text(*PATH_FIELDS) or "."
            patterns = [part.untrusted for name in ("paths", "include") for part in tool.arguments.parts(name)]
            return first_outside([path, *map(str, patterns)], root, folder) or file_source(path, root, folder)
        case "shell":
            return _command_source(tool.arguments, root, folder)
        case "fetch":
            return Source(_host(tool.arguments.text("url", "prompt")) or "a web page", "web")
        case "search":
            return Source("a web search", "web")
        case "agent":
            return SUBAGENT_REPORT
    name = tool.server or tool.name
    if re.search(r"mail|outlook|imap|inbox", f"{name} {tool.name}", re.IGNORECASE):
        return Source("mail", "mail")
    host = _host(tool.arguments.text("url"))
    return Source(host, "web") if host else Source(name or "a tool", "app")


def downloads_of(tool: Tool) -> set[str]:
    """The names of the files that a network command may have saved."""
    command = command_of(tool.arguments)[:_COMMAND_CHARACTERS]
    names = (os.path.basename(path) for path in _SAVED_AS.findall(command) + _URL_FILE.findall(command))
    return {name for name in names if "." in name.strip(".")}


def file_source(path: str, root: str, folder: str) -> Source:
    resolved = resolve(path, folder)
    # A chat started in the home folder has no project: Downloads is in there too.
    is_own = bool(root) and resolved.is_relative_to(root)
    is_own = is_own and _OTHER_PEOPLES_FOLDERS.isdisjoint(resolved.relative_to(root).parts)
    return Source(resolved.name or str(resolved), "workspace" if is_own else "file")


def resolve(path: str, folder: str) -> Path:
    return Path(os.path.realpath(spelled_path(path, folder)))


def spelled_path(path: str, folder: str) -> Path:
    """Absolute, with its links not followed."""
    path = re.sub(r"^\$\{?HOME\}?", "~", path.replace("\0", "")[:4096])
    return Path(folder, os.path.expanduser(path)).absolute()


def first_outside(paths: Iterable[str], root: str, folder: str) -> Source | None:
    sources = (file_source(path, root, folder) for path in list(paths)[:_PATHS_LOOKED_AT])
    return next((source for source in sources if source.kind != "workspace"), None)


def _command_source(arguments: Fields, root: str, folder: str) -> Source:
    command = command_of(arguments)[:_COMMAND_CHARACTERS]
    if host := _host(command):
        return Source(host, "web")
    if network := NETWORK_COMMAND.search(command):
        bare_host = _BARE_HOST.search(command, network.end())
        return Source(bare_host[1] if bare_host else f"the output of {network[0].strip(' ;|&(`/')}", "web")
    if _UNKNOWN_PLACE.search(command):
        return Source("a file outside the project", "file")
    words = ("".join(parts) for parts in _PATH_IN_COMMAND.findall(command))
    paths = [word for word in words if _MAY_LEAVE.search(word) and not word.startswith(_SYSTEM_PATHS)]
    folder = str(resolve(arguments.text("workdir", "dir_path", "directory") or ".", folder))
    # A word that starts with a slash is often a pattern; only what is on disk, or a glob, counts.
    existing = [path for path in paths if "*" in path or os.path.lexists(resolve(path, folder))]
    return first_outside([*existing, "."], root, folder) or COMMAND_OUTPUT


def command_of(arguments: Fields) -> str:
    words = [str(word.untrusted) for word in arguments.parts("command")]
    is_script = len(words) == 3 and words[1] in ("-c", "-lc")
    return arguments.text("command", "cmd") or (words[2] if is_script else shlex.join(words))


def _host(text: str) -> str:
    return found[1] if (found := _HOST.search(text[:_COMMAND_CHARACTERS])) else ""
