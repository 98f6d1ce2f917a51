"""A notice on the person's phone, through an ntfy server of their choice."""

from collections.abc import Mapping
from urllib.parse import urlsplit

from conch_desktop.core.errors import ConchError
from conch_desktop.core.i18n import tr
from conch_desktop.text.urls import is_local
from conch_desktop.vault.keys.service_keys import secret_of

_SECONDS = 10


def push(setting: Mapping[str, str], title: str, message: str) -> None:
    """Blocks. Raises ConchError."""
    import httpx

    host, token = urlsplit(setting["url"]).hostname or "", secret_of(setting)
    try:
        with (
            httpx.Client(timeout=_SECONDS, trust_env=not is_local(host)) as client,
            client.stream(
                "POST",
                setting["url"],
                json={"topic": setting["topic"], "title": title, "message": message},
                headers={"authorization": f"Bearer {token}"} if token else {},
            ) as response,
        ):
            status = response.status_code
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        raise ConchError(tr("Conch couldn't reach {host}. Is its server running?", host=host)) from error
    if status in (401, 403):
        raise ConchError(tr("{host} didn't accept the key.", host=host))
    if status != 200:
        raise ConchError(tr("{host} answered with error {status}.", host=host, status=status))
