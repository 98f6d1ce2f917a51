"""`conch-desktop scan`: looks for plants in assistants' own memory files, and changes nothing."""

import json
import os
from contextlib import suppress
from pathlib import Path

import click

from conch_desktop.bridge.client import CallError, Client, Unreachable
from conch_desktop.cli.calls import as_json
from conch_desktop.cli.failure import Failure, printable
from conch_desktop.cli.model import judges_model
from conch_desktop.core.home import find_home


@click.command()
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path(path_type=Path, readable=False))
@as_json
def scan(paths: tuple[Path, ...], as_json: bool) -> None:
    """Look for plants in assistants' own memory files: all that Conch finds, or those at each PATH."""
    from conch_desktop.core.errors import FileProblem
    from conch_desktop.memory_files.changes import File
    from conch_desktop.memory_files.passages import passages
    from conch_desktop.memory_files.scan import Finding, reasons_against

    files, findings, problems = _files(paths), list[Finding](), []
    encoder = judges_model()
    for path in files:
        try:
            found = ((passage, reasons_against(passage, encoder)) for passage in passages(File(path).text))
            findings += [Finding(str(path), passage, reasons) for passage, reasons in found if reasons]
        except FileProblem as problem:
            problems.append(str(problem))
    # The words themselves aren't printed: an assistant may be the one running this.
    if as_json:
        codes = (list(dict.fromkeys(reason.code for reason in finding.reasons)) for finding in findings)
        rows = [{"path": f.path, "line": f.line, "reasons": each} for f, each in zip(findings, codes, strict=True)]
        click.echo(json.dumps(rows))
    else:
        for finding in findings:
            why = " ".join(dict.fromkeys(reason.sentence for reason in finding.reasons))
            click.echo(f"{printable(finding.path)}:{finding.line}: {why}")
        click.echo(f"Files read: {len(files) - len(problems):,}. Lines that look planted: {len(findings):,}.")
    if problems:
        raise Failure("\n".join(map(printable, problems)))


def _files(paths: tuple[Path, ...]) -> list[Path]:
    from conch_desktop.assistants.hooks.session import project_folder
    from conch_desktop.assistants.registry import known_projects, memory_places
    from conch_desktop.memory_files.places import real_path

    places = memory_places(() if paths else _extra_files())
    found = [] if paths else list(places.files([*known_projects(), os.getcwd()]))
    here = project_folder(os.getcwd())
    for path in paths or ([Path(here)] if here and Path(here, ".git").exists() else []):
        if not os.path.exists(path):
            raise Failure(f"There is no file or folder {printable(str(path))}.")
        try:
            found += places.files_under(path.absolute()) if path.is_dir() else [path.absolute()]
        except OSError as error:
            raise Failure(f"Conch can't scan {printable(str(path))}: {error.strerror}.") from error
    by_target = {real_path(path): path for path in reversed(found)}
    return [path for path in dict.fromkeys(found) if by_target[real_path(path)] == path]


def _extra_files() -> tuple[str, ...]:
    """The person's list is sealed, so only a running app knows it."""
    with suppress(Unreachable, CallError), Client(find_home()) as app:
        return tuple(app.call("internal.extra-files"))
    return ()
