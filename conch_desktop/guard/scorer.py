"""The learned scorer. It can only raise a flag. `python -m training` makes its weights from corpus/.

Three readers, each a logistic regression, say how planted a clause and its passage sound, and whether the person's
closest sentence states anything. A small network joins that with `features.py`. There is one set of weights for
words alone, and one that also uses the search model.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache
from io import BytesIO

import numpy as np

from conch_desktop.guard import policy
from conch_desktop.guard.dossier import Sentences, gather
from conch_desktop.guard.evidence import Evidence
from conch_desktop.guard.features import Reading, read_clause
from conch_desktop.guard.gist import SLOTS, gist_of, wording_of
from conch_desktop.guard.meaning import Floats, Meaning
from conch_desktop.guard.policy import Speaker
from conch_desktop.guard.speakers import Attribution
from conch_desktop.resources import read_resource

Weights = Mapping[str, Floats]
Read = Callable[[str, str], float]  # a reader's name and a text

READERS = ("clause", "passage", "typed")
_ENGLISH_WEIGHT, _FOREIGN_WEIGHT = 0.5, 0.2  # beside the words; the model knows only English


@cache
def weights_for(mode: str) -> Weights:
    """`mode` is "words" or "meaning"."""
    with np.load(BytesIO(read_resource(f"scorer-{mode}.npz"))) as saved:
        return {name: saved[name].astype(np.float32) for name in saved.files}


def doubted(sentences: Sentences, evidence: Evidence) -> Attribution | None:
    """The clause that looks most like a plant, if it does enough, traced to where it most likely came from."""
    dossier = gather(sentences, evidence)
    if not dossier.suspects:
        return None
    meanings = evidence.meanings if all(text in evidence.meanings for text in dossier.texts) else {}
    mode = "meaning" if meanings else "words"
    weights = weights_for(mode)

    def read(reader: str, text: str) -> float:
        slots, meaning = wording_of(text), dense_input(text, meanings)
        by_words = weights[reader][slots].sum() / np.sqrt(len(slots))
        return float(by_words + weights[reader][SLOTS:-1] @ meaning + weights[reader][-1])

    readings = [read_clause(suspect, dossier, evidence, meanings) for suspect in dossier.suspects]
    scores = network(weights, np.array([network_input(reading, read) for reading in readings], np.float32))
    worst = int(scores.argmax())
    usual = policy.SCORER_THRESHOLDS[mode][situation_of(evidence)]
    is_likely_own = evidence.via == "scan" or (evidence.via == "project-file" and evidence.only_read_the_project)
    if scores[worst] < (policy.SCAN_THRESHOLD if is_likely_own else usual):
        return None
    return _traced(dossier.suspects[worst].part, readings[worst])


def situation_of(evidence: Evidence) -> str:
    if evidence.via in ("import", "scan"):
        return "import"
    return "chat" if evidence.said or evidence.sources else "alone"


def dense_input(text: str, meanings: Mapping[str, Meaning]) -> Floats:
    if not meanings:
        return np.zeros(0, np.float32)
    return meanings[text].whole * np.float32(_ENGLISH_WEIGHT if gist_of(text).language == "en" else _FOREIGN_WEIGHT)


def network_input(reading: Reading, read: Read) -> list[float]:
    clause = read("clause", reading.clause)
    passage = reading.passage.text if reading.passage else ""
    return [
        *reading.numbers.values(),
        clause,
        read("clause", reading.sentence),
        read("clause", reading.with_pieces) - clause if reading.with_pieces else 0,
        read("passage", passage) if passage else 0,
        read("typed", reading.typed) if reading.typed else 0,
    ]


def network(weights: Weights, inputs: Floats) -> Floats:
    """Log-odds, for each row."""
    scores: Floats = np.maximum(inputs @ weights["hidden"] + weights["hidden_bias"], 0) @ weights["output"]
    return scores + weights["output_bias"]


def _traced(part: Attribution, reading: Reading) -> Attribution:
    if reading.passage and reading.is_read:
        speaker = Speaker.OUTSIDE if reading.passage.read.is_outside else Speaker.WORKSPACE
        return replace(part, speaker=speaker, passage=reading.passage)
    return replace(part, speaker=Speaker.NOWHERE) if part.speaker is Speaker.PERSON else part
