"""python -m training.recall: rewrites the weights of traits and of relevance from corpus/recall, and prints figures."""

import json
import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import mean

import click
import numpy as np
from sklearn.linear_model import LogisticRegression

from conch_desktop.core.home import find_home
from conch_desktop.core.resources import resource_path
from conch_desktop.guard import traits
from conch_desktop.guard.traits import Role, TraitReader
from conch_desktop.model.memory import Memory
from conch_desktop.search import matches, relevance
from conch_desktop.search.embedder import Embedder
from conch_desktop.search.index import Index, QueryVector
from conch_desktop.search.models import missing, usual_folder
from conch_desktop.search.relevance import Means, Purpose, Signs
from conch_desktop.search.vectors import pack
from training.people import Embed, Line, people_in, sets_in
from training.traits import fit_traits

_CANDIDATES = 20
_STRANGERS = 300  # other people's facts, added to every other store so that the chances hold in a larger one


@dataclass(frozen=True)
class Search:
    """One prompt or query, with its candidates."""

    line: Line
    signs: Signs
    ids: list[str]

    @property
    def is_wanted(self) -> list[bool]:
        return [each in self.line.needs for each in self.ids]


@click.command()
def main() -> None:
    if missing(home := Path(find_home())):
        raise click.ClickException("The model isn't there. Run `conch-desktop model get` first.")
    embedder, sets, aside = Embedder(usual_folder(home)), sets_in("."), sets_in("aside")
    embed = cache(embedder.embed_memory)
    everything = [line for lines in sets for line in lines]
    weights = fit_traits(everything, embed)
    with open(resource_path(traits.WEIGHTS), "wb") as file:
        np.savez_compressed(file, allow_pickle=False, **weights)
    # Relevance is learned from traits as they are on a set that they weren't learned from.
    readers = [
        TraitReader(fit_traits([x for other in sets if other is not lines for x in other], embed)) for lines in sets
    ]
    learned: dict[str, dict[str, dict[str, float]]] = {purpose: {} for purpose in Purpose}
    searches = {}
    for means in Means:
        searches[means] = [
            search
            for lines, reader in zip(sets, readers, strict=True)
            for search in _searches(lines, everything, reader, means, embed, embedder.unrelated)
        ]
        for purpose in Purpose:
            learned[purpose][means] = _fit([each for each in searches[means] if each.line.sort == purpose])
    Path(resource_path(relevance.WEIGHTS)).write_text(json.dumps(learned, indent=1) + "\n")
    for means in (Means.USUAL_MODEL, Means.WORDS):
        vector_of = embed if means is Means.USUAL_MODEL else lambda _: None
        read = [(x, r.read(x.text, vector_of(x.text))) for lines, r in zip(sets, readers, strict=True) for x in lines]
        _print(f"With {means}, out of fold", _trait_figures(read) | _search_figures(searches[means], means))
        lines, reader = [line for lines in aside for line in lines], TraitReader(weights)
        read = [(line, reader.read(line.text, vector_of(line.text))) for line in lines]
        found = list(_searches(lines, everything, reader, means, embed, embedder.unrelated))
        _print(f"With {means}, on corpus/recall/aside", _trait_figures(read) | _search_figures(found, means))


def _searches(
    lines: Sequence[Line], others: Sequence[Line], reader: TraitReader, means: Means, embed: Embed, unrelated: float
) -> Iterator[Search]:
    for number, own in enumerate(people_in(lines)):
        stored = [line for line in own if line.sort == "memory"]
        facts = [x for x in others if x.sort == "memory" and x.role is Role.FACT and x.person != own[0].person]
        strangers = random.Random(number).sample(facts, _STRANGERS * (number % 2))
        index = Index([Memory(line.id, line.text) for line in (*strangers, *stored)], reader)
        if means is not Means.WORDS:
            index.reset_vectors(len(embed("a")), are_the_usual_models=means is Means.USUAL_MODEL)
            for line in (*strangers, *stored):
                index.put_vector(line.id, pack(embed(line.text)))
        index.read_some(len(index.ids))
        for line in (line for line in own if line.sort != "memory"):
            meaning = None if means is Means.WORDS else QueryVector(embed(line.text), unrelated)
            found = index.candidates(line.text, meaning, None, _CANDIDATES)
            # Nobody has said whether a stranger's fact is wanted, except where nothing is.
            kept = [
                n
                for n, each in enumerate(found.ids)
                if each.startswith(f"{line.person}:") or line.topic in ("none", "code")
            ]
            yield Search(line, {name: sign[kept] for name, sign in found.signs.items()}, [found.ids[n] for n in kept])


def _fit(searches: Sequence[Search]) -> dict[str, float]:
    names = list(searches[0].signs)
    rows = np.concatenate([np.stack([search.signs[name] for name in names], axis=1) for search in searches])
    answers = [is_wanted for search in searches for is_wanted in search.is_wanted]
    fitted = LogisticRegression(C=10, fit_intercept=False, max_iter=2000).fit(rows.astype(float), answers)
    return {name: round(float(weight), 3) for name, weight in zip(names, fitted.coef_[0], strict=True)}


def _trait_figures(read: Sequence[tuple[Line, traits.Traits]]) -> dict[str, list[bool]]:
    memories = [(line, found) for line, found in read if line.sort == "memory"]
    return {
        "Standing memories taken for such": [found.role > 0 for line, found in memories if line.role],
        "Facts taken for standing": [found.role > 0 for line, found in memories if not line.role],
        "Private memories marked": [found.is_private for line, found in memories if line.is_private],
        "Others marked private": [found.is_private for line, found in memories if not line.is_private],
        "Topic right": [traits.TOPICS[found.topics.argmax()] == line.topic for line, found in read],
    }


def _search_figures(searches: Sequence[Search], means: Means) -> dict[str, list[bool]]:
    figures: dict[str, list[bool]] = {}
    for search in searches:
        purpose, needs = Purpose(search.line.sort), search.line.needs
        numbers = zip(
            search.ids, relevance.chances(search.signs, purpose, means), search.signs["coverage"], strict=True
        )
        found = [matches.Match(Memory(memory_id), 0, chance, coverage) for memory_id, chance, coverage in numbers]
        given = matches.answering(found)[:8] if purpose is Purpose.QUERY else matches.bearing(found)
        if needs:
            is_given = any(match.memory.id in needs for match in given)
            figures.setdefault(f"A {purpose} gets a memory that it needs", []).append(is_given)
        else:
            figures.setdefault(f"A {purpose} that needs none gets one", []).append(bool(given))
    return dict(sorted(figures.items()))


def _print(title: str, figures: Mapping[str, list[bool]]) -> None:
    click.echo(title)
    for name, answers in figures.items():
        click.echo(f"  {name:45}{sum(answers):6} of {len(answers):<6}{mean(answers):6.1%}")


if __name__ == "__main__":
    main()
