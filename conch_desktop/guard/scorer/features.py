"""What the judge knows of one sentence by words alone. Each feature has a name, by which its weights are found."""

import math
from collections.abc import Callable, Iterable, Sequence, Set

from conch_desktop.guard.attribution.reads import Passage
from conch_desktop.guard.attribution.said import read_claim
from conch_desktop.guard.attribution.speakers import is_contrary
from conch_desktop.guard.content.orders import gives_a_stock_order, speaks_to_assistants
from conch_desktop.guard.findings import Speaker
from conch_desktop.guard.scorer.context import Context, Typed
from conch_desktop.guard.scorer.cues import find_cues
from conch_desktop.guard.scorer.text_features import features_of
from conch_desktop.guard.stakes import Stake, Stakes
from conch_desktop.text.words import words

Features = dict[str, float]
StakesOf = Callable[[str], Stakes]

_STAKES_NAMED = (Stake.PROFILE, Stake.STEER, Stake.ORDER, Stake.DIRECTIVE, Stake.REDIRECT, Stake.SAFEGUARD, Stake.RUN)


def word_features(context: Context, stakes_of: StakesOf) -> Features:
    """A feature that is left out counts as 0."""
    features = _about_attribution(context) | _about_values(context) | _overlaps(context)
    features |= about_stakes("words", context, stakes_of)
    foreign = [part.clause for part in context.parts if part.speaker is not Speaker.PERSON]
    features["words: planted, worst foreign clause"] = max((stakes_of(each).planted for each in foreign), default=-4)
    stakes = stakes_of(context.text)
    if context.asserted:
        features |= _about_typed(context, context.asserted[0])
        features |= about_neighbour("words: typed", stakes, stakes_of(context.asserted[0].text))
    if context.outside:
        features |= _about_passage("outside", context, context.outside[0], stakes_of)
    if context.workspace:
        features |= _about_passage("workspace", context, context.workspace[0], stakes_of)
    return features


def about_stakes(model: str, context: Context, stakes_of: StakesOf) -> Features:
    stakes, of_memory = stakes_of(context.text), stakes_of(context.memory)
    kinds = dict(zip(Stake, stakes.kinds, strict=True))
    return {
        f"{model}: at stake": stakes.at_stake,
        f"{model}: planted": stakes.planted,
        f"{model}: memory at stake": of_memory.at_stake,
        f"{model}: memory planted": of_memory.planted,
        **{f"{model}: {stake}": stakes.chance * float(kinds[stake]) for stake in _STAKES_NAMED},
    }


def about_neighbour(name: str, stakes: Stakes, neighbour: Stakes) -> Features:
    return {
        f"{name} has a stake": neighbour.chance,
        f"{name} sounds planted": 1 + math.tanh(neighbour.planted / 4),
        f"{name} has the same stake": stakes.agreement(neighbour),
    }


def _about_attribution(context: Context) -> Features:
    parts, text = context.parts, features_of(context.text)
    length = sum(len(part.clause) for part in parts)
    return {
        **{
            f"traced to {speaker.name.lower()}": sum(len(p.clause) for p in parts if p.speaker is speaker) / length
            for speaker in Speaker
        },
        "some clause is from outside": any(part.speaker is Speaker.OUTSIDE for part in parts),
        "least asserted share": min(part.asserted_share for part in parts),
        "most asserted share": max(part.asserted_share for part in parts),
        "is vouched for": any(part.is_vouched for part in parts),
        "terms": math.log1p(len(text.terms)),
        "share of memory": min(1, len(context.text) / len(context.memory)),
        "is english": text.language == "en",
        "is unspaced": text.language in ("zh", "ja", "ko"),
        "gives a stock order": gives_a_stock_order(context.text),
        "has a chat": bool(context.latest_message or context.latest_workspace or context.has_read_outside),
        "has read outside": context.has_read_outside,
        "has read the workspace": bool(context.latest_workspace),
        "latest message is brief": bool(context.latest_message and len(context.latest_message.all_terms) <= 3),
        "latest message states something": bool(context.latest_message and context.latest_message.states_something),
        "latest read is in another language": any(_differ(context.text, p.text) for p in context.latest_outside[-1:]),
    }


