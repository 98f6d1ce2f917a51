"""Runs inside the namespaces: the scripted model, and the client as its child."""

import os
import pickle
import subprocess
import sys
from pathlib import Path

from tests.support.clients.model import Model, serve
from tests.support.clients.namespace import PROGRAMS
from tests.support.clients.person import GaveUp, Person
from tests.support.clients.profiles import PROFILES
from tests.support.clients.script import Transcript


def run_headless(job, model, scratch):
    """Returns the client's output, and what went wrong if anything did."""
    play = model.begin(job.turns[0])
    command = [PROGRAMS / model.profile.program, *model.profile.headless(job.turns[0].prompt), *job.flags]
    stdin = {"input": job.stdin.encode()} if job.stdin else {"stdin": subprocess.DEVNULL}
    # A file, because a pipe would be held open by whatever the client leaves running.
    with (scratch / "output").open("wb") as output:
        try:
            code = subprocess.run(command, stdout=output, stderr=output, timeout=job.timeout, **stdin).returncode
            problem = f"it exited with {code}" if code else "" if play.over else "it left before the script's end"
        except subprocess.TimeoutExpired:
            problem = "it timed out"
    return (scratch / "output").read_text(errors="replace"), problem


def run_interactive(job, model):
    person = Person(job, [PROGRAMS / model.profile.program, *job.flags], model)
    try:
        person.converse(job.turns)
    except GaveUp as problem:
        return person.terminal.output, str(problem)
    return person.terminal.output, ""


def main(scratch):
    job = pickle.loads((scratch / "job").read_bytes())
    os.chdir(job.project)
    os.environ["PWD"] = job.project
    os.environ.pop("OLDPWD", None)
    model = Model(PROFILES[job.client](job.project))
    serve(model, job.pages)
    output, problem = run_interactive(job, model) if job.interactive else run_headless(job, model, scratch)
    if problem:
        sys.exit(f"{problem}\nResults so far: {model.results}\nIts output:\n{output[-8000:]}")
    (scratch / "transcript").write_bytes(pickle.dumps(Transcript(model.requests, model.results, output)))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
