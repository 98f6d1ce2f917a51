"""The person's answer: good for one action, on the words that they saw, once. Only the owner's API mints one."""

import hashlib
import threading
from typing import NamedTuple
from weakref import WeakKeyDictionary

from conch_desktop.core.errors import NoConsent, WordsChanged


class Scope(NamedTuple):
    """What a consent is for."""

    action: str
    subject: str  # a memory's id, a setting's name or a file's path
    words: str  # what was on screen, and what the person entered


class Consent:
    """A token that carries nothing itself, so that a copy, a subclass or an edited one is worth nothing."""

    __slots__ = ("__weakref__",)


_unspent: WeakKeyDictionary[Consent, tuple[str, str, bytes]] = WeakKeyDictionary()
_lock = threading.Lock()


def mint_consent(scope: Scope) -> Consent:
    """Call it only for a press or a key in Conch's own window."""
    consent = Consent()
    with _lock:
        _unspent[consent] = (scope.action, scope.subject, _digest(scope.words))
    return consent


def spend_consent(consent: object, scope: Scope) -> None:
    """Raises NoConsent or WordsChanged unless `consent` is for `scope`. It is spent either way."""
    if type(consent) is not Consent:
        raise NoConsent
    with _lock:
        action, subject, digest = _unspent.pop(consent, (None, None, b""))
    if (action, subject) != (scope.action, scope.subject):
        raise NoConsent
    if digest != _digest(scope.words):
        raise WordsChanged


def _digest(words: str) -> bytes:
    return hashlib.sha256(words.encode(errors="surrogatepass")).digest()
