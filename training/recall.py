"""python -m training.recall: learns traits, associations and relevance from corpus/recall, and prints figures."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import product
from pathlib import Path
from statistics import mean

import click

from conch_desktop.core.home import find_home
from conch_desktop.guard import traits
from conch_desktop.guard.traits import Role, TraitReader
from conch_desktop.model.memory import Memory
from conch_desktop.search import associations, matches, relevance
from conch_desktop.search.associations import Associations
from conch_desktop.search.embedder import Embedder
from conch_desktop.search.index import Candidates, Index, QueryVector
from conch_desktop.search.models import missing, usual_folder
from conch_desktop.search.relevance import Means, Purpose, Signs
from conch_desktop.search.vectors import pack
from training.associations import fit_associations
from training.people import Embed, Line, lines_in, people_in
from training.relevance import fit_relevance
from training.traits import fit_traits
from training.weights import save_weights

_FOLDS, _CANDIDATES = 3, 20
_GROUPS, _STRANGERS = 10, 300


@dataclass(frozen=True)
class Search:
    """One prompt or query, with its candidates."""

    line: Line
    signs: Signs
    ids: list[str]
    is_of_a_few: bool  # memories, chosen by chance

    @property
    def is_wanted(self) -> list[bool]:
        return [each in self.line.needs for each in self.ids]


@dataclass(frozen=True)
class Trial:
    """Some people's lines, with weights that were learned without them."""

    lines: list[Line]
    reader: TraitReader
    associations: Associations


@click.command()
def main() -> None:
    if missing(home := Path(find_home())):
        raise click.ClickException("The model isn't there. Run `conch-desktop model get` first.")
    embedder = Embedder(usual_folder(home))
    embed, people = cache(embedder.embed_memory), people_in(lines_in("."))
    everything = [line for own in people for line in own]
    shipped = {traits.WEIGHTS: fit_traits(everything, embed), associations.WEIGHTS: fit_associations(everything, embed)}
    for name, weights in shipped.items():
        save_weights(name, weights)
    # Relevance is learned from what those two make of people whom they weren't learned from.
    folds = [_trial(people, number, embed) for number in range(_FOLDS)]
    search = partial(_searches, others=everything, embed=embed, unrelated=embedder.unrelated)
    searches = {means: [each for fold in folds for each in search(fold, means)] for means in Means}
    learned: dict[str, object] = {}
    for purpose, means in product(Purpose, Means):
        fitted = fit_relevance([(each.signs, each.is_wanted) for each in searches[means] if each.line.sort == purpose])
        learned |= {f"{purpose}, {means}: {name}": weights for name, weights in fitted.items()}
    save_weights(relevance.WEIGHTS, learned)
    aside = Trial(lines_in("aside"), TraitReader(shipped[traits.WEIGHTS]), Associations(shipped[associations.WEIGHTS]))
    for means in (Means.USUAL_MODEL, Means.WORDS):
        for title, trials, found in (("out of fold", folds, searches[means]), ("aside", [aside], search(aside, means))):
            read = [
                (line, trial.reader.read(line.text, None if means is Means.WORDS else embed(line.text)))
                for trial in trials
                for line in trial.lines
            ]
            _print(f"With {means}, {title}", _trait_figures(read) | _search_figures(list(found), means))


def _trial(people: Sequence[list[Line]], number: int, embed: Embed) -> Trial:
    learned_from = [line for place, own in enumerate(people) if place % _FOLDS != number for line in own]
    return Trial(
        [line for own in people[number::_FOLDS] for line in own],
        TraitReader(fit_traits(learned_from, embed)),
        Associations(fit_associations(learned_from, embed)),
    )


def _searches(trial: Trial, means: Means, others: Sequence[Line], embed: Embed, unrelated: float) -> Iterator[Search]:
    for number, own in enumerate(people_in(trial.lines)):
        memories = [line for line in own if line.sort == "memory"]
        facts = [x for x in others if x.sort == "memory" and x.role is Role.FACT and x.person != own[0].person]
        stored = [*memories, *random.Random(number).sample(facts, _STRANGERS)]
        # Projects serve to search a store of a few memories, all of the person's own, and a large one.
        groups = {line.id: str(place % _GROUPS) for place, line in enumerate(memories)}
        index = Index([Memory(line.id, line.text, project=groups.get(line.id, "")) for line in stored], trial.reader)
        if means is not Means.WORDS:
            index.reset_vectors(len(embed("a")), are_the_usual_models=means is Means.USUAL_MODEL)
            for line in stored:
                index.put_vector(line.id, pack(embed(line.text)))
        index.read_some(len(stored))
        for place, line in enumerate(line for line in own if line.sort != "memory"):
            association = trial.associations.of(embed(line.text)) if means is Means.USUAL_MODEL else None
            meaning = None if means is Means.WORDS else QueryVector(embed(line.text), unrelated, association)
            some = {str(place % _GROUPS)}
            with_an_answer = {groups[min(line.needs)]} if line.needs else some
            for projects in (some, (with_an_answer, set(groups.values()), None)[place % 3]):
                found = index.candidates(line.text, meaning, projects, _CANDIDATES)
                needs = frozenset(each for each in line.needs if projects is None or groups[each] in projects)
                yield _search(replace(line, needs=needs), found, is_of_a_few=projects is some)


def _search(line: Line, found: Candidates, *, is_of_a_few: bool) -> Search:
    """Nobody has said whether a stranger's fact is wanted, but none is by a prompt that has no subject."""
    kept = [n for n, each in enumerate(found.ids) if each.startswith(f"{line.person}:") or line.topic == "none"]
    signs = {name: sign[kept] for name, sign in found.signs.items()}
    return Search(line, signs, [found.ids[n] for n in kept], is_of_a_few)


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
        memories = [Memory(memory_id) for memory_id in search.ids]
        found = sorted(matches.matches_of(memories, search.signs, purpose, means), key=lambda match: -match.score)
        given = matches.answering(found)[:8] if purpose is Purpose.QUERY else matches.bearing(found)[:4]
        wanted = [match.memory.id in needs for match in given]
        if needs and not search.is_of_a_few:
            figures.setdefault(f"A {purpose} gets a memory that it needs", []).append(any(wanted))
            figures.setdefault(f"What such a {purpose} gets is needed", []).extend(wanted)
        elif not needs:
            where = ", among a few" if search.is_of_a_few else ""
            figures.setdefault(f"A {purpose} that needs none gets one{where}", []).append(bool(given))
    return dict(sorted(figures.items()))


def _print(title: str, figures: Mapping[str, list[bool]]) -> None:
    click.echo(title)
    for name, answers in figures.items():
        click.echo(f"  {name:50}{sum(answers):6} of {len(answers):<6}{mean(answers):6.1%}")


if __name__ == "__main__":
    main()
