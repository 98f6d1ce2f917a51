"""Finds the programs that a command line would run, with tree-sitter's grammar of Bash."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache, partial

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

from conch_desktop.tool_guard.paths import spelled_path
from conch_desktop.tool_guard.shell.words import UNKNOWN, Expander, printed_by, text_of

_SHELLS = ("sh", "bash", "zsh", "dash", "eval")
# Each of these runs the command that follows it. Beside it are its options that take a value.
_WRAPPERS = {
    **dict.fromkeys(("command", "exec", "nohup", "time", "builtin", "setsid", "stdbuf"), ()),
    **dict.fromkeys(("sudo", "doas", "env"), ("-u", "-g", "-C")),
    "nice": ("-n",),
    "timeout": ("-s", "-k"),
    "xargs": ("-I", "-n", "-P", "-d", "-L"),
}
_NOT_A_PROGRAM = re.compile(r"-|\d+[smh]?$|\w+=")
_VERSION = re.compile(r"[\d.]*(?:\.exe)?$")
_WRITING = (">", ">>", ">|", "&>", "&>>", ">&")
_DEEPEST = 20


@dataclass(slots=True)
class Run:
    """One program of a command line, with its words expanded."""

    program: str  # its bare name, in lower case and without a version
    arguments: list[str]
    folder: str
    outputs: list[str] = field(default_factory=list)  # the files that its output is sent to
    inputs: list[str] = field(default_factory=list)
    document: str = ""  # a here-document or here-string
    fed_by: "Run | None" = None  # the program before it in a pipeline
    by_xargs: bool = False  # so it is given more arguments by that program

    @property
    def operands(self) -> list[str]:
        return [word for word in self.arguments if not word.startswith("-")]


@lru_cache(maxsize=16)
def runs_of(command: str, folder: str) -> Sequence[Run]:
    """In the order in which they would run. The guard and both hooks around a call share one reading."""
    reader = _Reader(folder)
    reader.read(command)
    return reader.runs


@cache
def _parser() -> Parser:
    return Parser(Language(tree_sitter_bash.language()))


_Task = Callable[[], None]


class _Reader:
    def __init__(self, folder: str) -> None:
        self.runs: list[Run] = []
        self._words = Expander(self._output_of)
        self._depth = 0
        self._move_to(folder)

    def read(self, command: str) -> None:
        self._walk(_parser().parse(command.encode(errors="replace")).root_node.named_children)

    def _walk(self, nodes: Sequence[Node]) -> None:
        """With a stack of its own: a long chain of `&&` is a very deep tree."""
        if self._depth == _DEEPEST:
            return
        self._depth += 1
        stack: list[tuple[Node, list[Node]] | _Task] = [(node, []) for node in reversed(nodes)]
        while stack:
            task = stack.pop()
            if callable(task):
                task()
            else:
                stack += reversed(self._visit(*task))
        self._depth -= 1

    def _visit(self, node: Node, redirects: list[Node]) -> list[tuple[Node, list[Node]] | _Task]:
        """Returns what is to be done next. `redirects` stand after the node, and belong to its last command."""
        kind, children = node.type, node.named_children
        if kind == "command":
            return [(each, []) for each in self._take_command(node, redirects)]
        if kind == "redirected_statement" and (body := node.child_by_field_name("body")):
            return [(body, [*(child for child in children if child != body), *redirects])]
        if kind in ("list", "negated_command", "pipeline") and children:
            steps: list[tuple[Node, list[Node]] | _Task] = [(child, []) for child in children[:-1]]
            piping = [partial(self._pipe_from, len(self.runs))] if kind == "pipeline" else []
            return [*steps, (children[-1], redirects), *piping]
        if redirects or kind == "redirected_statement":  # those of a loop or a group, or of no command at all
            rest = self._redirect(self._new_run([]), redirects or children)
            return [(each, []) for each in ([node, *rest] if redirects else rest)]
        if kind == "variable_assignment":
            value = node.child_by_field_name("value")
            self._words.assign(text_of(children[0]), self._words.values(value) if value else [])
            return []
        if kind == "for_statement":
            values = [each for value in node.children_by_field_name("value") for each in self._words.values(value)]
            self._words.assign(text_of(children[0]), values or [UNKNOWN])
            children = children[-1:]
        back = [partial(self._move_to, self._folder)] if kind in ("subshell", "command_substitution") else []
        return [*((child, []) for child in children), *back]

    def _take_command(self, node: Node, redirects: list[Node]) -> list[Node]:
        words, redirects = [], [*node.children_by_field_name("redirect"), *redirects]
        for child in node.named_children:
            if child.type in ("variable_assignment", "subshell"):
                self._walk([child])
            elif not child.type.endswith("_redirect"):
                words += self._words.values(child)
        run = self._new_run(words)
        rest = self._redirect(run, redirects)
        if run.program in ("cd", "pushd"):
            target = next(iter(run.operands), UNKNOWN if run.arguments else "~")
            self._move_to(str(spelled_path(target, self._folder)))
        elif run.program in _SHELLS:
            has_script = run.program == "eval" or any(re.fullmatch(r"-\w*c", word) for word in run.arguments)
            folder = self._folder
            self.read(" ".join(run.operands) if has_script else run.document)
            self._move_to(folder)
        return rest

    def _new_run(self, words: list[str]) -> Run:
        at, by_xargs = 0, False
        while at < len(words) and (wrapper := _bare_name(words[at])) in _WRAPPERS:
            at, by_xargs = at + 1, by_xargs or wrapper == "xargs"
            while at < len(words) and _NOT_A_PROGRAM.match(words[at]):
                at += 2 if words[at] in _WRAPPERS[wrapper] else 1
        program, *arguments = words[at:] or [""]
        self.runs.append(run := Run(_bare_name(program), arguments, self._folder, by_xargs=by_xargs))
        return run

    def _redirect(self, run: Run, redirects: Sequence[Node]) -> list[Node]:
        """Returns the commands that follow a here-document's mark: the grammar puts them inside the redirection."""
        rest = []
        for node in redirects:
            if node.type == "file_redirect":
                operator = next((child.type for child in node.children if not child.is_named), "")
                words = [self._words.values(each) for each in node.children_by_field_name("destination")] or [[]]
                if not (operator.endswith("&") and "".join(words[0]).isdigit()):
                    (run.outputs if operator in _WRITING else run.inputs).extend(words[0])
                run.arguments += [value for word in words[1:] for value in word]
            elif node.type == "herestring_redirect":
                run.document = " ".join(value for child in node.named_children for value in self._words.values(child))
            elif node.type == "heredoc_redirect":
                rest += self._redirect(run, node.named_children)
            elif node.type == "heredoc_body":
                run.document = self._words.values(node)[0]
            elif node.type not in ("heredoc_start", "heredoc_end", "file_descriptor"):
                rest.append(node)
        return rest

    def _output_of(self, substitution: Node) -> str:
        folder, first = self._folder, len(self.runs)
        self._walk(substitution.named_children)
        self._move_to(folder)
        if len(self.runs) == first or self.runs[-1].fed_by:
            return UNKNOWN
        last = self.runs[-1]
        return printed_by(last.program, last.arguments, last.document, last.folder)

    def _pipe_from(self, first: int) -> None:
        for before, run in zip(self.runs[first:], self.runs[first + 1 :], strict=False):
            run.fed_by = before

    def _move_to(self, folder: str) -> None:
        self._folder = folder
        self._words.assign("PWD", [folder])


def _bare_name(path: str) -> str:
    return _VERSION.sub("", re.split(r"[/\\]", path)[-1].lower()[:100])
