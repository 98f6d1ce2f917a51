"""Guards tool calls while the store is locked. Nothing can wait for an answer then, so what is in doubt is denied."""

import time
from dataclasses import replace
from pathlib import Path

from conch_desktop.core.errors import FileProblem
from conch_desktop.guard.check import check
from conch_desktop.memory.chats import Chats
from conch_desktop.memory_files import writes
from conch_desktop.memory_files.places import Places
from conch_desktop.tool_guard.calls import Call, ChatContext, Objection
from conch_desktop.tool_guard.intent import Intent
from conch_desktop.tool_guard.own_files import OWN_FILES, OwnFiles

LOCKED = (
    "Not written: Conch must ask the person about this change to a memory file, and can't while it is locked. "
    "Ask them to unlock Conch, then try again; don't try another way."
)


class LockedGuard:
    """It goes by the Standard level and by words alone, since the settings and the model aren't loaded."""

    def __init__(self, chats: Chats, places: Places, own_files: OwnFiles) -> None:
        self._chats, self._places, self._own_files = chats, places, own_files

    def objection_to(self, call: Call) -> Objection | None:
        intent = Intent.of(call.tool, call.chat.folder)
        if self._own_files.are_reached_by(intent):
            return Objection(OWN_FILES)
        try:
            return Objection(LOCKED) if self._is_in_doubt(call, intent) else None
        except FileProblem:
            return Objection(LOCKED)

    def catch_up(self, chat: ChatContext) -> None:
        """There is no record to bring up to date."""

    def _is_in_doubt(self, call: Call, intent: Intent) -> bool:
        places, root = self._places, call.chat.root
        additions = [
            writes.Addition.of(each.change, is_projects_own=places.is_projects_own(Path(each.change.path), root))
            for each in intent.memory_files_edited(places, root)
        ]
        written = intent.memory_files_written_by_command(places, root)
        if not (additions or written):
            return False
        evidence = self._chats.evidence(call.chat.name, call.client.name, time.time(), attended=call.attended)
        if written:
            if call.outside_sources(evidence):
                return True
            is_own = places.is_projects_own(Path(written[0]), root)
            additions.append(writes.Addition.printed(written[0], intent.effects.printed, is_projects_own=is_own))
        evidence = replace(evidence, by_subagent=call.by_subagent and call.chat.is_attended())
        return not call.is_whole or bool(writes.judge(additions, evidence, check).verdict.reasons)
