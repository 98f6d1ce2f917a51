"""A person's answer: good for one memory, the exact words, once. Only `ui` may call `mint_consent`."""

import hashlib
import threading
from weakref import WeakKeyDictionary

from conch_desktop.core.errors import NoConsent, WordsChanged


class Consent:
    """Carries nothing itself, so that a copy, a subclass or an edited one is worth nothing."""

    __slots__ = ("__weakref__",)


_unspent: WeakKeyDictionary[Consent, tuple[str, bytes]] = WeakKeyDictionary()
_lock = threading.Lock()


def mint_consent(memory_id: str, words: str) -> Consent:
    """Call only for a press or a key in Conch's own window, with the words the person saw or wrote."""
    consent = Consent()
    with _lock:
        _unspent[consent] = (memory_id, _digest(words))
    return consent


def spend_consent(consent: object, memory_id: str, words: str) -> None:
    """Raises unless `consent` is for this memory and these words. It is spent either way."""
    if type(consent) is not Consent:
        raise NoConsent
    with _lock:
        given_for, digest = _unspent.pop(consent, (None, b""))
    if given_for != memory_id:
        raise NoConsent
    if digest != _digest(words):
        raise WordsChanged


def _digest(words: str) -> bytes:
    return hashlib.sha256(words.encode(errors="surrogatepass")).digest()
