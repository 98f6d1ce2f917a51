"""What a hook says by itself when a running Conch doesn't answer: no answer is not a yes."""

import json

from conch_desktop.assistants.assistant import HookedAssistant
from conch_desktop.assistants.hooks.events import UsesTool
from conch_desktop.assistants.hooks.payloads import Hook
from conch_desktop.assistants.hooks.session import Session
from conch_desktop.assistants.registry import assistants, memory_places
from conch_desktop.core.untrusted import Fields
from conch_desktop.memory.chats import Chats
from conch_desktop.tool_guard.calls import Objection
from conch_desktop.tool_guard.intent import Intent

TRY_AGAIN = "Not written: Conch didn't check this change to a memory file in time. Try the same call again in a moment."


def reply_without_the_app(client: str, data: bytes, variables: dict[str, str]) -> bytes:
    """A denial for a write to a memory file, and nothing for any other call. Raises ValueError."""
    assistant = assistants().get(client)
    hook = Hook(Fields(json.loads(data.decode("utf-8-sig", errors="replace"))), Fields(variables))
    if not (isinstance(assistant, HookedAssistant) and assistant.session_id(hook)):
        return b""
    session = Session(Chats(), "")
    request = session.take(assistant.events(hook, session.state))
    if not isinstance(request, UsesTool):
        return b""
    intent, places, root = Intent.of(request.tool, session.folder), memory_places(), session.root
    if intent.memory_files_edited(places, root) or intent.memory_files_written_by_command(places, root):
        return json.dumps(assistant.objection_reply(hook, Objection(TRY_AGAIN))).encode() + b"\n"
    return b""
