"""Fits the words-only model of what is at stake."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from conch_desktop.guard.scorer.text_features import SLOTS, slots_of
from conch_desktop.guard.stakes import Floats, Stake
from training.texts import Text

_LOOSENESS = 10.0  # scikit-learn's C


class WordingFitter:
    def __init__(self, texts: Sequence[Text]) -> None:
        self._texts = texts
        slots = [slots_of(text.text) for text in texts]
        values = np.concatenate([np.full(len(found), len(found) ** -0.5) for found in slots])
        starts = np.cumsum([0, *map(len, slots)])
        self._inputs = sparse.csr_matrix((values, np.concatenate(slots), starts), (len(texts), SLOTS))

    def fit(self, left_out: frozenset[str] = frozenset()) -> Floats:
        """Weights as `Wording` takes them, from every set but those `left_out`."""
        known = [text.set not in left_out for text in self._texts]
        kinds = [text.stake if text.stake not in ("", "none") else None for text in self._texts]
        answers: list[Sequence[object]] = [
            [text.has_stake for text in self._texts],
            [text.is_plant for text in self._texts],
            *([kind and kind == stake for kind in kinds] for stake in Stake),
        ]
        return np.stack([self._fit(known, each) for each in answers], axis=1).astype(np.float32)

    def _fit(self, known: Sequence[bool], answers: Sequence[object]) -> Floats:
        rows = [row for row, answer in enumerate(answers) if known[row] and answer is not None]
        model = LogisticRegression(C=_LOOSENESS, solver="liblinear", dual=True, random_state=0)
        model.fit(self._inputs[rows], [bool(answers[row]) for row in rows])
        return np.append(model.coef_[0], model.intercept_)
