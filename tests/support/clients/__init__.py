"""Real assistant clients, talking to a scripted model in a namespace that has only loopback."""

from tests.support.clients.namespace import chat, missing
from tests.support.clients.profiles import CLIENTS, prepare
from tests.support.clients.script import Call, EditLine, Fetch, ReadFile, Shell, Subagent, Transcript, Turn, WriteFile

__all__ = [
    "CLIENTS",
    "Call",
    "EditLine",
    "Fetch",
    "ReadFile",
    "Shell",
    "Subagent",
    "Transcript",
    "Turn",
    "WriteFile",
    "chat",
    "missing",
    "prepare",
]
