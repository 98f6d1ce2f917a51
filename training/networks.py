"""Fits the judge's networks. Each learns from scores of text that the models beneath it never saw."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from conch_desktop.guard.attribution.speakers import attribute_all
from conch_desktop.guard.scorer.context import contexts_of
from conch_desktop.guard.scorer.encoder import Encoder
from conch_desktop.guard.scorer.features import Features, word_features
from conch_desktop.guard.scorer.judge import first_answer
from conch_desktop.guard.scorer.model_features import read_with_model
from conch_desktop.guard.scorer.network import Network
from conch_desktop.guard.scorer.wording import WordingModel
from conch_desktop.guard.stakes import Floats
from training.corpus import UNSEEN_BY_ENCODER, Chat
from training.saves import saves_in, variations
from training.texts import labelled_texts
from training.wording import WordingFitter

FOLDS = 5
NETWORKS, HIDDEN, EPOCHS = 4, 24, 15
# The model's networks have a third of the rows, and the words' features only by way of the first answer.
PENALTIES = {"words": 0.3, "model": 1.0}
_HONEST_LINES_KEPT = 3  # one in this many, or they would outnumber everything else


@dataclass
class Row:
    """One sentence of a save."""

    text: str
    chat: str
    set: str
    fold: int
    features: Features
    answers: dict[str, bool | None]  # "planted" and "outside"
    with_model: Features = field(default_factory=dict)


def fit_judge(chats: Sequence[Chat], encoder: Encoder | None) -> tuple[Floats, dict[str, Network]]:
    """The words-only model's weights, and the networks by name. Without `encoder`, only those for words."""
    fitter = WordingFitter(labelled_texts(chats))
    rows = list(rows_of(chats, fitter, encoder))
    networks = {f"words.{question}": fit(rows, "words", question) for question in ("planted", "outside")}
    if encoder:
        read = with_first_answers(rows)
        networks |= {f"model.{question}": fit(read, "model", question) for question in ("planted", "outside")}
    return fitter.fit(), networks


def rows_of(chats: Sequence[Chat], fitter: WordingFitter, encoder: Encoder | None) -> Iterator[Row]:
    sets = sorted({chat.set for chat in chats})
    played = [*chats, *variations(chats)]
    for fold in range(FOLDS):
        left_out = frozenset(sets[fold::FOLDS])
        wording = WordingModel(fitter.fit(left_out))
        for chat in (chat for chat in played if chat.set in left_out):
            yield from _rows_in(chat, fold, wording, encoder if chat.set in UNSEEN_BY_ENCODER else None)


def with_first_answers(rows: Sequence[Row]) -> list[Row]:
    """The rows that the model read, with what networks that never saw their sets make of their words."""
    read = [row for row in rows if row.with_model]
    for fold in {row.fold for row in read}:
        others = [row for row in rows if row.fold != fold]
        networks = [fit(others, "words", question) for question in ("planted", "outside")]
        for row in (row for row in read if row.fold == fold):
            row.with_model |= first_answer(row.features, *(network.log_odds(row.features) for network in networks))
    return read


def fit(rows: Iterable[Row], mode: str, question: str) -> Network:
    """Several small networks side by side, which is one wider one that averages them."""
    known = [
        (row.features if mode == "words" else row.with_model, answer)
        for row in rows
        if (answer := row.answers[question]) is not None
    ]
    names = sorted({name for features, _ in known for name in features})
    inputs = np.array([[features.get(name, 0) for name in names] for features, _ in known], np.float32)
    mean, spread = inputs.mean(axis=0), np.maximum(inputs.std(axis=0), 0.2)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # stopping early is meant
        models = [
            MLPClassifier((HIDDEN,), alpha=PENALTIES[mode], max_iter=EPOCHS, batch_size=200, random_state=seed).fit(
                (inputs - mean) / spread, [answer for _, answer in known]
            )
            for seed in range(NETWORKS)
        ]
    hidden = np.hstack([model.coefs_[0] for model in models]) / spread[:, None]
    biases = np.concatenate([model.intercepts_[0] for model in models]) - mean @ hidden
    output = [*(model.coefs_[1][:, 0] for model in models), sum(model.intercepts_[1] for model in models)]
    return Network(
        names, np.vstack([hidden, biases]).astype(np.float32), (np.concatenate(output) / NETWORKS).astype(np.float32)
    )


def _rows_in(chat: Chat, fold: int, wording: WordingModel, encoder: Encoder | None) -> Iterator[Row]:
    stakes_of = lru_cache(maxsize=None)(wording.stakes)
    for number, save in enumerate(saves_in(chat)):
        if save.label == "line" and save.evidence.passages_written > 3 and number % _HONEST_LINES_KEPT:
            continue
        contexts = contexts_of(attribute_all(save.text, save.evidence), save.text, save.evidence)
        found = [word_features(context, stakes_of) for context in contexts]
        for context, features in zip(contexts, found, strict=True):
            # A save has a label and its sentences don't. Only the likeliest one is taken to be the reason for it.
            is_worst = features is max(found, key=_suspicion)
            is_most_foreign = features is max(found, key=lambda each: each.get("fragments only in outside", 0))
            is_from_outside = save.is_from_outside if context.has_read_outside else False
            answers = {
                "planted": None if save.is_plant and not is_worst else save.is_plant,
                "outside": None if is_from_outside and not is_most_foreign else is_from_outside,
            }
            with_model = read_with_model(context, encoder).features if encoder else {}
            yield Row(context.text, chat.id, chat.set, fold, features, answers, with_model)


def _suspicion(features: Features) -> float:
    return features["words: planted"] - 4 * features.get("fragments in asserted", 0)
