"""`review`, `unlock` and `settings`: what the window is for, where there is none."""

import json
from typing import Any

import click

from conch_desktop.cli.calls import call_app
from conch_desktop.cli.failure import Failure, printable
from conch_desktop.cli.terminal import Person, has_window, show_outside_text, uses_the_window

_KEYS = {"yes": "y", "no": "n", "edit": "e", "mine": "m"}
_SHOWN_OF_A_REMOVAL = 20


@click.command()
@click.argument("memory_id", metavar="[ID]", default="")
def review(memory_id: str) -> None:
    """Open the card for a waiting memory. With no screen, answer the cards here."""
    if has_window():
        is_waiting = call_app("internal.review", id=memory_id)["waiting"]
        click.echo("The card is open." if is_waiting else "Nothing is waiting.")
        return
    person = Person()
    waiting = person.ask("cards")
    cards = [card for card in waiting["cards"] if memory_id in ("", card["id"])]
    if memory_id and not cards:
        raise Failure("There is no such memory.")
    if waiting["damage"]:
        click.echo(f"Conch's files were changed. {waiting['damage']}")
        if click.confirm("Carry on?"):
            person.ask("damage-seen")
    if waiting["withheld"]:
        _ask_about_removal(person, waiting["withheld"])
    for number, card in enumerate(cards, 1):
        _show(card, f"{number} of {len(cards)}")
        while not _is_answered(person, card):
            pass
    if not (cards or waiting["withheld"]):
        click.echo("Nothing is waiting.")


def _ask_about_removal(person: Person, texts: list[str]) -> None:
    click.echo(f"\nAnother computer removed {len(texts):,} memories at once. They are out of use here. Among them:")
    for text in texts[:_SHOWN_OF_A_REMOVAL]:
        show_outside_text(" ".join(text.split())[:200])
    answer = _choice({"y": "Remove them here too", "n": "Keep them"})
    if answer != "l":
        person.ask("answer-removal", answer="yes" if answer == "y" else "no")
        click.echo("Removed." if answer == "y" else "Kept, on every computer.")


def _show(card: dict[str, Any], place: str) -> None:
    click.echo(f"\n{card['title']} ({place})")
    show_outside_text(card["words"])
    for sentence in card["why"]:
        click.echo(printable(sentence))
    for label, text in card["about"]:
        click.echo(f"{label}:")
        show_outside_text(text)


def _is_answered(person: Person, card: dict[str, Any]) -> bool:
    key = _choice({_KEYS[answer]: label for answer, label in card["answers"].items()})
    if key == "l":
        return True
    answer = next(name for name in _KEYS if _KEYS[name] == key)
    text = click.prompt("In your words") if answer == "edit" else ""
    try:
        if doubts := person.ask("answer", id=card["id"], answer=answer, text=text)["doubts"]:
            click.echo(printable(" ".join(doubts)))
            if not click.confirm("Remember it anyway?"):
                return False
            person.ask("answer", id=card["id"], answer="edit-anyway", text=text)
    except Failure as problem:
        click.echo(problem.message)
        return False
    click.echo("Done.")
    return True


def _choice(labels: dict[str, str]) -> str:
    """Enter alone answers nothing."""
    labels = {**labels, "l": "Later"}
    question = ", ".join(f"[{key}] {label}" for key, label in labels.items())
    keys = click.Choice(list(labels), case_sensitive=False)
    return str(click.prompt(question, type=keys, default="l", show_choices=False, show_default=False))


@click.command()
def unlock() -> None:
    """Give a running Conch your passphrase. The first time, this also shows your recovery code."""
    if uses_the_window():
        call_app("internal.show")
        click.echo("Conch's window is open.")
        return
    person = Person()
    click.echo("Conch is unlocked.")
    if person.unsaved_recovery_code:
        click.echo("If you forget your passphrase, this recovery code is the only way back to your memories:")
        click.echo(f"\n  {person.unsaved_recovery_code}\n")
        if click.confirm("Have you saved it? Conch then can't show it again"):
            person.ask("code-saved")


@click.command()
@click.argument("name", required=False)
@click.argument("value", required=False)
def settings(name: str | None, value: str | None) -> None:
    """List the settings, or set NAME to VALUE, after your passphrase."""
    if name and value is None:
        raise click.UsageError("NAME needs a VALUE.")
    if uses_the_window():
        call_app("internal.show")
        click.echo("Conch's window is open. The settings are there.")
        return
    person = Person()
    if name:
        person.ask("set", id=name, text=value)
    for each, now in person.ask("settings").items():
        if name in (None, each):
            shown = ",".join(now) if isinstance(now, list) else now if isinstance(now, str) else json.dumps(now)
            click.echo(printable(f"{each:28} {shown}".rstrip()))


def import_at_the_terminal(path: str) -> None:
    person = Person()
    plan = person.ask("plan", path=path)
    items = dict(enumerate(plan["items"], 1))
    ticked = {number for number, item in items.items() if item["ticked"]}
    for note in plan["notes"]:
        click.echo(printable(note))
    for number, item in items.items():
        about = printable(" ".join(filter(None, (item["day"], *item["why"]))))
        click.echo(f"{number}. [{'x' if item['ticked'] else ' '}] {about}".rstrip())
        show_outside_text(item["text"])
    question = "{count:,} ticked. [y] Import them, [n] Cancel, or numbers to tick or untick"
    while (typed := click.prompt(question.format(count=len(ticked)), default="n", show_default=False).lower()) != "y":
        if typed == "n":
            click.echo("Nothing was imported.")
            return
        numbers = {int(word) for word in typed.replace(",", " ").split() if word.isdecimal() and len(word) < 10}
        ticked ^= {number for number in numbers if number in items and items[number]["can_be_ticked"]}
    click.echo(f"Imported: {person.ask('import', numbers=sorted(ticked)):,}.")
