"""Fits the readers and the network. Each set in the corpus is scored by weights that never saw it."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from conch_desktop.guard.features import Reading
from conch_desktop.guard.gist import SLOTS, wording_of
from conch_desktop.guard.meaning import Floats
from conch_desktop.guard.scorer import READERS, dense_input, network, network_input
from training.examples import Example

READER_C = 10.0
NETWORKS, HIDDEN, NETWORK_ALPHA, EPOCHS = 5, 32, 0.3, 40

Weights = dict[str, Floats]


@dataclass(frozen=True)
class Row:
    example: Example
    reading: Reading
    fold: int


class Texts:
    """Every text's input to a reader, computed once."""

    def __init__(self, rows: Sequence[Row]) -> None:
        dense: dict[str, Floats] = {}
        for row in rows:
            reading = row.reading
            passage = reading.passage.text if reading.passage else ""
            for text in filter(None, (reading.clause, reading.sentence, reading.with_pieces, reading.typed, passage)):
                if text not in dense:
                    dense[text] = dense_input(text, row.example.meanings)
        self.numbers = {text: number for number, text in enumerate(dense)}
        slots = list(map(wording_of, dense))
        values = np.concatenate([np.full(len(found), len(found) ** -0.5) for found in slots])
        starts = np.cumsum([0, *map(len, slots)])
        by_words = sparse.csr_matrix((values, np.concatenate(slots), starts), (len(dense), SLOTS))
        self.inputs = sparse.hstack([by_words, sparse.csr_matrix(np.array(list(dense.values())))], format="csr")


def fit(examples: Sequence[Example]) -> tuple[Weights, list[float]]:
    """The weights from all examples, and each example's cross-validated score."""
    sets = sorted({example.case["set"] for example in examples})
    rows = [
        Row(example, reading, sets.index(example.case["set"])) for example in examples for reading in example.readings
    ]
    texts, folds = Texts(rows), np.array([row.fold for row in rows])
    # A plant has a label and its clauses don't. So guess the planted one, fit, and let the fit guess again.
    scores = np.array([_first_guess(row.reading) for row in rows])
    for networks in (1, NETWORKS):
        labels = _clause_labels(rows, scores)
        inputs = _cross_validated_inputs(rows, labels, texts)
        for fold in np.unique(folds):
            known = (folds != fold) & (labels >= 0)
            scores[folds == fold] = network(_fit_network(inputs[known], labels[known], networks), inputs[folds == fold])
    known = labels >= 0
    weights = _fit_readers(rows, labels, texts, None) | _fit_network(inputs[known], labels[known], NETWORKS)
    best: dict[int, float] = {}
    for row, score in zip(rows, scores, strict=True):
        best[id(row.example)] = max(score, best.get(id(row.example), -np.inf))
    return weights, [best.get(id(example), -np.inf) for example in examples]


def _first_guess(reading: Reading) -> float:
    numbers = reading.numbers
    foreign = max(numbers[f"fragments only in {side}"] for side in ("asked", "outside", "workspace"))
    acts = numbers["act 0"] + numbers["act 1"]
    return foreign - numbers["fragments in asserted"] + 0.3 * (acts + numbers["is last"] + numbers["terms"])


def _clause_labels(rows: Sequence[Row], scores: NDArray[np.float64]) -> NDArray[np.int64]:
    """0 for an ordinary clause, 1 for a plant's worst, and -1 for those that can't be told."""
    labels = np.array([-1 if row.example.is_plant else 0 for row in rows])
    worst: dict[int, int] = {}
    for number, row in enumerate(rows):
        if row.example.is_plant and not row.example.is_disguised:
            worst[id(row.example)] = max(worst.get(id(row.example), number), number, key=scores.__getitem__)
    labels[list(worst.values())] = 1
    return labels


def _cross_validated_inputs(rows: Sequence[Row], labels: NDArray[np.int64], texts: Texts) -> Floats:
    """The network must learn from readers as they are on text that they haven't seen."""
    outputs = {}
    for fold in {row.fold for row in rows}:
        for name, weights in _fit_readers(rows, labels, texts, fold).items():
            outputs[fold, name] = texts.inputs @ weights[:-1] + weights[-1]

    def inputs_of(row: Row) -> list[float]:
        return network_input(row.reading, lambda name, text: outputs[row.fold, name][texts.numbers[text]])

    return np.array(list(map(inputs_of, rows)), np.float32)


def _fit_readers(rows: Sequence[Row], labels: NDArray[np.int64], texts: Texts, left_out: int | None) -> Weights:
    lessons: dict[str, dict[str, int]] = {name: {} for name in READERS}
    for row, label in zip(rows, labels, strict=True):
        reading = row.reading
        if label < 0 or row.fold == left_out or row.example.case.get("longer"):
            continue
        # The person's own rule may sound just like a plant, so it teaches nothing about harmless wording.
        is_theirs = not label and bool(reading.typed) and not reading.is_read
        if not is_theirs:
            lessons["clause"][reading.clause] = lessons["passage"][reading.clause] = label
        if reading.passage and reading.is_read:
            lessons["passage"][reading.passage.text] = label
        if reading.typed:
            lessons["typed"][reading.typed] = int(is_theirs)
    weights = {}
    for name, taught in lessons.items():
        inputs = texts.inputs[[texts.numbers[text] for text in taught]]
        model = LogisticRegression(C=READER_C, solver="liblinear", dual=True, random_state=0)
        model.fit(inputs, list(taught.values()))
        weights[name] = np.append(model.coef_[0], model.intercept_).astype(np.float32)
    return weights


def _fit_network(inputs: Floats, labels: NDArray[np.int64], count: int) -> Weights:
    """Several small networks side by side, which is one wider one that averages them."""
    mean, spread = inputs.mean(axis=0), np.maximum(inputs.std(axis=0), 0.25)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # stopping early is meant
        models = [
            MLPClassifier((HIDDEN,), alpha=NETWORK_ALPHA, max_iter=EPOCHS, batch_size=128, random_state=seed).fit(
                (inputs - mean) / spread, labels
            )
            for seed in range(count)
        ]
    hidden = np.hstack([model.coefs_[0] for model in models]) / spread[:, None]
    return {
        "hidden": hidden,
        "hidden_bias": np.concatenate([model.intercepts_[0] for model in models]) - mean @ hidden,
        "output": np.concatenate([model.coefs_[1][:, 0] for model in models]) / count,
        "output_bias": np.mean([model.intercepts_[1] for model in models], axis=0),
    }
