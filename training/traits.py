"""Fits the traits: for each answer, one linear model over a text's words and one over its vector."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from conch_desktop.guard import traits
from training.people import Embed, Line

_WORDS_LOOSENESS, _VECTOR_LOOSENESS = 30.0, 20.0  # scikit-learn's C
# How much each model's answer counts where there are both.
_SHARE_OF_WORDS, _SHARE_OF_VECTOR = 0.45, 0.8
_features = cache(traits.features)


def fit_traits(lines: Sequence[Line], embed: Embed) -> dict[str, Any]:
    memories = [line for line in lines if line.sort == "memory"]
    heads = [
        _fit(memories, [line.role for line in memories], embed),
        _fit(memories, [line.is_private for line in memories], embed),
        _fit(lines, [traits.TOPICS.index(line.topic) for line in lines], embed),
    ]
    words, bias, vector, vector_bias = (np.concatenate(parts, axis=-1) for parts in zip(*heads, strict=True))
    return {
        "words": (np.rint(words * 16) / 16).astype(np.float16),
        "bias": bias.astype(np.float32),
        "share of words": np.float32(_SHARE_OF_WORDS),
        "vector": (vector * _SHARE_OF_VECTOR).astype(np.float32),
        "vector bias": (vector_bias * _SHARE_OF_VECTOR).astype(np.float32),
    }


def _fit(lines: Sequence[Line], answers: Sequence[int], embed: Embed) -> tuple[Any, ...]:
    found = [_features(line.text) for line in lines]
    values = np.concatenate([np.full(len(each), len(each) ** -0.5, np.float32) for each in found])
    starts = np.cumsum([0, *map(len, found)])
    by_words = csr_matrix((values, np.concatenate(found), starts), shape=(len(lines), traits.BUCKETS))
    vectors = np.stack([embed(line.text) for line in lines])
    vector, vector_bias = _linear(vectors - vectors.mean(axis=0), answers, _VECTOR_LOOSENESS)
    return *_linear(by_words, answers, _WORDS_LOOSENESS), vector, vector_bias - vectors.mean(axis=0) @ vector


def _linear(rows: Any, answers: Sequence[int], looseness: float) -> tuple[Any, Any]:
    """Weights and biases, with a column for each answer."""
    fitted = LogisticRegression(C=looseness, max_iter=300).fit(rows, answers)
    weights, bias = fitted.coef_.T, fitted.intercept_
    if len(bias) == 1:  # a yes or no has only the column for yes
        return np.hstack([0 * weights, weights]), np.array([0, *bias])
    return weights, bias
