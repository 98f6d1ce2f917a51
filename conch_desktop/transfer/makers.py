"""Knows an assistant's export of a whole account, and where its memories are when they aren't in it."""

import re
from typing import Any

from conch_desktop.core.i18n import tr

CHATGPT, CLAUDE, GEMINI, UNNAMED = "chatgpt", "claude", "gemini", "unnamed"
_BY_NAME = (
    (re.compile(r"(.*)/(?:chat\.html$|User Online Activity/)"), CHATGPT),
    (re.compile(r"(.*/Takeout)/"), GEMINI),
    (re.compile(r"(.*)/archive_browser\.html$"), GEMINI),
    (re.compile(r"(.*)/conversations(?:-\d+)?\.json$"), UNNAMED),
)
_CLAUDE_FIELDS = {"chat_messages", "prompt_template", "conversations_memory", "project_memories", "memory_files"}
_NAMED_FOR_MEMORIES = re.compile(r"(?:.*[\W_])?(?:memory|memories|saved[ _-]?info)(?:[\W_].*)?", re.IGNORECASE)


def maker_of(value: Any) -> str:
    """Whose export has such a record; empty for any other."""
    names = value.keys() if isinstance(value, dict) else set()
    if "mapping" in names:
        return CHATGPT
    return CLAUDE if names & _CLAUDE_FIELDS or {"uuid", "full_name"} <= names else ""


def project_names(value: Any) -> dict[str, str]:
    """The name of one of Claude's projects by its id, if the record is one."""
    if not (isinstance(value, dict) and "prompt_template" in value and isinstance(value.get("name"), str)):
        return {}
    return {str(value.get("uuid")).lower(): value["name"]}


def is_manifest(json_text: str) -> bool:
    """Claude's export begins as a list of links to its ZIPs."""
    has_parts = re.search(r"memories|conversations", json_text) and re.search(r"\.zip|claude\.ai", json_text)
    return bool(has_parts and re.search(r'"https?:', json_text))


def export_around(path: str) -> tuple[str, str]:
    """The top folder and the maker of the export that a file's name gives away; empty if it gives none."""
    return next(((found[1], maker) for name, maker in _BY_NAME if (found := name.match(path))), ("", ""))


def is_named_for_memories(name: str) -> bool:
    return bool(_NAMED_FOR_MEMORIES.fullmatch(name))


def advice(maker: str) -> str:
    if maker == CHATGPT:
        return tr(
            "This export doesn't have ChatGPT's list of saved memories. In ChatGPT, open Settings, Personalization, "
            "Manage memories. Copy the list, and paste it into Conch."
        )
    if maker == CLAUDE:
        return tr(
            "This part of Claude's export has no memories. They are in memories.json, or in the ZIP with “memories” "
            "in its name, which the export links to. Or copy them from Memory in Claude's settings, and paste them."
        )
    if maker == GEMINI:
        return tr(
            "Conch found no memories in Google's export. In Gemini, copy your Saved info, and paste it into Conch."
        )
    return tr(
        "This export has no memories. Copy them from the memory page of the assistant's settings, and paste them."
    )
