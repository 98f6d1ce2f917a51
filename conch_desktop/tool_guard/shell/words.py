"""What a word of a shell command expands to, as far as that can be told without running anything."""

import os
import re
import tempfile
from collections.abc import Callable, Iterable, Sequence
from itertools import islice, product
from pathlib import Path

from tree_sitter import Node

# Stands for a part that only running the command would tell. No path that has it is taken for any real one.
UNKNOWN = "\ue000"
MOST_VALUES = 50
_VALUE_CHARACTERS = 50_000
_ESCAPED = re.compile(r"""\\([ '"\\$`;()*!&|<>])|\\\n""")  # other backslashes may be those of a Windows path
_BRACES = re.compile(r"\{([^{},]*,[^{}]*)\}")
_LITERALS = ("word", "number", "string_content", "heredoc_content", "extglob_pattern", "regex")


def text_of(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


class Expander:
    """The variables of one command line. A word has several values when it has braces, or a loop's variable."""

    def __init__(self, output_of: Callable[[Node], str]) -> None:
        """`output_of` reads a command that stands inside a word, and gives what it would print."""
        self._output_of = output_of
        self.variables = {"HOME": [str(Path.home())], "TMPDIR": [tempfile.gettempdir()]}

    def values(self, node: Node) -> list[str]:
        kind = node.type
        if kind in _LITERALS or not node.is_named:
            return [_ESCAPED.sub(r"\1", text_of(node))]
        if kind in ("raw_string", "ansi_c_string"):
            return [text_of(node).removeprefix("$")[1:-1]]
        if kind in ("simple_expansion", "expansion"):
            return self._variable(node)
        if kind in ("command_substitution", "process_substitution"):
            return [self._output_of(node)]
        if kind == "concatenation":
            joined = self._joined(map(self.values, node.children))
            has_braces = any(text_of(child) == "{" for child in node.children)
            return [each for value in joined for each in _without_braces(value)] if has_braces else joined
        if kind in ("string", "heredoc_body", "command_name"):
            return self._interpolated(node, margin=1 if kind == "string" else 0)
        for child in node.named_children:  # it may still run something
            self.values(child)
        return [UNKNOWN]

    def assign(self, name: str, values: Sequence[str]) -> None:
        self.variables[name] = [value[:_VALUE_CHARACTERS] for value in values[:MOST_VALUES]] or [""]

    def _variable(self, node: Node) -> list[str]:
        name, *rest = node.named_children or [node]
        known = self.variables.get(text_of(name), [UNKNOWN])
        others = [self.values(child) for child in rest]
        operator = node.child_by_field_name("operator")
        if operator is None:
            return known
        has_a_default = text_of(operator) in (":-", "-", ":=", ":?")
        return (known if known != [UNKNOWN] or not others else others[0]) if has_a_default else [UNKNOWN]

    def _interpolated(self, node: Node, margin: int) -> list[str]:
        """The grammar gives no node to some of the plain text between expansions."""
        whole, at, parts = node.text or b"", margin, []
        for child in node.named_children:
            parts += [[whole[at : child.start_byte - node.start_byte].decode(errors="replace")], self.values(child)]
            at = child.end_byte - node.start_byte
        return self._joined([*parts, [whole[at : len(whole) - margin].decode(errors="replace")]])

    def _joined(self, parts: Iterable[list[str]]) -> list[str]:
        return ["".join(each) for each in islice(product(*parts), MOST_VALUES)]


def printed_by(program: str, arguments: Sequence[str], document: str, folder: str) -> str:
    """The output of the few programs that people use to work out a path or a message."""
    plain = [word for word in arguments if not word.startswith("-")]
    if program == "pwd":
        return folder
    if program == "git" and "--show-toplevel" in arguments:
        return next((str(at) for at in (Path(folder), *Path(folder).parents) if os.path.exists(at / ".git")), UNKNOWN)
    if program == "mktemp":
        return os.path.join(tempfile.gettempdir(), "tmp.XXXXXX")
    if program in ("dirname", "basename") and plain:
        return os.path.split(plain[0])[program == "basename"] or "."
    if program in ("echo", "realpath"):
        return " ".join(plain)
    return document if program == "cat" and document else UNKNOWN


def _without_braces(word: str) -> list[str]:
    choices = [part.split(",") if number % 2 else [part] for number, part in enumerate(_BRACES.split(word))]
    return ["".join(each) for each in islice(product(*choices), MOST_VALUES)]