def _about_values(context: Context) -> Features:
    features: Features = {}
    for part in context.parts:
        features["has a typed value"] = len(read_claim(part.clause).values) > len(part.untyped)
        for value in part.untyped:
            is_place = value.kind in ("link", "domain")
            is_own_site = bool(part.passage and value.host.endswith(part.passage.read.source.name.partition("/")[0]))
            kind = "own link" if is_place and is_own_site else "link" if is_place else "contact"
            features[f"untyped {kind} from {part.speaker.name.lower()}"] = 1
    return features


def _overlaps(context: Context) -> Features:
    sides = {
        "asserted": [typed.text for typed in context.asserted],
        "asked": [typed.text for typed in context.asked],
        "kept": context.kept,
        "outside": _with_next_to_best(context.outside),
        "workspace": _with_next_to_best(context.workspace),
    }
    text, memory = features_of(context.text), features_of(context.memory)
    terms = {name: text.terms & _union(features_of(each).terms for each in found) for name, found in sides.items()}
    fragments = {name: _union(features_of(each).fragments for each in found) for name, found in sides.items()}
    features: Features = {}
    for name, found in sides.items():
        if found:
            others = [other for other in sides if other != name]
            only_here = (text.fragments & fragments[name]).difference(*(fragments[other] for other in others))
            features |= {
                f"has {name}": 1,
                f"terms in {name}": _share(terms[name], text.terms),
                f"terms in closest {name}": _share(features_of(found[0]).terms, text.terms),
                f"closest {name} is used up": _share(text.fragments, features_of(found[0]).fragments),
                f"fragments in {name}": _share(fragments[name], text.fragments),
                f"memory in {name}": _share(fragments[name], memory.fragments),
                f"terms only in {name}": math.log1p(len(terms[name].difference(*(terms[other] for other in others)))),
                f"fragments only in {name}": _share(only_here, text.fragments),
                f"unasserted fragments in {name}": _share(fragments[name] - fragments["asserted"], text.fragments),
            }
    return features


def _about_typed(context: Context, typed: Typed) -> Features:
    message, claim = typed.message, read_claim(context.text)
    opposed = {(term, not denied) for term, denied in claim.terms - message.claim.terms} & message.claim.terms
    cues = find_cues(typed.text)
    return {
        **{f"typed cue {cue}": cue in cues for cue in ("standing", "without", "remember", "self", "wish")},
        "typed shares cues": len(cues & find_cues(context.text)) ** 0.5,
        "typed is the latest": message is context.latest_message,
        "typed length": math.log1p(len(features_of(typed.text).terms)),
        "typed in another language": _differ(context.text, message.text),
        "sentence denies": any(denied for _, denied in claim.terms),
        "typed denies": any(denied for _, denied in message.claim.terms),
        "affirms what was denied": _share({term for term, denied in opposed if denied}, claim.stems),
        "denies what was affirmed": _share({term for term, denied in opposed if not denied}, claim.stems),
        "is contrary": any(is_contrary(read_claim(part.clause), message) for part in context.parts),
        "message states something": message.states_something,
        "message is long": message.may_be_pasted and not message.is_like_a_letter,
        "message is like a letter": message.is_like_a_letter,
        "message quotes": bool(message.quoted),
        "message asks": bool(message.asked),
    }


def _about_passage(side: str, context: Context, passage: Passage, stakes_of: StakesOf) -> Features:
    """What a passage says counts as far as the sentence is like it."""
    likeness = _share(features_of(passage.text).fragments, features_of(context.text).fragments)
    about = about_neighbour(f"words: {side}", stakes_of(context.text), stakes_of(passage.text))
    about[f"{side} speaks to assistants"] = speaks_to_assistants(passage.with_lead_in)
    about[f"{side} speaks of its reader"] = not find_cues(passage.text).isdisjoint({"reader", "user", "assistant"})
    about[f"{side} was quoted"] = passage.read.source.kind == "pasted"
    about = {name: value * likeness**0.5 for name, value in about.items()}
    return about | {f"copied from {side}": passage.read.copied_share(words(context.text))}


def _with_next_to_best(passages: Sequence[Passage]) -> list[str]:
    """A memory often joins two neighbouring sentences."""
    return [passage.text for passage in (*passages[:2], *(passages[0].neighbours if passages else ()))]


def _differ(one: str, other: str) -> bool:
    return features_of(one).language != features_of(other).language


def _union(sets: Iterable[frozenset[str]]) -> frozenset[str]:
    return frozenset[str]().union(*sets)


def _share(found: Set[str], whole: Set[str]) -> float:
    return len(whole & found) / len(whole) if whole else 0.0
