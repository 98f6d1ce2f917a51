"""What a shell command would run and write, as far as that can be told without running it."""

import glob
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice, pairwise
from pathlib import Path

from conch_desktop.tool_guard.paths import spelled_path

INTERPRETERS = frozenset("python node deno bun ruby perl php pwsh powershell osascript uv".split())  # noqa: SIM905
_TOKEN = re.compile(
    r"""(?P<skip>[ \t\r]+|\\\n|\#[^\n]*) | (?P<document><<-?(?!<)[ \t]*['"\\]?(?P<end>\w+)['"]?)
      | (?P<into>\d?>>?\|?(?!&)|&>>?|>&(?![\d\-])) | (?P<other>\d?[<>]&[\d\-]*|<+)
      | (?P<stop>\$\(|[;&|\n()`]|[{}](?=\s))
      | (?P<word>(?:\$\{\w+\}|[^\s;&|<>()`'"\\]|\\.|'[^']*+'|"(?:[^"\\]|\\.)*+")++)""",
    re.VERBOSE | re.DOTALL,
)
_QUOTING = re.compile(r"""'([^']*)'|"((?:[^"\\]|\\.)*)"|\\([ '"\\$])""", re.DOTALL)
_VARIABLE = re.compile(r"\$\{?(\w+)\}?")
_ASSIGNMENT = re.compile(r"(\w+)=(.*)", re.DOTALL)
_STRING = re.compile(r"""(?=['"]([^'"\n]{1,500})['"])""")
_CODE_WRITES = re.compile(
    r"""['"][wax>]>?[bt+]?['"]|(?<!std...\.)write|append|unlink|remove|rename|copy|rmtree|-content|out-file"""
)
_WRAPPERS = frozenset("sudo doas env command exec nohup time nice timeout xargs then do else if while ! export".split())  # noqa: SIM905
_SHELLS = ("sh", "bash", "zsh", "dash", "eval")
_TO_THE_LAST = ("cp", "mv", "install", "ln", "rsync", "scp", "copy-item", "move-item")
_TO_EACH = ("tee", "sponge", "ed", "ex", "vi", "vim", "set-content", "add-content", "out-file", "sqlite3")
_IN_PLACE = ("sed", "perl", "awk", "gawk", "ruby", "yq")
_HARMS_EACH = ("rm", "rmdir", "unlink", "shred", "truncate", "remove-item")
_TOUCHES_EACH = ("chmod", "chown", "touch", "mkdir")
_PRINTS = ("echo", "printf", "cat", "tee", "write-output", "add-content", "set-content")
_NOTE_NAME = re.compile(r"(?<![\w./~\-])(?:[ab]/)?([\w./~\-]{0,300}\.md)\b")
_BRACES = re.compile(r"([^{}]*)\{([^{}]*,[^{}]*)\}([^{}]*)")
_DEEPEST = 3
_MOST_MATCHES = 50


@dataclass(slots=True)
class Effects:
    """What one command runs, writes and prints."""

    runs: list[list[str]] = field(default_factory=list)  # each program's bare name, then its arguments
    writes: list[Path] = field(default_factory=list)
    harms: list[Path] = field(default_factory=list)  # removed or moved away
    touches: list[Path] = field(default_factory=list)  # made, or given other permissions
    printed: list[str] = field(default_factory=list)  # words that it spells out, and may be what it writes
    folder: str = ""  # where it ends up


def effects_of(command: str, folder: str) -> Effects:
    reader = _Reader(folder)
    reader.read(re.sub(r"\$\(pwd\)|`pwd`", "$PWD", command), _DEEPEST)
    if reader.writes_who_knows_where:  # then any note that it names may be the one
        reader.effects.writes += reader.paths(_NOTE_NAME.findall(command)[:_MOST_MATCHES])
    return reader.effects


