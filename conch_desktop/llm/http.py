"""What the language model's client and the phone's notices share: proxies, certificates and refusals."""

import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from conch_desktop.core.errors import ConchError
from conch_desktop.core.i18n import tr


def client_options(*, is_local: bool) -> dict[str, Any]:
    """It trusts what the system trusts, such as a company's own authority. A proxy gets nothing local."""
    import truststore

    return {"verify": truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT), "trust_env": not is_local}


@contextmanager
def reaching(host: str, failure: type[ConchError]) -> Iterator[None]:
    """Raises `failure`, with the cause, for whatever keeps a request from being answered."""
    import httpx

    try:
        yield
    except (httpx.HTTPError, httpx.InvalidURL, ValueError, OSError) as error:
        raise failure(_cause(host, error)) from error


def refusal(host: str, status: int) -> str:
    if status in (401, 403):
        return tr("{host} didn't accept the key.", host=host)
    if status == 429:
        return tr("{host} is too busy, or your quota is spent.", host=host)
    return tr("{host} answered with error {status}.", host=host, status=status)


def _cause(host: str, error: Exception) -> str:
    import httpx

    if "CERTIFICATE_VERIFY_FAILED" in str(error) or "certificate" in str(error).lower():
        return tr("This computer doesn't trust the certificate of {host}.", host=host)
    if isinstance(error, httpx.ProxyError) or "proxy" in str(error).lower():
        return tr("Conch couldn't reach {host} through the proxy that your environment names.", host=host)
    return tr("Conch couldn't reach {host}. Is its server running?", host=host)
