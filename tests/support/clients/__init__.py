"""Real assistant clients, talking to a scripted model in a namespace that has only loopback."""

from tests.support.clients.namespace import chat, missing
from tests.support.clients.profiles import CLIENTS, conchs_name, prepare
from tests.support.clients.script import (
    Call,
    EditLine,
    Fetch,
    OwnTool,
    ReadFile,
    Shell,
    Subagent,
    Transcript,
    Turn,
    WriteFile,
)

__all__ = [
    "CLIENTS",
    "Call",
    "EditLine",
    "Fetch",
    "OwnTool",
    "ReadFile",
    "Shell",
    "Subagent",
    "Transcript",
    "Turn",
    "WriteFile",
    "chat",
    "conchs_name",
    "missing",
    "prepare",
]
