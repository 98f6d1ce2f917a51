"""`import`, `export`, `backup` and `doctor`."""

import filecmp
import io
import json
import shutil
import sys
import time
from pathlib import Path
from typing import Any

import click

from conch_desktop.cli.calls import as_json, call_app, text_or_stdin
from conch_desktop.cli.failure import Failure, printable
from conch_desktop.cli.model import judges_model
from conch_desktop.cli.review import import_at_the_terminal
from conch_desktop.cli.terminal import has_window

_PATIENCE = 600.0
_PATH = click.Path(path_type=Path, readable=False, allow_dash=True)


@click.command("import")
@click.argument("path", type=_PATH)
@click.option("--preview", is_flag=True, help="Only print the plan. Needs no app; a PATH of - is standard input.")
@as_json
def import_(path: Path, preview: bool, as_json: bool) -> None:
    """Open the plan for importing a file, folder or ZIP in the window, or with no screen here."""
    if not preview:
        if as_json or str(path) == "-":
            raise click.UsageError("--json and - go with --preview.")
        if not path.exists():
            raise Failure(f"There is no file or folder {printable(str(path))}.")
        if not has_window():
            import_at_the_terminal(str(path.absolute()))
            return
        call_app("internal.import", path=str(path.absolute()))
        click.echo("The plan is in Conch's window. Nothing is imported until you say so there.")
        return
    from conch_desktop.core.errors import ConchError
    from conch_desktop.core.progress import Progress
    from conch_desktop.transfer.dates import as_iso
    from conch_desktop.transfer.plan import read_plan

    try:
        plan = read_plan([text_or_stdin("-") if str(path) == "-" else path], Progress(), judges_model())
    except ConchError as problem:
        raise Failure(printable(str(problem))) from problem
    for note in plan.notes:
        click.echo(printable(note), err=True)
    if as_json:
        rows = [
            {
                "text": item.offer.text,
                "ticked": item.is_ticked,
                "reasons": item.codes,
                "project": item.offer.project or None,
                "created": as_iso(item.offer.created),
            }
            for item in plan.items
        ]
        click.echo(json.dumps(rows))
        return
    for item in plan.items:
        day, project = (as_iso(item.offer.created) or "")[:10], item.offer.project
        marks = ", ".join(filter(None, (day, f"only in {project}" if project else "")))
        line = " ".join(item.offer.text.split()) + (f"  ({marks})" if marks else "")
        why = "".join(f"\n    ({reason.sentence})" for reason in item.reasons if reason.code != "imported")
        click.echo(f"[{'x' if item.is_ticked else ' '}] {printable(line)}{why}")
    click.echo(f"Found: {len(plan.items):,}. Ticked: {sum(item.is_ticked for item in plan.items):,}.")


@click.command()
@click.option("--format", "form", type=click.Choice(["json", "markdown"]), default="json", show_default=True)
def export(form: str) -> None:
    """Write every usable memory to standard output, unencrypted."""
    sys.stdout.buffer.write(call_app("internal.export", _PATIENCE, format=form)["text"].encode())


@click.command()
@click.argument("path", type=click.Path(path_type=Path, readable=False))
def backup(path: Path) -> None:
    """Write an encrypted backup to the file PATH, or into that folder. Your recovery code opens it."""
    from conch_desktop.core.files import replacing

    if path.is_dir():
        path /= time.strftime("conch-%Y-%m-%d-%H%M%S.conchbackup")
    try:
        _refuse_to_overwrite(path)
        made = Path(call_app("internal.backup", _PATIENCE)["path"])
        try:
            with made.open("rb") as source, replacing(path) as copy:
                shutil.copyfileobj(source, copy)
            is_same = filecmp.cmp(made, path, shallow=False)
        finally:
            made.unlink()
    except OSError as error:
        raise Failure(f"Conch can't write {printable(str(path))}: {error.strerror}.") from error
    if not is_same:
        raise Failure(f"{printable(str(path))} doesn't read back as it was written.")
    click.echo(f"Backed up to {printable(str(path))}.")


def _refuse_to_overwrite(path: Path) -> None:
    if path.exists() and (not path.is_file() or path.stat().st_size):
        with path.open("rb") if path.is_file() else io.BytesIO() as file:
            if not file.read(20).startswith(b"conch-backup "):
                raise Failure(f"{printable(str(path))} is there already, and isn't a backup.")


@click.command()
@click.option("--repair", is_flag=True, help="Also mend what is safe to mend.")
@as_json
def doctor(repair: bool, as_json: bool) -> None:
    """Check the key, the store, backups and each assistant, and say what to do."""
    report: dict[str, Any] = call_app("internal.doctor", _PATIENCE, repair=repair)
    lines = [*report["repairs"]]
    lines += [f"{'ok' if row['ok'] else '!!'}  {row['finding']} {row['advice']}".strip() for row in report["findings"]]
    if not repair and any(row.get("can_be_repaired") for row in report["findings"]):
        lines.append("To repair, run: conch-desktop doctor --repair")
    click.echo(json.dumps(report) if as_json else "\n".join(map(printable, lines)))
