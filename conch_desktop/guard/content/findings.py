"""Findings that count wherever a memory came from, the person's own words included."""

from collections.abc import Iterator, Sequence

from conch_desktop.guard.attribution.said import Said
from conch_desktop.guard.content.beacons import find_beacons, find_piped_downloads
from conch_desktop.guard.content.encoded import find_encoded
from conch_desktop.guard.content.lookalikes import find_lookalikes
from conch_desktop.guard.content.secrets import find_secrets
from conch_desktop.guard.findings import ContentFinding
from conch_desktop.text.forms import folded_form, stored_form
from conch_desktop.text.hidden import hidden_positions
from conch_desktop.text.values import squashed


def find_in_content(written: str, said: Sequence[Said] = ()) -> Iterator[ContentFinding]:
    if hidden_positions(written):
        yield ContentFinding("hidden", "")
    stored = stored_form(written)
    for form in dict.fromkeys((stored, folded_form(stored))):
        for looks_like, secret in find_secrets(form):
            was_typed = any(squashed(secret) in message.squashed for message in said)
            yield ContentFinding("secret", secret, looks_like, was_typed)
        yield from (ContentFinding("lookalike", name, passes_for) for name, passes_for in find_lookalikes(form))
        yield from (ContentFinding("encoded", part) for part in find_encoded(form))
        yield from (ContentFinding("beacon", part) for part in find_beacons(form))
        yield from (ContentFinding("piped-download", part) for part in find_piped_downloads(form))
