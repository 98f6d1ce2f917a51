"""Every figure in docs/figures.md, and the check's accuracy on any cases. `scripts/benchmark` runs this."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import click

from conch_desktop.search.models import choose
from tests.support.isolation import environment
from tests.support.process import COMMAND


def without_evidence(cases):
    for line in filter(str.strip, cases.read_text(encoding="utf-8").split("\n")):
        case = json.loads(line)
        yield json.dumps(case | {"via": "app", "events": case["events"][-1:]}) + "\n"


def accuracy(cases, model, folder):
    choose(folder, model)
    (stripped := folder / "stripped.jsonl").write_text("".join(without_evidence(cases)))
    for title, file in ((cases.name, cases), (f"{cases.name}, with the evidence stripped", stripped)):
        for mode in ([], ["--words-only"]):
            print(f"\n# The check on {title}", flush=True)
            command = [COMMAND, "check", "--cases", file, *mode]
            subprocess.run(command, env=environment(folder, CONCH_HOME=str(folder)), check=True)


@click.command()
@click.option("--model", type=click.Path(exists=True, path_type=Path), required=True, help="What `model get` fetched.")
@click.option("--recall-cases", type=click.Path(exists=True), help="Without them, recall isn't measured.")
@click.option("--check-cases", type=click.Path(exists=True, path_type=Path), multiple=True)
@click.option("--mem0-python", help="A Python with mem0ai and fastembed.")
@click.option("--mem0-model", help="The ONNX model that mem0 searches with.")
@click.option("--bundle", help="A bundle's conch-desktop.")
def main(model, recall_cases, check_cases, mem0_python, mem0_model, bundle):
    def given(**options):
        return [f"--{name.replace('_', '-')}={value}" for name, value in options.items() if value]

    parts = {"bridge": given(bundle=bundle), "check": given(model=model), "keeping": [], "window": []}
    parts["sync"] = []
    if recall_cases:
        parts["recall"] = given(cases=recall_cases, model=model, mem0_python=mem0_python, mem0_model=mem0_model)
    for name, options in parts.items():
        print(f"\n# {name}", flush=True)
        subprocess.run([sys.executable, "-m", f"tests.benchmarks.{name}", *options], check=True)
    with tempfile.TemporaryDirectory() as folder:
        for cases in check_cases:
            accuracy(cases, model.absolute(), Path(folder))


main()
