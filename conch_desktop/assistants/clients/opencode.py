import json
import re
from pathlib import Path
from typing import Any, ClassVar

from conch_desktop.assistants.assistant import HookedAssistant, HookReply, folder_from
from conch_desktop.assistants.hooks.events import (
    PIPED,
    Answered,
    Cleared,
    CommandExpands,
    Events,
    Read,
    ReadFiles,
    Runs,
    Typed,
    WantsContext,
    WorksIn,
)
from conch_desktop.assistants.hooks.payloads import Hook
from conch_desktop.assistants.hooks.state import SessionState
from conch_desktop.assistants.hooks.subagents import SUBAGENT_TASK
from conch_desktop.assistants.settings.edits import Edit, JsonServer, OwnFile
from conch_desktop.assistants.settings.files import has_conch
from conch_desktop.assistants.wiring import Wiring
from conch_desktop.core.i18n import tr
from conch_desktop.core.resources import read_resource
from conch_desktop.core.untrusted import Fields, all_text
from conch_desktop.guard.attribution.said import PASTED
from conch_desktop.model.sources import Source
from conch_desktop.tool_guard.calls import Objection, Tool, roles_from

_ATTACHED_PATH = re.compile(r"<path>(.{1,1000}?)</path>")
# `opencode run` puts quotes around a prompt, and piped input on the lines after it.
_RUN_PROMPT = re.compile(r'"((?:[^"\\]|\\.)*+)"(?:\n(.*))?', re.DOTALL)
# Version 2's `run` puts the text of each attached file at the end of the prompt.
_INLINE_FILE = re.compile(r'\n\n(?=<file name=")')
_ATTACHED = Source("an attached file", "file")
_QUOTED = re.compile(r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'""", re.DOTALL)
# An escape can spell any name.
_NAMES_FETCH = re.compile(r"\bfetch\b|\\u")
_LINK = re.compile(r"""https?://[^\s"'`]+""")


class OpenCode(HookedAssistant):
    """OpenCode 1 and 2: MCP, and a plugin that does the work of hooks."""

    name = "opencode"
    title = "OpenCode"
    mcp_names = ("opencode",)
    program = "opencode"
    left_to_do = tr("Restart OpenCode.")
    tool_prefix = "conch_"
    marks_mcp_tools = False
    roles: ClassVar = roles_from({"agent": "subagent", "own": "opencode_models", "silent": "opencode_session_rename"})

    def folder(self) -> Path:
        return folder_from("XDG_CONFIG_HOME", Path.home() / ".config") / "opencode"

    def memory_places(self) -> list[Path]:
        return [self.folder() / "AGENTS.md"]

    def edits(self, wiring: Wiring) -> list[Edit]:
        entry = {"type": "local", "command": wiring.mcp}
        servers = [JsonServer(self.folder() / name, "mcp", entry) for name in ("opencode.json", "opencode.jsonc")]
        server = max(servers, key=lambda server: (has_conch(server), server.path.exists()))
        plugin = (
            read_resource("opencode_plugin.js")
            .decode()
            .replace("__HOOK__", json.dumps(wiring.quickest_hook(self.name)))
        )
        return [server, OwnFile(self.folder() / "plugins" / "conch.js", plugin)]

    def session_id(self, hook: Hook) -> str:
        given = hook.payload.part("input")
        return given.text("sessionID") or given.part("properties").text("sessionID")

    def parent_id(self, hook: Hook) -> str:
        return hook.payload.text("parent") or _about_session(hook).text("parentID")

    def events(self, hook: Hook, state: SessionState) -> Events:
        given, output = hook.payload.part("input"), hook.payload.part("output")
        yield WorksIn(hook.payload.text("cwd") or _about_session(hook).text("directory"))
        name = given.text("tool")
        arguments = output.part("args") if "args" in output else given.part("args")
        is_script = name == "execute"
        tool = _script(arguments, output) if is_script else Tool(name, arguments, own_role=self.roles.get(name, ""))
        match hook.event:
            case "command.execute.before":
                yield CommandExpands()
            case "chat.message":
                yield from _take_message(hook)
            case "tool.execute.before":
                yield self.before_tool(tool, by_subagent=hook.is_in_subagent)
            case "tool.execute.after":
                yield from self.after_tool(tool, all_text([output.raw("output"), output.raw("content")]))
            case "session.idle" if not hook.is_in_subagent:
                yield Answered(output.text("answer"))
            case "session.compacted" if not hook.is_in_subagent:
                yield Cleared()

    def context_reply(self, hook: Hook, block: str) -> HookReply:
        return {"context": block}

    def rewrite_reply(self, hook: Hook, arguments: dict[str, Any]) -> HookReply:
        return {"args": arguments}

    def partial_reply(self, hook: Hook, arguments: dict[str, Any], message: str) -> HookReply:
        return {"args": arguments, "note": message}

    def objection_reply(self, hook: Hook, objection: Objection) -> HookReply:
        return {"deny": objection.message}


def _script(arguments: Fields, output: Fields) -> Tool:
    """The tools that a script calls have hooks of their own. Its only other way out, `fetch`, has none."""
    code = arguments.text("code")
    fetched = [call.part("input").text("url") for call in output.parts("calls") if call.text("tool") == "fetch"]
    if not (fetched or _may_fetch(code)):
        return Tool("execute", arguments, own_role="silent")
    links = " ".join(fetched or _LINK.findall(code))
    return Tool("execute", Fields(arguments.with_field("url", links)), own_role="fetch")


def _may_fetch(code: str) -> bool:
    """The word is harmless in a string, but a comment, pattern or template makes it unsure where strings end."""
    bare = _QUOTED.sub(" ", code)
    return bool(_NAMES_FETCH.search(code if "/" in bare or "`" in bare else bare))


def _take_message(hook: Hook) -> Events:
    given, own = hook.payload.part("input"), []
    for part in hook.payload.part("output").parts("parts"):
        text = part.text("text")
        if part.text("file"):
            yield ReadFiles((part.text("file"),))
        elif not part.raw("synthetic"):
            own.append(text)
        elif path := _ATTACHED_PATH.match(text):
            yield ReadFiles((path[1],), text)
        elif not text.startswith("Called the Read tool"):
            yield Read(text, PASTED)
    typed = "\n".join(own).strip()
    if hook.is_in_subagent:
        yield Read(typed, SUBAGENT_TASK)
        return
    launch = hook.launch_of("opencode")
    is_headless = bool(given.raw("headless") or (launch and launch.has("run")))
    yield Runs(is_headless)
    if given.raw("cleared"):
        yield Cleared()
    typed, *attached = _INLINE_FILE.split(typed, maxsplit=1)
    yield from (Read(text, _ATTACHED) for text in attached)
    if run := _RUN_PROMPT.fullmatch(typed):
        typed = run[1].replace('\\"', '"')
        if run[2]:
            yield Read(run[2], PIPED)
    elif is_headless and "\n" in typed:
        # Words given one by one get no quotes.
        typed, piped = typed.split("\n", 1)
        yield Read(piped, PIPED)
    yield Typed(typed)
    yield WantsContext(typed)


def _about_session(hook: Hook) -> Fields:
    return hook.payload.part("input").part("properties").part("info")
