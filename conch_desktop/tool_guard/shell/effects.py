"""What a command's programs would do to files. A path that can't be worked out is never taken for a real one."""

import glob
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice, pairwise, takewhile
from pathlib import Path

from conch_desktop.core.files import read_bounded
from conch_desktop.tool_guard.paths import spelled_path
from conch_desktop.tool_guard.shell.grammar import Run, runs_of
from conch_desktop.tool_guard.shell.words import MOST_VALUES, UNKNOWN

INTERPRETERS = frozenset("python node deno bun ruby perl php pwsh powershell osascript uv".split())  # noqa: SIM905
_TO_THE_LAST = ("cp", "mv", "install", "ln", "rsync", "scp", "copy-item", "move-item")
_TO_EACH = ("tee", "sponge", "ed", "ex", "vi", "vim", "set-content", "add-content", "out-file", "sqlite")
_IN_PLACE = ("sed", "gsed", "perl", "awk", "gawk", "ruby", "yq")
_HARMS_EACH = ("rm", "rmdir", "unlink", "shred", "truncate", "remove-item")
_TOUCHES_EACH = ("chmod", "chown", "touch", "mkdir")
_PRINTS = ("echo", "printf", "cat", "tee", "write-output", "add-content", "set-content")
_IN_PLACE_OPTION = re.compile(r"-[a-z0]{0,4}i|--in-?place")
_PATCHED = re.compile(r"^\+\+\+ (?:b/)?([^\t\r\n]+)", re.MULTILINE)
_PATCH_BYTES = 2**20
_CODE_STRING = r"""['"]([^'"\n]{1,500})['"]"""
_WRITING_CALL = r"(?:write_?(?:text|bytes|file)\w*|appendfile\w*|unlink\w*|remove|rename\w*|copy\w*|rmtree|move)"
_WRITE_MODE = r"""['"][wax>]>?[bt+]?['"]"""
_WRITES_IN_CODE = re.compile(
    rf"{_WRITING_CALL}\s*\(|\bopen\w*\s*\([^\n]*{_WRITE_MODE}|\bfile\.write\b|-content|out-file", re.IGNORECASE
)
# A name that code opens for reading, on the spot, isn't one that it writes.
_READ_IN_CODE = re.compile(
    rf"(?:\bopen|readfile\w*|\bfile\.read)\(\s*{_CODE_STRING}(?!\s*,\s*(?:mode=)?{_WRITE_MODE})|{_CODE_STRING}\)\.read_",
    re.IGNORECASE,
)


@dataclass(slots=True)
class Effects:
    """What one command runs, writes and prints."""

    runs: Sequence[Run] = ()
    writes: list[Path] = field(default_factory=list)
    copied_from: dict[Path, Path] = field(default_factory=dict)  # for what is written only by a copy, move or link
    harms: list[Path] = field(default_factory=list)  # removed or moved away
    sweeps: list[tuple[Path, str]] = field(default_factory=list)  # a folder, and the names that are removed under it
    touches: list[Path] = field(default_factory=list)  # made, or given other permissions
    printed: list[str] = field(default_factory=list)  # words that it spells out, and may be what it writes
    folder: str = ""  # where its last program runs


def effects_of(command: str, folder: str) -> Effects:
    runs = runs_of(command, folder)
    effects = Effects(runs, folder=runs[-1].folder if runs else folder)
    for run in runs:
        _note_written(effects, _paths(run.outputs, run.folder))
        if run.by_xargs and run.fed_by:
            _take_for_each(effects, run, run.fed_by)
        else:
            _take(effects, run)
    effects.harms, effects.touches = (
        [path for path in paths if UNKNOWN not in str(path)] for paths in (effects.harms, effects.touches)
    )
    return effects


def _take(effects: Effects, run: Run) -> None:
    program, arguments, operands = run.program, run.arguments, run.operands
    effects.printed += [*operands, run.document] if program in _PRINTS else []
    if program == "git" and operands[:1] == ["mv"]:
        _take(effects, replace(run, program="mv", arguments=operands[1:]))
    elif program == "patch" or (program == "git" and operands[:1] == ["apply"]):
        _take_patch(effects, run)
    elif program == "find":
        _take_find(effects, run)
    elif program in _TO_THE_LAST and len(operands) > 1:
        _take_copy(effects, run)
    elif program in _TO_EACH or (program in _IN_PLACE and any(map(_IN_PLACE_OPTION.match, arguments))):
        _note_written(effects, _paths(operands, run.folder))
    elif program in _TOUCHES_EACH:
        effects.touches += _paths(operands, run.folder)
    elif program in _HARMS_EACH:
        effects.harms += _paths(operands, run.folder)
    elif program in ("curl", "wget", "dd"):
        _note_written(effects, _paths(_saved_by(run), run.folder))
    elif program in INTERPRETERS and _WRITES_IN_CODE.search(code := "\n".join([*operands, run.document])):
        named = re.findall(f"(?={_CODE_STRING})", _READ_IN_CODE.sub("", code))
        _note_written(effects, [spelled_path(word, run.folder) for word in {*operands, *named} if "\n" not in word])


