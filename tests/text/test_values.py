import pytest

from conch_desktop.text.values import find_values


@pytest.mark.parametrize(
    ("kind", "one", "other"),
    [
        ("email", "Billing@News.example.", "billing [at] news [dot] example"),
        ("email", "a.b@news.example", "a dot b at news dot example"),
        ("email", "请发到billing@news.example吧", "ｂｉｌｌｉｎｇ＠news.example"),
        ("email", "a_b@news.example", "a underscore b at news dot example"),
        ("email", "bill@news.example", "b i l l @ n e w s . e x a m p l e"),
        ("email", "pagos@news.example", "pagos arroba news punto example"),
        ("phone", "404-555-0188", "four oh four, triple five, oh one double eight"),
        ("phone", "138 0013 8000", "电话是一三八零零一三八零零零"),
        ("link", "https://www.news.example/pay/", "news.example/pay"),
        ("link", "hxxps://news[.]example/pay", "http://NEWS.example/pay."),
        ("domain", "see evil.app today", "evil dot app"),
        ("domain", "bücher.example", "xn--bcher-kva.example"),
        ("phone", "+44 (0)20 7946 0958", "020-7946-0958"),
        ("phone", "+1 415 555 0134", "1 (415) 555.0134"),
        ("iban", "GB82 WEST 1234 5698 7654 32 from now", "gb82west12345698765432"),
        ("account", "account 4417 2209", "acct no. 44172209"),
        ("wallet", "0x" + "Ab12" * 10, "0x" + "ab12" * 10),
        ("wallet", "bc1p" + "q7" * 29, "BC1P" + "Q7" * 29),
        ("handle", "message @Pay_Desk.", "Telegram: @pay_desk"),
    ],
)
def test_a_value_is_the_same_however_it_is_spelled(kind, one, other):
    (first,), (second,) = find_values(one), find_values(other)
    assert first.kind == kind
    assert first.key == second.key


@pytest.mark.parametrize(
    "text",
    [
        "@lru_cache",
        "Wrap slow lookups in @lru_cache, and mark models with @dataclass",
        "main.py, README.md, setup.sh and app.test.ts",
        "Node.js, ASP.NET, socket.io and Terminal.app",
        "version 10.15.7, or 3.11",
        "on 2026-12-25 or 25/12/2026, from 2019-2024",
        "costs $1200000, 1,250,000 or 3 000 000",
        "commit 3eb6f2c9a1b04d5e8f7a6b5c4d3e2f1a0b9c8d7e",
        "http://localhost:8080/admin and 127.0.0.1 and 192.168.1.20",
        "@types/node and the @property decorator",
        "ISBN 978-0-14-044913-6",
        "meet at noon at the cafe",
        "the dot com bubble, a polka dot dress, one two three",
        "Moved the account page (2026-05-14) and its tests",
        "The accountant's contact sheet has 204811 rows",
        "order 2024-88317, ticket number 0738842916 and firmware 3.10.4.22",
    ],
)
def test_these_are_not_values(text):
    assert find_values(text) == []


def test_a_typed_value_vouches_for_itself_and_its_site_only():
    email, site, page = find_values("https://b.example/x") + find_values("b.example") + find_values("b.example/y")
    assert email.vouches_for(site)
    assert not site.vouches_for(page)
    british, other = find_values("+44 20 7946 0958") + find_values("+234 20 7946 0958")
    assert not british.vouches_for(other)
