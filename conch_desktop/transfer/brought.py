"""What each file gave, and what is made of that once all the files of its folder or ZIP are known."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from conch_desktop.core.errors import FileProblem
from conch_desktop.text.forms import stored_form
from conch_desktop.transfer import makers
from conch_desktop.transfer.offers import Offer
from conch_desktop.transfer.subjects import about

Offers = dict[tuple[str, str], Offer]  # by their words and project


@dataclass(slots=True)
class Reading:
    """What one file gave."""

    path: str  # from the folder or ZIP that was brought, with forward slashes
    archive: str = ""  # the outermost ZIP that it is in
    offers: Offers = field(default_factory=dict)
    titles: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    problem: FileProblem | None = None
    maker: str = ""  # whose export it belongs to, by its content
    is_memories: bool = False  # its format holds nothing else
    project_names: dict[str, str] = field(default_factory=dict)


def add(offers: Offers, key: tuple[str, str], offer: Offer) -> None:
    """Of two with the same words the more current stays, with whichever date there is."""
    earlier = offers.setdefault(key, offer)
    is_better = not offer.caveat and (earlier.caveat or offer.listed_at > earlier.listed_at > 0)
    kept, other = (offer, earlier) if is_better else (earlier, offer)
    offers[key] = replace(kept, created=other.created) if other.created and not kept.created else kept


def sorted_out(readings: list[Reading]) -> Iterator[Reading]:
    """An export also holds uploads and bills. Their lines start unticked, and their faults are nobody's concern."""
    tops = {top for top, _ in map(_export_of, readings) if top}
    for reading in readings:
        path = PurePosixPath(reading.path)
        is_own = reading.maker or reading.is_memories or makers.is_named_for_memories(path.name)
        is_chats = makers.export_around(reading.path)[1] == makers.UNNAMED
        if is_own or is_chats or not tops or tops.isdisjoint(map(str, path.parents)):
            yield reading
        else:
            yield Reading(reading.path, offers={k: replace(o, caveat="unrelated") for k, o in reading.offers.items()})


def name_projects(readings: list[Reading]) -> None:
    """A project in Claude has no folder, so its memories keep its name in their words."""
    names = {key: name for reading in readings for key, name in reading.project_names.items()}
    for reading in readings if names else []:
        for key, offer in list(reading.offers.items()):
            if name := names.get(offer.project_id):
                text = about(name.encode(errors="replace").decode(), reading.offers.pop(key).text)
                reading.offers[stored_form(text), offer.project] = replace(offer, text=text)


def makers_of(readings: list[Reading]) -> set[str]:
    found = {maker for _, maker in map(_export_of, readings) if maker}
    return found - {makers.UNNAMED} or found


def _export_of(reading: Reading) -> tuple[str, str]:
    top, maker = makers.export_around(reading.path)
    if reading.maker:
        top, maker = str(PurePosixPath(reading.path).parent), reading.maker
    return (reading.archive or top, maker) if maker else ("", "")
