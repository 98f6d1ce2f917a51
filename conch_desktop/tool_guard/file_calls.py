"""What a tool call would change in files. Clients differ in their tools' names, but hardly in their shapes."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from conch_desktop.core.errors import FileProblem
from conch_desktop.core.untrusted import Fields, all_text
from conch_desktop.memory_files.changes import File, changed
from conch_desktop.memory_files.passages import lines_of
from conch_desktop.memory_files.patches import BEGINNING, read_patch
from conch_desktop.memory_files.places import real_path
from conch_desktop.model.held_write import FileChange, Replacement
from conch_desktop.tool_guard.calls import PATH_FIELDS, Tool
from conch_desktop.tool_guard.paths import spelled_path

_CONTENT = ("content", "file_text")
_OLD = ("old_string", "old_str", "oldString", "oldText")
_NEW = ("new_string", "new_str", "newString", "newText", "insert_text")


@dataclass(frozen=True, slots=True)
class Target:
    """A path that a call names, and the change to it where that can be told."""

    given: Path  # before links are followed
    change: FileChange


def targets_of(tool: Tool, folder: str) -> list[Target]:
    arguments = tool.arguments
    path = arguments.text(*PATH_FIELDS)
    if tool.role == "silent" and (several := arguments.parts("replacements")):
        return _in_several_files(several, folder)
    if tool.role in ("silent", "shell") and not path and BEGINNING in (text := all_text(arguments.untrusted)):
        is_patch = tool.role == "silent" or "apply_patch" in text.partition(BEGINNING)[0]
        return list(_patched(text, folder)) if is_patch else []
    if tool.role == "" and os.path.isabs(moved_to := arguments.text("destination")):
        return list(
            _moved(_target(spelled_path(arguments.text("source"), folder), None), spelled_path(moved_to, folder))
        )
    # An MCP server's relative path may be in a repository far away.
    if not path or (tool.role != "silent" and not os.path.isabs(path)):
        return []
    given = spelled_path(path, folder)
    if any(isinstance(arguments.raw(name), str) for name in _CONTENT):
        return [_target(given, arguments.text(*_CONTENT))]
    edits = [edit for edit in arguments.parts("edits") or [arguments] if any(name in edit for name in _NEW)]
    return [_target(given, None, tuple(_replacement(edit, given) for edit in edits))] if edits else []


def with_new_text(tool: Tool, rewrite: Callable[[str], str]) -> dict[str, Any]:
    """The call's arguments, with `rewrite` applied to each text that it would write, and to a patch."""

    def rewritten(name: str, value: Any) -> Any:
        if isinstance(value, str) and (name in (*_CONTENT, *_NEW) or BEGINNING in value):
            return rewrite(value)
        if name == "edits" and isinstance(value, list):
            return [fields_of(Fields(edit)) for edit in value]
        return value

    def fields_of(fields: Fields) -> dict[str, Any]:
        return {name: rewritten(name, value) for name, value in fields.as_dict().items()}

    return fields_of(tool.arguments)


def _in_several_files(edits: list[Fields], folder: str) -> list[Target]:
    paths = [spelled_path(edit.text(*PATH_FIELDS), folder) for edit in edits]
    pairs = list(zip(paths, edits, strict=True))
    return [
        _target(given, None, tuple(_replacement(edit, given) for path, edit in pairs if path == given))
        for given in dict.fromkeys(paths)
    ]


def _target(given: Path, content: str | None, replacements: tuple[Replacement, ...] = ()) -> Target:
    return Target(given, FileChange(str(real_path(given)), content, replacements))


def _replacement(edit: Fields, given: Path) -> Replacement:
    old, new = edit.text(*_OLD), edit.text(*_NEW)
    if isinstance(line := edit.raw("insert_line"), int):
        with suppress(FileProblem):
            lines, new = lines_of(File(given).text), new.removesuffix("\n") + "\n"
            if old := "".join(lines[line:]):
                return Replacement(old, new + old)
    return Replacement(old, new, any(map(edit.raw, ("replace_all", "replaceAll", "allow_multiple"))))


def _patched(patch: str, folder: str) -> Iterator[Target]:
    for part in read_patch(patch):
        target = _target(spelled_path(part.path, folder), part.content, part.replacements)
        yield from _moved(target, spelled_path(part.moved_to, folder)) if part.moved_to else [target]


def _moved(draft: Target, to: Path) -> list[Target]:
    """A draft that is renamed to a memory file brings all its words along."""
    text = ""
    try:
        text = File(draft.given).text
        text = changed(text, draft.change)
    except FileProblem:
        text = "\n".join([text, *(each.new for each in draft.change.replacements)])
    return [_target(draft.given, ""), _target(to, text)]