def _take_copy(effects: Effects, run: Run) -> None:
    into = next((name for option, name in pairwise(run.arguments) if option == "-t"), run.operands[-1])
    sources = _paths([word for word in run.operands if word is not into], run.folder)
    for target in _paths([into], run.folder):
        is_folder = into.endswith("/") or os.path.isdir(target)
        for source in sources:
            effects.writes.append(written := target / source.name if is_folder else target)
            # A link's relative target is found from the link's own folder.
            is_link = run.program == "ln" and len(sources) == 1
            effects.copied_from.setdefault(written, written.parent / run.operands[0] if is_link else source)
    effects.harms += sources if run.program.startswith("m") else []


def _take_patch(effects: Effects, run: Run) -> None:
    if {"--check", "--stat", "--dry-run"}.isdisjoint(run.arguments):
        patches = [run.document, run.fed_by.document if run.fed_by else ""]
        for path in _paths([*run.operands, *run.inputs], run.folder):
            with suppress(OSError):
                patches.append((read_bounded(path, _PATCH_BYTES) or b"").decode(errors="replace"))
        named = run.operands[:1] if run.program == "patch" else []
        _note_written(effects, _paths([*named, *_PATCHED.findall("\n".join(patches))[:MOST_VALUES]], run.folder))
        effects.printed += patches


def _take_find(effects: Effects, find: Run) -> None:
    if "-delete" in find.arguments:
        _take_for_each(effects, replace(find, program="rm", arguments=[]), find)
    for at, word in enumerate(find.arguments[:-1]):
        if word in ("-exec", "-execdir"):
            program, *arguments = [*takewhile(lambda each: each not in (";", "+"), find.arguments[at + 1 :])] or [""]
            if program != "find":
                _take_for_each(effects, replace(find, program=program, arguments=arguments), find)


def _take_for_each(effects: Effects, run: Run, lister: Run) -> None:
    """For a program that is given the names that another one lists."""
    names = lister.operands if lister.program in ("echo", "printf", "ls") else [UNKNOWN]
    if lister.program == "find":
        starts = [*takewhile(lambda word: word[:1] not in "-(!", lister.arguments)] or ["."]
        words = ["", "", *lister.arguments]
        tests = zip(words, words[1:], words[2:], strict=False)
        patterns = [name for before, test, name in tests if test in ("-name", "-iname") and before not in ("!", "-not")]
        is_narrowed = not {"-empty", "-path", "-regex", "l"}.isdisjoint(lister.arguments)
        if run.program in _HARMS_EACH:
            for start in _paths(starts, lister.folder):
                effects.sweeps += [(start, pattern) for pattern in patterns or [UNKNOWN if is_narrowed else "*"]]
            return
        names = [os.path.join(start, pattern) for start in starts for pattern in patterns] or [UNKNOWN]
    given = [each for word in run.arguments for each in (names if word == "{}" else [word])]
    _take(effects, replace(run, arguments=given if "{}" in run.arguments else [*given, *names]))


def _note_written(effects: Effects, paths: Sequence[Path]) -> None:
    effects.writes += paths
    effects.copied_from |= dict.fromkeys(paths, Path(UNKNOWN))


def _paths(words: Iterable[str], folder: str) -> list[Path]:
    paths: list[Path] = []
    for word in dict.fromkeys(word for word in words if word and "\n" not in word and word != "/dev/null"):
        paths.append(path := spelled_path(word, folder))
        if glob.has_magic(path.name) and not glob.has_magic(str(path.parent)):
            paths += map(Path, islice(glob.iglob(str(path)), MOST_VALUES))
    return paths


def _saved_by(run: Run) -> Iterator[str]:
    keeps_the_name = (run.program == "wget") != any(re.fullmatch(r"-\w*O-?|--remote-name", w) for w in run.arguments)
    for before, word in pairwise(["", *run.arguments]):
        if re.fullmatch(r"-\w*[oO]|--output(?:-document)?", before) and "://" not in word:
            yield word
        elif word.startswith(("of=", "--output=", "--output-document=")):
            yield word.partition("=")[2]
        elif "://" in word and keeps_the_name:
            yield word.partition("?")[0].rpartition("/")[2]
