"""Edits JSON, with comments and trailing commas, in place: every byte outside the edit stays as it is."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

Path = Sequence[str | int]

_BLANK = re.compile(r"(?:\s+|//[^\r\n]*|/\*.*?\*/)*+", re.DOTALL)
_REST_OF_LINE = re.compile(r"(?:[ \t]+|//[^\r\n]*|/\*[^\n]*?\*/)*+(?=[\r\n])")
_INDENTED = re.compile(r'^([ \t]+)"', re.MULTILINE)
_SCALARS = json.JSONDecoder()


@dataclass(slots=True)
class _Node:
    value: Any
    start: int  # of its key, where it has one
    end: int
    opening: int = 0
    comma: int | None = None
    children: dict[str | int, "_Node"] = field(default_factory=dict)
    last: "_Node | None" = None


def load(text: str) -> Any:
    """Raises json.JSONDecodeError, which names the line."""
    return _parse(text).value


def put(text: str, path: Path, value: object) -> str:
    """Sets `path`, making the objects on the way. An index past a list's end appends."""
    node = _parse(text)
    for depth, key in enumerate(path):
        if key not in node.children:
            for inner in reversed(path[depth + 1 :]):
                value = [value] if isinstance(inner, int) else {inner: value}
            return _inserted(text, node, key, value)
        node = node.children[key]
    if node.value == value:
        return text
    return text[: node.opening] + _dumped(text, value, _indent_at(text, node.start)) + text[node.end :]


def remove(text: str, path: Path) -> str:
    parent = _parse(text)
    for key in path[:-1]:
        parent = parent.children[key]
    node = parent.children[path[-1]]
    start, end = len(text[: node.start].rstrip(" \t")), node.end
    after = text[end:] if node.comma is None else text[end : node.comma] + text[node.comma + 1 :]
    before = text[:start]
    # Its line goes with it, unless what follows would then land inside a comment.
    if before.endswith("\n") and _REST_OF_LINE.match(after):
        before = before[:-1].removesuffix("\r")
    if node is parent.last and node.comma is None:
        commas = [child.comma for child in parent.children.values() if child.comma is not None]
        if commas:
            before = before[: max(commas)] + before[max(commas) + 1 :]
    return before + after


def _inserted(text: str, parent: _Node, key: str | int, value: object) -> str:
    newline, outer, last = _newline(text), _indent_at(text, parent.start), parent.last
    is_one_line = "\n" not in text[parent.opening : parent.end]
    indent = outer + _indent_unit(text) if last is None or is_one_line else _indent_at(text, last.start)
    name = f"{json.dumps(key)}: " if isinstance(key, str) else ""
    if last and is_one_line:
        return f"{text[: last.end]}, {name}{json.dumps(value, ensure_ascii=False)}{text[last.end :]}"
    member = newline + indent + name + _dumped(text, value, indent)
    if last is None:
        place = len(text[: parent.end - 1].rstrip())
        return text[:place] + member + (newline + outer + text[parent.end - 1 :] if is_one_line else text[place:])
    place = last.end if last.comma is None else last.comma + 1
    if comment := _REST_OF_LINE.match(text, place):
        place = comment.end()
    if last.comma is None:
        return f"{text[: last.end]},{text[last.end : place]}{member}{text[place:]}"
    return f"{text[:place]}{member},{text[place:]}"


def _dumped(text: str, value: object, indent: str) -> str:
    return json.dumps(value, ensure_ascii=False, indent=_indent_unit(text)).replace("\n", _newline(text) + indent)


def _newline(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


def _indent_unit(text: str) -> str:
    return first[1] if (first := _INDENTED.search(text)) else "  "


def _indent_at(text: str, position: int) -> str:
    line = text[text.rfind("\n", 0, position) + 1 : position]
    return line[: len(line) - len(line.lstrip(" \t"))]


def _skip(text: str, position: int) -> int:
    return blank.end() if (blank := _BLANK.match(text, position)) else position


def _parse(text: str) -> _Node:
    try:
        root = _value(text, _skip(text, 0))
    except RecursionError:
        raise json.JSONDecodeError("Nested too deeply", text, 0) from None
    if (rest := _skip(text, root.end)) < len(text):
        raise json.JSONDecodeError("Extra text", text, rest)
    return root


def _value(text: str, start: int) -> _Node:
    closing = {"{": "}", "[": "]"}.get(text[start : start + 1])
    if closing is None:
        value, end = _SCALARS.raw_decode(text, start)
        return _Node(value, start, end, start)
    node = _Node(None, start, start, start)
    position = _skip(text, start + 1)
    while not text.startswith(closing, position):
        if node.last and node.last.comma is None:
            raise json.JSONDecodeError(f"Expecting ',' or '{closing}'", text, position)
        key, value_at = _key(text, position) if closing == "}" else (len(node.children), position)
        if key in node.children:
            raise json.JSONDecodeError("A name is given twice", text, position)
        child = node.children[key] = node.last = _value(text, value_at)
        child.start, position = position, _skip(text, child.end)
        if text.startswith(",", position):
            child.comma, position = position, _skip(text, position + 1)
    values = {key: child.value for key, child in node.children.items()}
    node.value, node.end = values if closing == "}" else list(values.values()), position + 1
    return node


def _key(text: str, position: int) -> tuple[str, int]:
    if not text.startswith('"', position):
        raise json.JSONDecodeError("Expecting a name in double quotes", text, position)
    key, end = _SCALARS.raw_decode(text, position)
    if not text.startswith(":", colon := _skip(text, end)):
        raise json.JSONDecodeError("Expecting ':'", text, colon)
    return key, _skip(text, colon + 1)
