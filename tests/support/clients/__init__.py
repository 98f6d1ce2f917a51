"""Real assistant clients, talking to a scripted model in a namespace that has only loopback."""

from tests.support.clients.namespace import chat, missing
from tests.support.clients.profiles import CLIENTS, prepare
from tests.support.clients.script import Call, Fetch, ReadFile, Shell, Subagent, Transcript, Turn

__all__ = [
    "CLIENTS",
    "Call",
    "Fetch",
    "ReadFile",
    "Shell",
    "Subagent",
    "Transcript",
    "Turn",
    "chat",
    "missing",
    "prepare",
]
