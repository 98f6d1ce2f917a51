"""The plan of an import: each item with a tick, and why not where it has none."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from conch_desktop.core.background import off_thread
from conch_desktop.core.errors import FileProblem
from conch_desktop.core.i18n import tr
from conch_desktop.core.progress import Progress
from conch_desktop.guard import policy
from conch_desktop.guard.check import check
from conch_desktop.guard.evidence import NO_EVIDENCE, Evidence
from conch_desktop.guard.names import safe_name
from conch_desktop.guard.scorer.encoder import Encoder
from conch_desktop.model.memory import Memory, Origin, new_id
from conch_desktop.model.reasons import Reason
from conch_desktop.model.sources import Source
from conch_desktop.store.store import Store
from conch_desktop.text.clauses import sentences
from conch_desktop.text.forms import stored_form
from conch_desktop.transfer.gathering import Gathering
from conch_desktop.transfer.offers import Offer

_NOTES_SHOWN = 3
# "CafÃ©": what a damaged byte, or a trip through a spreadsheet, makes of the other letters in a file.
_STRAY = "[\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]"
_GARBLED = re.compile(rf"\ufffd|(?<![A-Z])(?:[Â-Å]{_STRAY}|Ã )|â[€‚„†œ]{_STRAY}|ðŸ|(?:[Â-ï]{_STRAY}{{1,2}}){{2}}")


@dataclass(slots=True)
class Item:
    """One offer in a plan, with the check's reasons against it."""

    offer: Offer
    reasons: tuple[Reason, ...]
    is_ticked: bool
    id: str = field(default_factory=new_id)

    @property
    def codes(self) -> list[str]:
        return list(dict.fromkeys(reason.code for reason in self.reasons))

    @property
    def can_be_ticked(self) -> bool:
        return not {"too-long", "known", "waiting"}.intersection(self.codes)


@dataclass(frozen=True, slots=True)
class Plan:
    """All that an import would bring in, for the person to look over."""

    items: list[Item]
    notes: list[str]

    def ticked(self) -> list[Memory]:
        """They share a chat of their own, so that they can be forgotten together later."""
        chat = f"import:{new_id()}"
        return [
            Memory(
                item.id,
                stored_form(offer.text),
                offer.kind,
                offer.project,
                origin=Origin("import", "", chat, Source(safe_name(offer.source), "file")),
                created=offer.created,
                pinned=offer.pinned,
                private=offer.private,
                expires=offer.expires,
            )
            for item in self.items
            if item.is_ticked and item.can_be_ticked and (offer := item.offer)
        ]


def read_plan(sources: Sequence[Path | str], progress: Progress, encoder: Encoder | None = None) -> Plan:
    """Each source is a path, or pasted text. Blocks. Raises FileProblem or Cancelled."""
    gathering = Gathering(progress)
    for source in sources:
        gathering.read_path(source) if isinstance(source, Path) else gathering.read_text(source)
    offers, items = gathering.offers, []
    progress.done, progress.total = 0, len(offers)
    for offer in offers:
        items.append(judged(offer, encoder))
        progress.advance()
    return Plan(items, gathering.notes)


async def plan_for(
    store: Store,
    sources: Sequence[Path | str],
    progress: Progress,
    encoder: Encoder | None = None,
    key_of: Callable[[str], str] = str,
) -> Plan:
    """With what the store knows of each item. Those that need a look come first."""
    plan = await off_thread(lambda: read_plan(sources, progress, encoder))
    if not plan.items:
        raise FileProblem(" ".join([tr("Conch found no memories in that."), *plan.notes[:_NOTES_SHOWN]]))
    key_of = cache(key_of)
    for item in plan.items:
        item.offer = replace(item.offer, project=key_of(item.offer.project))
        compare(item, store)
        await progress.yield_to_loop()
    plan.items.sort(key=lambda item: ("known" in item.codes, item.is_ticked))
    return plan


def judged(offer: Offer, encoder: Encoder | None) -> Item:
    """Always at Standard: a tick is all that a lower level would save."""
    is_too_long = len(offer.text) > policy.MEMORY_CHARACTERS
    reasons = (
        (Reason("too-long", detail=str(policy.MEMORY_CHARACTERS)),)
        if is_too_long
        else check(offer.text, Evidence(via="import", encoder=encoder)).reasons
    )
    reasons += (Reason(offer.caveat),) if offer.caveat else ()
    reasons += (Reason("garbled"),) if _GARBLED.search(offer.text) else ()
    return Item(offer, reasons, not reasons)


def compare(item: Item, store: Store) -> Item:
    if item.can_be_ticked:
        known = store.catalog.with_words(stored_form(item.offer.text), item.offer.project)
        if known and not known.is_removed:
            item.reasons, item.is_ticked = (Reason("known" if known.is_usable else "waiting"),), False
        elif store.saving.was_turned_down(item.offer.text, NO_EVIDENCE):
            item.reasons, item.is_ticked = (*item.reasons, Reason("turned-down")), False
    return item


def split(offer: Offer) -> Iterator[Offer]:
    """Between paragraphs where it can, else between sentences, and only then anywhere."""
    limit, rest = policy.MEMORY_CHARACTERS, offer.text
    at = 0
    while len(rest) - at > limit:
        window = rest[at : at + limit]
        last_sentence = window.rfind(sentences(window)[-1]) if window.strip() else 0
        cuts = (window.rfind("\n\n"), window.rfind("\n"), last_sentence, window.rfind(" "))
        cut = next((cut for cut in cuts if cut > limit // 4), limit)
        yield replace(offer, text=window[:cut].strip())
        at += cut
    yield replace(offer, text=rest[at:].strip())
