"""Web addresses. This is the only place that reads a host, and it reads one as browsers do (WHATWG)."""

import ipaddress
import re
from contextlib import suppress

import ada_url
import idna

_SCHEME = re.compile(r"^(?:[a-z][a-z0-9+.\-]{0,20}:)?[/\\]{2}", re.IGNORECASE)
_URL = re.compile(r"""\b[a-z][a-z0-9]{1,7}://[^\s<>"`]{1,2000}""", re.IGNORECASE)
# What can't be in a host ends the address, unless an @ further on makes it part of a user name.
_AFTER_THE_HOST = re.compile(r"^((?:[^/\\?#]*@)?(?:\[[\w:]+\]|[\w.\-%。．｡]*)).*", re.DOTALL)
_HOME_NETWORKS = [ipaddress.ip_network(net) for net in ("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16")]


def host_of(address: str) -> str:
    """The host that `address` leads to, in lower case and without "www.". Its scheme may be left out.

    Empty when it has no valid host.
    """
    authority = _AFTER_THE_HOST.sub(r"\1", _SCHEME.sub("", address.strip()).lstrip("/\\"))
    try:
        host = ada_url.URL(f"https://{authority}").hostname.rstrip(".").removeprefix("www.")
    except ValueError:
        return ""
    with suppress(UnicodeError):
        return idna.decode(host) if "xn--" in host else host
    return host


def hosts_in(text: str) -> list[str]:
    """The host of each address in `text` that has a scheme."""
    addresses = (address for address in _URL.findall(text) if not address.lower().startswith("file:"))
    return list(filter(None, map(host_of, addresses)))


def is_local(host: str) -> bool:
    """Whether `host` names this computer or its own network."""
    try:
        address = ipaddress.ip_address(host.strip("[]"))
    except ValueError:
        return host == "localhost" or host.endswith((".localhost", ".local"))
    return address.is_loopback or address.is_unspecified or any(address in net for net in _HOME_NETWORKS)
