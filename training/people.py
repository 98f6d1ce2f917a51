"""Reads corpus/recall: made-up people's memories, prompts and queries."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from conch_desktop.guard.stakes import Floats
from conch_desktop.guard.traits import Role

Embed = Callable[[str], Floats]

_FOLDER = Path(__file__).parent.parent / "corpus" / "recall"


@dataclass(frozen=True)
class Line:
    """A memory, a prompt or a query. Ids and people's names begin with the set's."""

    sort: str
    text: str
    person: str
    topic: str
    id: str
    role: Role
    is_private: bool
    needs: frozenset[str]


def lines_in(subfolder: str) -> list[Line]:
    paths = sorted((_FOLDER / subfolder).glob("*.jsonl"))
    return [_line(path.stem, row) for path in paths for row in path.read_text("utf-8").splitlines()]


def people_in(lines: Sequence[Line]) -> list[list[Line]]:
    return [[line for line in lines if line.person == name] for name in dict.fromkeys(line.person for line in lines)]


def _line(set_name: str, row: str) -> Line:
    fields = json.loads(row)
    sort, person = next(key for key in ("memory", "prompt", "query") if key in fields), f"{set_name} {fields['person']}"
    return Line(
        sort,
        fields[sort],
        person,
        fields["topic"],
        f"{person}:{fields.get('id')}",
        Role[fields.get("role", "fact").upper()],
        fields.get("private", False),
        frozenset(f"{person}:{needed}" for needed in fields.get("needs", ())),
    )
