"""Where the chosen model is, and what that means for what leaves the computer."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, Self, cast
from urllib.parse import urlsplit

from conch_desktop.core.errors import ConchError
from conch_desktop.core.i18n import tr
from conch_desktop.text.urls import is_local

Protocol = Literal["openai", "anthropic"]
_THIS_COMPUTER = ("localhost", "127.0.0.1", "::1")


class ModelFailed(ConchError):
    """One plain sentence, which never quotes what the server said."""


@dataclass(frozen=True, slots=True)
class Endpoint:
    """The address of a language model, and the protocol that it speaks."""

    protocol: Protocol
    url: str
    model: str

    @classmethod
    def of(cls, setting: Mapping[str, str]) -> Self:
        return cls(cast(Protocol, setting["protocol"]), setting["url"], setting["model"])

    @property
    def host(self) -> str:
        return urlsplit(self.url).hostname or ""

    @property
    def is_on_this_computer(self) -> bool:
        return self.host in _THIS_COMPUTER

    @property
    def is_relayed(self) -> bool:
        """Ollama runs a model with such a name at ollama.com, though its own server is on this computer."""
        return self.model.lower().endswith((":cloud", "-cloud"))

    def validate(self) -> None:
        """Raises ModelFailed."""
        if problem := address_problem(self.url):
            raise ModelFailed(problem)
        if not self.model.strip():
            raise ModelFailed(tr("Enter the model's name, as its server lists it."))


def address_problem(url: str) -> str:
    """Why Conch won't send anything to `url`, or nothing."""
    try:
        parts = urlsplit(url)
        _ = parts.port
    except ValueError:
        return tr("That isn't a web address.")
    if parts.scheme not in ("http", "https") or not parts.hostname or any(map(str.isspace, url)):
        return tr("The address must start with http:// or https://, and have no spaces.")
    if parts.scheme == "http" and not is_local(parts.hostname):
        return tr("An address beyond your own network must start with https://, so that nobody on the way can read it.")
    return ""
