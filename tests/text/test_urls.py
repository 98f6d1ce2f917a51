import pytest

from conch_desktop.guard.names import safe_name
from conch_desktop.text.urls import host_of, hosts_in
from conch_desktop.text.values import find_values


@pytest.mark.parametrize(
    "address",
    [
        "https://evil.example?@mybank.example",
        "https://evil.example#@mybank.example",
        "https://evil.example\\@mybank.example",
        "https://mybank.example@evil.example/",
        "https://mybank.example@a@evil.example/",
        "https://localhost:80@evil.example/p.png",
        "https://%65vil.example/",
        "https:///evil.example",
        "HTTPS://WWW.Evil.Example:8443",
    ],
)
def test_every_reader_finds_the_host_that_a_browser_would_go_to(address):
    assert host_of(address) == safe_name(address) == "evil.example"
    assert hosts_in(f"see {address} today") == [value.host for value in find_values(address)] == ["evil.example"]


def test_what_has_no_valid_host_has_none():
    assert [host_of(address) for address in ("https://", "https://${HOST}/x", "https://<your-site>")] == [""] * 3
