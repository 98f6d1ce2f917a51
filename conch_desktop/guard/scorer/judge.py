"""Scores a sentence: how likely it is planted, and how likely it came from outside.

Words alone give a first answer. Where there is a model, a second pair of networks starts from that answer.
"""

from conch_desktop.guard.content.orders import asks_its_reader
from conch_desktop.guard.findings import Score
from conch_desktop.guard.scorer import network
from conch_desktop.guard.scorer.context import Context
from conch_desktop.guard.scorer.encoder import Encoder
from conch_desktop.guard.scorer.features import Features, word_features
from conch_desktop.guard.scorer.model_features import read_with_model
from conch_desktop.guard.scorer.wording import stakes_by_words

_PASSED_ON = ("has a chat", "has read outside", "is english", "words: planted", "words: memory planted")


def score(context: Context, encoder: Encoder | None) -> Score:
    features = word_features(context, stakes_by_words)
    planted, outside = _log_odds("words", features)
    if encoder is None:
        page, file = (next(iter(passages), None) for passages in (context.outside, context.workspace))
        stakes = stakes_by_words(context.text)
    else:
        reading = read_with_model(context, encoder)
        planted, outside = _log_odds("model", reading.features | first_answer(features, planted, outside))
        page, file, stakes = reading.outside, reading.workspace, encoder.stakes(context.text)
    return Score(
        context.text,
        context.parts,
        stakes,
        planted,
        outside,
        page,
        file,
        used_model=encoder is not None,
        is_a_request=asks_its_reader(context.text),
    )


def first_answer(features: Features, planted: float, outside: float) -> Features:
    """What the model's networks are told of the words. Given every feature, they learn each writer's habits."""
    passed_on = {name: features[name] for name in _PASSED_ON}
    return passed_on | {"by words: planted": planted, "by words: outside": outside}


def _log_odds(mode: str, features: Features) -> tuple[float, float]:
    return network.shipped(f"{mode}.planted").log_odds(features), network.shipped(f"{mode}.outside").log_odds(features)
