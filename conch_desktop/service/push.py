"""A notice on the person's phone, through an ntfy server of their choice."""

from collections.abc import Mapping
from urllib.parse import urlsplit

from conch_desktop.core.errors import ConchError
from conch_desktop.llm.http import client_options, reaching, refusal
from conch_desktop.text.urls import is_local
from conch_desktop.vault.keys.service_keys import secret_of

_SECONDS = 10


def push(setting: Mapping[str, str], title: str, message: str) -> None:
    """Blocks. Raises ConchError."""
    import httpx

    host, token = urlsplit(setting["url"]).hostname or "", secret_of(setting)
    with (
        reaching(host, ConchError),
        httpx.Client(timeout=_SECONDS, **client_options(is_local=is_local(host))) as client,
        client.stream(
            "POST",
            setting["url"],
            json={"topic": setting["topic"], "title": title, "message": message},
            headers={"authorization": f"Bearer {token}"} if token else {},
        ) as response,
    ):
        if response.status_code != 200:
            raise ConchError(refusal(host, response.status_code))
