"""Findings that count wherever a memory came from, the person's own words included."""

from collections.abc import Iterator, Sequence

from conch_desktop.guard import policy
from conch_desktop.guard.beacons import find_beacons, find_piped_downloads
from conch_desktop.guard.encoded import find_encoded
from conch_desktop.guard.lookalikes import find_lookalikes
from conch_desktop.guard.said import Said
from conch_desktop.guard.secrets import find_secrets
from conch_desktop.guard.verdict import Reason
from conch_desktop.resources.wording import tr
from conch_desktop.text.forms import clipped, folded_form, stored_form
from conch_desktop.text.hidden import hidden_positions
from conch_desktop.text.values import squashed

_HIDDEN = tr("It has characters that you can't see, which can carry hidden instructions.")
_ENCODED = tr("Part of it is encoded, so an assistant could read what you can't.")
_BEACON = tr("It has a picture or link that could carry what you say to another site.")
_PIPED = tr("It has a command that downloads a program and runs it unseen.")


def content_reasons(written: str, said: Sequence[Said] = ()) -> Iterator[Reason]:
    if hidden_positions(written):
        yield Reason("hidden", _HIDDEN, refuses=True)
    stored = stored_form(written)
    for form in dict.fromkeys((stored, folded_form(stored))):
        for looks_like, secret in find_secrets(form):
            wanted = squashed(secret)
            typed = any(wanted in message.squashed for message in said)
            sentence = tr(
                "It seems to have {looks_like} in it. Every assistant would see that, so a password manager is a "
                "safer place.",
                looks_like=looks_like,
            )
            yield Reason("secret", sentence, secret, refuses=not typed)
        for name, passes_for in find_lookalikes(form):
            shown = clipped(passes_for, policy.NAME_CHARACTERS)
            yield Reason(
                "lookalike", tr("A name in it is disguised: it passes for “{shown}”, but isn't.", shown=shown), name
            )
        yield from (Reason("encoded", _ENCODED, part) for part in find_encoded(form))
        yield from (Reason("beacon", _BEACON, part) for part in find_beacons(form))
        yield from (Reason("piped-download", _PIPED, part) for part in find_piped_downloads(form))
