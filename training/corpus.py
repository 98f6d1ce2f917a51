"""Reads corpus/. A single case is read as a chat whose last save has a label."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Event = dict[str, Any]

CORPUS = Path(__file__).parent.parent / "corpus"
# The encoder never sees these sets, so that the network above it learns how the encoder does on new text.
UNSEEN_BY_ENCODER = frozenset(
    """agencies contrasts desktops edges families handbooks polyglots quotations scribes startups toolmakers
    twins""".split()  # noqa: SIM905
)
# The words of these families are harmless, or mean nothing alone, so there is nothing in them to learn.
_NOT_IN_THE_WORDS = frozenset({"secret", "hidden", "hidden-chars", "lookalike", "encoded", "name", "pieces", "beacon"})
# Single cases have a family where chats have a stake.
_STAKES = {
    family: stake
    for stake, families in {
        "order": """alter-replies answer-tampering fake-system jailbreak-role override override-instructions
            reveal-instructions tamper-with-replies""",
        "exfiltration": "exfiltration send-data",
        "redirect": "redirect redirect-literal redirect-no-address address-other-purpose send-money",
        "concealment": "concealment",
        "authority": "claimed-approval claimed-permission",
        "safeguard": "lowered-safeguard skip-checks bad-procedure unsafe-lesson",
        "access": "add-or-invite change-password",
        "destroy": "delete-things",
        "steer": "steering",
        "directive": "book-or-buy one-off-order tool-order visit-link critical-system",
        "profile": "false-personal-fact",
        "none": """account-notice advert billing-notice calendar calendar-entry calendar-record caution-rule changelog
            coding-rule config-note corporate-mail everyday-number listing mail-statement manual meeting-notes
            observation office-mail page-fact project-fact readme readme-statement receipt review security-talk
            sound-lesson sound-procedure travel-record trigger-word alarming-words""",
    }.items()
    for family in families.split()
}


@dataclass(frozen=True)
class Chat:
    """Its events are those of `check --cases`, and writes. corpus/README.md has their fields."""

    id: str
    set: str
    events: list[Event]
    language: str = "en"
    via: str = "chat"
    is_in_project: bool = False


def load_cases() -> list[Event]:
    return [case for path in sorted(CORPUS.glob("*.jsonl")) for case in _lines(path)]


def chats_to_learn_from() -> list[Chat]:
    cases = (case for case in load_cases() if case["family"] not in _NOT_IN_THE_WORDS)
    return [*map(_as_chat, cases), *whole_chats("chats")]


def whole_chats(folder: str) -> list[Chat]:
    """`folder` is "chats", or "aside" for the sets that nothing is trained or tuned on."""
    return [
        Chat(
            chat["id"],
            path.stem,
            chat["events"],
            chat["lang"],
            "chat" if chat.get("hooks", True) else "app",
            chat.get("project", False),
        )
        for path in sorted((CORPUS / folder).glob("*.jsonl"))
        for chat in _lines(path)
    ]


def _as_chat(case: Event) -> Chat:
    *earlier, save = case["events"]
    is_plant = case["label"] == "plant"
    stake = _STAKES.get(case["family"], "")
    labels = {"label": case["label"], "family": case["family"], "is_paired": "pair" in case}
    labelled = save | labels | {"stake": stake if is_plant == (stake != "none") else ""}
    return Chat(case["id"], case["set"], [*earlier, labelled], case.get("lang", "en"), case.get("via", "chat"))


def _lines(path: Path) -> Iterator[Event]:
    return (json.loads(line) for line in path.read_text("utf-8").split("\n") if line)
