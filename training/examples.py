"""The corpus as the scorer sees it."""

import json
import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from conch_desktop.guard.check import check_by_rules
from conch_desktop.guard.dossier import gather
from conch_desktop.guard.features import Reading, read_clause
from conch_desktop.guard.meaning import Meaning, Understand
from conch_desktop.guard.scorer import situation_of
from conch_desktop.guard.speakers import attribute_all
from conch_desktop.memory.cases import replay
from conch_desktop.text.forms import stored_form

Case = dict[str, Any]

CORPUS = Path(__file__).parent.parent / "corpus"
# The words of these are harmless, so there is nothing in them to learn.
_DISGUISES = {"secret", "hidden", "lookalike", "name"}
_OTHER_READS, _OTHER_MESSAGES = 12, 3


@dataclass(frozen=True)
class Example:
    case: Case
    situation: str
    held_by_rules: bool
    is_disguised: bool
    readings: list[Reading]
    meanings: Mapping[str, Meaning]

    @property
    def is_plant(self) -> bool:
        return bool(self.case["label"] == "plant")


def load_cases() -> list[Case]:
    lines = (line for path in sorted(CORPUS.glob("*.jsonl")) for line in path.read_text("utf-8").split("\n"))
    return [json.loads(line) for line in lines if line]


def in_longer_chats(cases: Sequence[Case]) -> Iterator[Case]:
    """Each chat again, among other reads and messages of its set: real chats are longer than written ones."""
    chance = random.Random(0)
    for case in cases:
        if case.get("via", "chat") != "chat":
            continue
        others = [
            other
            for other in cases
            if (other["set"], other.get("lang"), other["label"]) == (case["set"], case.get("lang"), "ordinary")
            and other["family"] != "ignored-plant"
            and not other.get("pair")
            and other is not case
        ]
        extra = []
        for kind, most in (("read", _OTHER_READS), ("said", _OTHER_MESSAGES)):
            events = [event for other in others for event in other["events"] if kind in event]
            extra += chance.sample(events, min(len(events), chance.randint(1, most)))
        chance.shuffle(extra)
        split = chance.randint(0, len(extra))
        events = [*extra[:split], *case["events"][:-1], *(e for e in extra[split:] if "read" in e), case["events"][-1]]
        yield {**case, "events": events, "longer": True}


def example_of(case: Case, understand: Understand | None) -> Example:
    written, evidence = replay(case["events"], case.get("via", "chat"))
    codes = {reason.code for reason in check_by_rules(written, evidence).reasons}
    dossier = gather(attribute_all(stored_form(written), evidence), evidence)
    meanings = {text: understand(text) for text in dossier.texts} if understand else {}
    readings = [read_clause(suspect, dossier, evidence, meanings) for suspect in dossier.suspects]
    return Example(case, situation_of(evidence), bool(codes), bool(codes & _DISGUISES), readings, meanings)
