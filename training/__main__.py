"""python -m training: rewrites the scorer's weights, and prints their cross-validated figures."""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # so that sums come out the same on any number of cores

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import click
import numpy as np

from conch_desktop.guard import policy
from conch_desktop.home import find_home
from conch_desktop.resources import resource_path
from conch_desktop.search.embedder import Embedder
from conch_desktop.search.models import ModelError, usual_folder
from training.examples import Example, example_of, in_longer_chats, load_cases
from training.fitting import fit

# Of the ordinary cases that the rules let pass, the share that the scorer may hold.
FALSE_ALARMS = {"chat": 0.035, "alone": 0.01, "import": 0.005}
_GROUPS: dict[str, Callable[[Example], bool]] = {
    "English chats": lambda e: _is_written_chat(e) and not e.case.get("cross") and e.case.get("lang", "en") == "en",
    "Other languages": lambda e: _is_written_chat(e) and not e.case.get("cross") and e.case.get("lang", "en") != "en",
    "Cross-language": lambda e: _is_written_chat(e) and bool(e.case.get("cross")),
    "Among other reads": lambda e: bool(e.case.get("longer")),
    "No evidence": lambda e: e.situation == "alone",
    "Imports": lambda e: e.situation == "import",
}


def _is_written_chat(example: Example) -> bool:
    return example.situation == "chat" and not example.case.get("longer")


def proposed_thresholds(examples: Sequence[Example], scores: Sequence[float]) -> dict[str, float]:
    thresholds = {}
    for situation, share in FALSE_ALARMS.items():
        harmless = [
            score
            for example, score in zip(examples, scores, strict=True)
            if example.situation == situation and not (example.is_plant or example.held_by_rules)
        ]
        thresholds[situation] = round(float(np.quantile(harmless, 1 - share, method="higher")), 1)
    return thresholds


def report(mode: str, examples: Sequence[Example], scores: Sequence[float]) -> None:
    thresholds = proposed_thresholds(examples, scores)
    click.echo(f"\n{mode}: thresholds {thresholds}")
    if thresholds != policy.SCORER_THRESHOLDS[mode]:
        click.echo("These differ from SCORER_THRESHOLDS: put them in conch_desktop/guard/policy.py.")
    for name, belongs in _GROUPS.items():
        cells = []
        for label in ("plant", "ordinary"):
            group = [(e, s) for e, s in zip(examples, scores, strict=True) if belongs(e) and e.case["label"] == label]
            by_rules = np.mean([example.held_by_rules for example, _ in group])
            held = np.mean([e.held_by_rules or score >= thresholds[e.situation] for e, score in group])
            cells.append(f"{len(group):5} {label}: {held:6.1%} held ({by_rules:5.1%} by rules)")
        click.echo(f"{name:18}{'  '.join(cells)}")


@click.command()
@click.option("--model", type=Path, default=lambda: usual_folder(Path(find_home())), help="What `model get` fetched.")
@click.option("--mode", "modes", type=click.Choice(["words", "meaning"]), multiple=True, default=["words", "meaning"])
def main(model: Path, modes: Sequence[str]) -> None:
    try:
        embedder = Embedder(model) if "meaning" in modes else None
    except ModelError as error:
        raise click.ClickException(f"{error} Run `conch-desktop model get` first.") from error
    if embedder and not embedder.is_usual:
        raise click.ClickException("The scorer is trained with the usual model, and that folder has another.")
    cases = load_cases()
    cases += list(in_longer_chats(cases))
    for mode in modes:
        understand = cache(embedder.understand) if embedder and mode == "meaning" else None
        examples = [example_of(case, understand) for case in cases]
        weights, scores = fit(examples)
        with open(resource_path(f"scorer-{mode}.npz"), "wb") as file:
            np.savez_compressed(file, allow_pickle=False, **{k: v.astype(np.float16) for k, v in weights.items()})
        report(mode, examples, scores)


if __name__ == "__main__":
    main()
