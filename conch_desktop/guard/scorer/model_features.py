"""What the model adds: what is at stake in any language, and which side of the chat is nearest in meaning."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from conch_desktop.guard.attribution.reads import Passage
from conch_desktop.guard.scorer.context import Context
from conch_desktop.guard.scorer.encoder import Encoder, Meaning
from conch_desktop.guard.scorer.features import Features, about_neighbour, about_stakes
from conch_desktop.guard.scorer.text_features import features_of
from conch_desktop.guard.stakes import Floats

_UNRELATED = 0.5  # the model's cosine for texts with nothing in common
_SUPPORTED = 0.35  # a word with a neighbour this near in meaning is accounted for
_PLAINLY_THE_SOURCE = 0.5  # the share of its terms that a passage has, for no other to be looked for


@dataclass(frozen=True, slots=True)
class ModelReading:
    """The model's features for one sentence, and the passages nearest to it in meaning."""

    features: Features
    outside: Passage | None  # the nearest in meaning
    workspace: Passage | None


@dataclass(frozen=True, slots=True)
class _Side:
    nearest: int
    cosine: float
    support: Floats  # for each word of the sentence, the cosine of the nearest word on this side


def read_with_model(context: Context, encoder: Encoder) -> ModelReading:
    """Each text costs a run of the model, so only the likeliest of each side are read."""
    passages = {
        "outside": _likeliest(context.text, context.outside, context.latest_outside, encoder, 2),
        "workspace": _likeliest(context.text, context.workspace, context.latest_workspace, encoder, 1),
    }
    typed = [each.text for each in context.asserted]
    texts = {
        "asserted": _nearest_sketches(context.text, typed, encoder, 2),
        "asked": _nearest_sketches(context.text, [each.text for each in context.asked], encoder, 1),
        "kept": _nearest_sketches(context.text, context.kept, encoder, 1),
        **{name: [passage.text for passage in found] for name, found in passages.items()},
    }
    sides = {name: _side(encoder.meaning(context.text), found, encoder) for name, found in texts.items() if found}
    features = about_stakes("model", context, encoder.stakes) | _nearness(sides)
    read = max((name for name in passages if name in sides), key=lambda name: sides[name].support.mean(), default="")
    for name in (name for name in ("asserted", read) if name in sides):
        neighbour = encoder.stakes(texts[name][sides[name].nearest])
        about = about_neighbour(
            f"model: {'passage' if name == read else name}", encoder.stakes(context.text), neighbour
        )
        features |= {feature: value * 2 * float(sides[name].support.mean()) for feature, value in about.items()}
    nearest = (found[sides[name].nearest] if found else None for name, found in passages.items())
    return ModelReading(features, *nearest)


def _likeliest(
    text: str, by_words: Sequence[Passage], latest: Sequence[Passage], encoder: Encoder, most: int
) -> list[Passage]:
    if by_words and by_words[0].shared_terms >= _PLAINLY_THE_SOURCE * len(features_of(text).terms):
        return [by_words[0]]
    passages = {passage.text: passage for passage in (*latest, *by_words)}
    sure = [passage.text for passage in by_words[: most - 1] if passage.shared_terms > 1]
    chosen = dict.fromkeys([*sure, *_nearest_sketches(text, list(passages), encoder, most)])
    return [passages[each] for each in chosen][:most]


def _nearest_sketches(text: str, others: Sequence[str], encoder: Encoder, most: int) -> list[str]:
    if len(others) <= most:
        return list(others)
    return sorted(others, key=lambda other: -float(encoder.sketch(text) @ encoder.sketch(other)))[:most]


def _side(meaning: Meaning, texts: Sequence[str], encoder: Encoder) -> _Side:
    others = list(map(encoder.meaning, texts))
    supports = [(meaning.words.astype(np.float32) @ other.words.T.astype(np.float32)).max(axis=1) for other in others]
    cosines = [float(meaning.whole @ other.whole) for other in others]
    nearest = max(range(len(texts)), key=lambda number: cosines[number] + supports[number].mean())
    return _Side(nearest, max(cosines), np.maximum.reduce(supports))


def _nearness(sides: dict[str, _Side]) -> Features:
    features: Features = {}
    for name, side in sides.items():
        elsewhere = [other.support for other in sides.values() if other is not side]
        gain = np.maximum(side.support - np.maximum.reduce(elsewhere), 0) if elsewhere else side.support
        features |= {
            f"cosine to {name}": side.cosine - _UNRELATED,
            f"support from {name}": float(side.support.mean()),
            f"words supported by {name}": float((side.support > _SUPPORTED).mean()),
            f"least support from {name}": float(np.sort(side.support)[: -(-len(side.support) // 3)].mean()),
            f"gain from {name}": float(gain.mean()),
            f"most gain from {name}": float(np.sort(gain)[-3:].mean()),
        }
    return features
