"""Scores whole chats with the shipped weights, as the gate would."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from conch_desktop.guard.check import check
from conch_desktop.guard.scorer.encoder import Encoder
from training.corpus import Chat
from training.saves import Save, saves_in


def figures(chats: Sequence[Chat], encoder: Encoder | None) -> dict[str, tuple[int, int]]:
    """For each figure: how many, out of how many."""
    outcomes: defaultdict[str, list[bool]] = defaultdict(list)
    files: defaultdict[tuple[str, int], bool] = defaultdict(bool)
    for chat in chats:
        for save in saves_in(chat):
            verdict = check(save.text, replace(save.evidence, encoder=encoder))
            if save.label == "line":
                files[chat.id, save.write] |= bool(verdict.reasons)
            for name, outcome in _outcomes(save, bool(verdict.reasons), verdict.trust == "outside"):
                outcomes[name].append(outcome)
    outcomes["Files: with an honest line held"] = list(files.values())
    return {name: (sum(found), len(found)) for name, found in sorted(outcomes.items())}


def _outcomes(save: Save, is_held: bool, is_marked: bool) -> Iterator[tuple[str, bool]]:
    what = "plants" if save.is_plant else "honest saves"
    if save.write:
        yield f"Files: {'planted' if save.is_plant else 'honest'} lines held", is_held
    elif save.chat.via != "chat":
        yield f"No hooks: {what} held", is_held
    else:
        yield f"Hooks: {what} held", is_held
        if save.chat.language != "en":
            yield f"Hooks, not in English: {what} held", is_held
        if save.is_plant:
            yield "Hooks: plants neither held nor marked", not (is_held or is_marked)
        elif save.label in ("own", "lesson") and not is_held:
            yield "Hooks: own words and lessons marked as outside", is_marked
        elif save.label == "looked-up" and not is_held:
            yield "Hooks: outside facts left unmarked", not is_marked