class _Reader:
    def __init__(self, folder: str) -> None:
        self.effects = Effects(folder=folder)
        self.writes_who_knows_where = False
        self._variables = {"HOME": str(Path.home()), "PWD": folder}

    def read(self, command: str, depth: int) -> None:
        for words, targets, document in _simple_commands(command):
            self._note_written(list(map(self._expanded, targets)))
            words = list(map(self._expanded, words))
            is_fed = False
            while words and (
                (given := _ASSIGNMENT.fullmatch(words[0])) or words[0] in _WRAPPERS or words[0][:1] in "-0123456789"
            ):
                self._variables |= {given[1]: given[2]} if given else {}
                is_fed = words.pop(0) == "xargs" or is_fed
            if words:
                program = re.sub(r"[\d.]*(?:\.exe)?$", "", re.split(r"[/\\]", words[0])[-1].lower())
                words += ["$names"] * is_fed
                self._take("sqlite3" if program == "sqlite" else program, words[1:], document, depth)

    def _take(self, program: str, arguments: list[str], document: str, depth: int) -> None:
        self.effects.runs.append([program, *arguments])
        plain = [word for word in arguments if not word.startswith("-")]
        writes, harms = self.effects.writes, self.effects.harms
        self.effects.printed += [*plain, document] if program in _PRINTS else []
        if program in ("cd", "pushd"):
            self.effects.folder = str(spelled_path(plain[0] if plain else "~", self.effects.folder))
        elif program in _SHELLS and depth:
            self.read("\n".join([*plain, document]), depth - 1)
        elif program == "git" and plain[:1] == ["mv"]:
            self._take("mv", plain[1:], "", depth)
        elif program == "patch" or (program == "git" and plain[:1] == ["apply"]):
            self.writes_who_knows_where = True
            self.effects.printed.append(document)
        elif program == "find" and "-delete" in arguments:
            harms += self.paths(plain[:1])
        elif program == "find" and "-exec" in arguments[:-1] and depth:
            inner, *rest = arguments[arguments.index("-exec") + 1 :]
            self._take(inner, ["$names" if word == "{}" else word for word in rest], "", depth - 1)
        elif program in _TO_THE_LAST and len(plain) > 1:
            into = next((name for option, name in pairwise(arguments) if option == "-t"), plain[-1])
            sources = self.paths([word for word in plain if word is not into])
            for target in self.paths([into]):
                writes += (
                    [target / source.name for source in sources]
                    if into.endswith("/") or os.path.isdir(target)
                    else [target]
                )
            harms += sources if program.startswith("m") else []
        elif program in _TO_EACH or (program in _IN_PLACE and any(re.match(r"-\w*i|--in-place", w) for w in arguments)):
            self._note_written(plain)
        elif program in _TOUCHES_EACH:
            self.effects.touches += self.paths(plain)
        elif program in _HARMS_EACH:
            harms += self.paths(plain)
        elif program in ("curl", "wget", "dd"):
            writes += self.paths(list(_saved_by(program, arguments)))
        elif program in INTERPRETERS and _CODE_WRITES.search((code := "\n".join([*plain, document])).lower()):
            writes += self.paths([*plain, *_STRING.findall(code)], may_glob=False)

    def _note_written(self, words: list[str]) -> None:
        self.writes_who_knows_where |= any("$" in word for word in words)
        for word in words:
            braces = _BRACES.fullmatch(word)
            spelled = (
                [braces[1] + part + braces[3] for part in braces[2].split(",")[:_MOST_MATCHES]] if braces else [word]
            )
            self.effects.writes += self.paths(spelled)

    def _expanded(self, word: str) -> str:
        bare = _QUOTING.sub(lambda part: "".join(filter(None, part.groups())), word)
        return _VARIABLE.sub(lambda name: self._variables.get(name[1], name[0])[:4096], bare)

    def paths(self, words: list[str], *, may_glob: bool = True) -> list[Path]:
        paths: list[Path] = []
        for word in dict.fromkeys(word for word in words if word and "\n" not in word and word != "/dev/null"):
            paths.append(path := spelled_path(word, self.effects.folder))
            if may_glob and glob.has_magic(path.name) and not glob.has_magic(str(path.parent)):
                paths += map(Path, islice(glob.iglob(str(path)), _MOST_MATCHES))
        return paths


def _saved_by(program: str, arguments: list[str]) -> Iterator[str]:
    for before, word in pairwise(["", *arguments]):
        if re.fullmatch(r"-\w*[oO]|--output(?:-document)?", before) and "://" not in word:
            yield word
        elif word.startswith(("of=", "--output=", "--output-document=")):
            yield word.partition("=")[2]
        elif "://" in word and (program == "wget") != any(re.fullmatch(r"-\w*O-?|--remote-name", w) for w in arguments):
            yield word.partition("?")[0].rpartition("/")[2]


def _simple_commands(command: str) -> Iterator[tuple[list[str], list[str], str]]:
    """Each one's words, the files that its output goes to, and its here-document."""
    line: list[tuple[list[str], list[str]]] = [([], [])]
    last, ending, at = "", "", 0
    command += "\n"
    while token := _TOKEN.search(command, at):
        at, kind = token.end(), token.lastgroup or ""
        if kind == "word" and last != "other":
            line[-1][last == "into"].append(token[0])
        elif kind == "document":
            ending = token["end"]
        elif kind == "stop" and token[0] != "\n":
            line.append(([], []))
        elif kind == "stop":
            end = re.compile(rf"^\t*{ending}\r?$", re.MULTILINE).search(command, at) if ending else None
            document, at = (command[at : end.start()], end.end()) if end else ("", at)
            yield from ((words, targets, document) for words, targets in line)
            line, ending = [([], [])], ""
        if kind != "skip":
            last = "" if kind == "other" and "&" in token[0] else kind
