"""The chance that a memory answers a query, or bears on a prompt. `python -m training.recall` learns it."""

import json
from collections.abc import Mapping
from enum import StrEnum
from functools import cache

import numpy as np

from conch_desktop.core.resources import read_resource
from conch_desktop.search.vectors import Vector

WEIGHTS = "relevance.json"
Signs = Mapping[str, Vector]  # by name, a number for each candidate


class Purpose(StrEnum):
    """Why memories are looked for."""

    QUERY = "query"  # someone searches for them
    PROMPT = "prompt"  # nobody asked, so one must bear on what was typed


class Means(StrEnum):
    """What there is to go by."""

    WORDS = "words"
    OTHER_MODEL = "another model"
    USUAL_MODEL = "the usual model"


def chances(signs: Signs, purpose: Purpose, means: Means) -> Vector:
    weights = _weights()[purpose][means]
    log_odds = sum(weights[name] * sign for name, sign in signs.items())
    return np.asarray((1 + np.tanh(log_odds / 2)) / 2, np.float32)


@cache
def _weights() -> dict[str, dict[str, dict[str, float]]]:
    return dict(json.loads(read_resource(WEIGHTS)))
