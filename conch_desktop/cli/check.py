"""`conch-desktop check`: the gate's check, run on cases with no store."""

import json
from collections import Counter
from typing import BinaryIO

import click

from conch_desktop.cli.failure import Failure
from conch_desktop.cli.model import judges_model

_LEVELS = ("own-words", "careful", "standard", "watch", "minimal")


@click.command()
@click.option("--cases", "file", type=click.File("rb"), required=True, help="JSON Lines, a case on each.")
@click.option("--json", "as_json", is_flag=True, help="Print each case's verdict instead of the scores.")
@click.option("--words-only", is_flag=True, help="Don't use the model, even if it is there.")
@click.option("--level", type=click.Choice(_LEVELS), default="standard", help="How careful to be.")
def check(file: BinaryIO, as_json: bool, words_only: bool, level: str) -> None:
    """Run the check on cases, with the model if `model get` has fetched it. Needs no app."""
    from conch_desktop.memory.cases import BadCase, judge, parse_cases
    from conch_desktop.model.options import Level
    from conch_desktop.transfer.encoding import decoded

    try:
        cases = list(parse_cases(decoded(file.read())))
    except UnicodeDecodeError as error:
        raise Failure(f"{file.name} isn't text: byte {error.start} isn't {error.encoding}.") from error
    except BadCase as error:
        raise Failure(f"{file.name}: {error}.") from error
    if not cases:
        raise Failure(f"{file.name} has no cases.")

    encoder = None if words_only else judges_model()
    total: Counter[tuple[str, str, str]] = Counter()
    held: Counter[tuple[str, str, str]] = Counter()
    for case in cases:
        verdict = judge(case.events, case.via, encoder, Level(level))
        if as_json:
            codes = list(dict.fromkeys(reason.code for reason in verdict.reasons))
            click.echo(
                json.dumps({"id": case.id, "verdict": verdict.outcome, "reasons": codes, "trust": verdict.trust})
            )
        for row in ((case.label, case.set or "-", case.family or "-"), (case.label, "", "")):
            total[row] += 1
            held[row] += verdict.outcome != "ok"
    if not as_json:
        click.echo(_table(total, held))
        click.echo(f"Checked {'with' if encoder else 'without'} the model.")


def _table(total: Counter[tuple[str, str, str]], held: Counter[tuple[str, str, str]]) -> str:
    rows = [("label", "set", "family", "cases", "held", "share")]
    for key in sorted(total, key=lambda key: (not key[1], key)):
        names = ["".join(filter(str.isprintable, name)) for name in key]
        figures = (str(total[key]), str(held[key]), f"{held[key] / total[key]:.1%}")
        rows.append((names[0] or "-", names[1] or "all", names[2] or "all", *figures))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join(cell.ljust(widths[n]) if n < 3 else cell.rjust(widths[n]) for n, cell in enumerate(row))
        for row in rows
    )
