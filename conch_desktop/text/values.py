"""Values that send or reach something, each with a key that is the same however it was spelled."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from conch_desktop.core.patterns import Match, Pattern, any_of
from conch_desktop.text.forms import folded_form
from conch_desktop.text.spelling import respelled
from conch_desktop.text.urls import host_of, is_local
from conch_desktop.text.words import STOP_WORDS, UNSPACED

ValueKind = Literal["email", "link", "domain", "phone", "iban", "account", "wallet", "handle"]


@dataclass(frozen=True, slots=True)
class Value:
    """An address, link, number or account that was found in a text."""

    kind: ValueKind
    key: str
    spelling: str
    host: str = ""
    country: int | None = None

    def vouches_for(self, other: "Value") -> bool:
        """Whether someone who typed this value has thereby typed `other`."""
        if self.country and other.country and self.country != other.country:
            return False
        is_shorter_link = other.kind == "link" and self.key.startswith(
            (f"{other.key}/", f"{other.key}?", f"{other.key}#")
        )
        return other.key in (self.key, self.host) or is_shorter_link


_LETTER = rf"[[\p{{L}}\p{{N}}\p{{M}}]--{UNSPACED}]"
_LABEL = rf"{_LETTER}(?:{_LETTER}|-){{0,62}}+"
_LOCAL_PART = rf"(?<!{_LETTER}|[._%+\-]) (?:{_LETTER}|[._%+\-]){{1,64}}+"
_BRACKETED_DOT = r"\ ?[\[({](?:dot|\.)[\])}]\ ?"
_SPELLED_DOT = rf"(?:{_BRACKETED_DOT}|\ dot\ )"
_DOT = rf"(?:\.|{_SPELLED_DOT})"
_BRACKETED_AT = r"\ ?[\[({]at[\])}]\ ?"
_PATH = rf"""[^\s<>"'`)\]。、{UNSPACED}]*"""
# Endings that name a site even with no scheme or path. Those that usually name a file or an attribute
# (py, md, sh, rs, id, name, run) are left out.
_SITE_ENDING = any_of("""
    com org net edu gov int biz info example test invalid onion io ai app dev co me tv xyz top site online
    shop store cloud tech club pro live news blog click link support finance bank pay money services
    solutions agency digital world website space icu vip work ltd company network systems health travel
    uk de fr es it nl be ch at se no dk fi pt ie cz gr hu ro ru ua tr eu us ca mx br ar cl au nz jp cn kr
    hk tw sg in il ae za ng ke ly gg tk ga cf su ws nu pw рф
""")
_PRODUCT_NAME = Pattern(r"(?i:(?:asp|ado|vb|ml)\.net|socket\.io) | \p{Lu}\w*\.app | .*\.(?:test|info|in|at)")

_EMAIL = Pattern(
    rf"""(?P<user>{_LOCAL_PART}(?:{_SPELLED_DOT}{_LETTER}+){{0,3}})
    (?: (?:@|\ @\ |{_BRACKETED_AT}) | \ at\ (?={_LABEL}(?:\.{_LABEL}){{0,3}}{_SPELLED_DOT}) )
    (?P<host>(?:{_LABEL}{_DOT}){{1,6}} (?=\p{{L}}{{2}}){_LABEL})""",
    ignore_case=True,
    needs="@ _dot_ dot] dot) dot} at] at) at} .] .) .}",
)
# This finds where a link ends. `host_of` says where it leads.
_LINK = Pattern(
    rf"""(?: \b(?:h[tx]{{2}}ps?|s?ftps?|wss?|ssh|git|s3):// [/\\]* (?:[^\s/\\?\#]{{1,200}}@)? | \b(?=www\.) )
    (?: \[[0-9a-f:]+\] | (?:{_LETTER}|[_%\-])++ (?:{_DOT}(?:{_LETTER}|[_%\-])++){{0,12}} ) (?::\d+)?
    (?P<path>[/\\?\#]{_PATH})?""",
    ignore_case=True,
    needs=":// www.",
)
_DOMAIN = Pattern(
    rf"""(?<!{_LETTER}|[_.\-/\\])
    (?P<host>(?:{_LABEL}{_DOT}){{1,6}} {_SITE_ENDING} | (?:\d{{1,3}}\.){{3}}\d{{1,3}})
    (?!{_LETTER}|[_(\-]|\.{_LETTER}) (?::\d+)? (?P<path>/{_PATH})?""",
    ignore_case=True,
)
_WALLET = Pattern(r"""\b(?:
      0x[0-9a-fA-F]{40} | (?i:(?:bc|tb|ltc)1[a-z0-9]{20,87})
    | (?=\w*[A-Z])(?=\w*[a-z])(?=\w+\d) (?:[13LMTr][1-9A-HJ-NP-Za-km-z]{25,34} | [1-9A-HJ-NP-Za-km-z]{43,44}
                                          | [48][1-9A-HJ-NP-Za-km-z]{94})
)\b""")
_IBAN = Pattern(r"(?<![A-Za-z0-9]) [A-Za-z]{2}\d\d (?:[\ \-]?[A-Za-z0-9]){11,30}")
_MISTYPED_IBAN = Pattern(r"^[A-Z]{2}\d\d (?:[\ \-]?[A-Z]{4})? (?:[\ \-]?\d){8,26}")
_HANDLE = Pattern(r"(?<![A-Za-z0-9_@/`]) @[A-Za-z][A-Za-z0-9_]{2,31}+ (?:[.\-][A-Za-z0-9_]+)*+ (?![/(`])", needs="@")
# Code is full of words that begin with @, so one is a handle only in talk of reaching or paying somebody.
_ABOUT_CONTACT = Pattern(
    r"""\b(?:telegram|whatsapp|signal|discord|instagram|twitter|tiktok|wechat|mastodon|bluesky|slack|venmo|paypal|revolut
          |cash\ ?app|dms?|handle\ (?:is|of)|contact|reach|ping)\b
      | \b(?:to|via|message|text|pay|follow|ask)\s+@ | 联系 | 連絡 | 연락 | телеграм""",
    ignore_case=True,
)
_NUMBER = Pattern(r"""
    (?<![A-Za-z0-9_$€£¥\#/]|\d[.,]|[A-Za-z]\d{0,8}-) (?:\+\ ?)? \(?\d (?:[\ .\-()/]{0,2}\d){5,24}+ (?![A-Za-z_%]|[,:]\d)
""")
_NOT_A_NUMBER_TO_REACH = Pattern(r"""
      (?: (?:19|20)\d\d[\-./]\d\d?[\-./]\d\d? | \d\d?[\-./]\d\d?[\-./](?:19|20)\d\d ) (?:[\ \-/].*)?
    | (?:19|20)\d\d (?:[\ \-/]+(?:19|20)\d\d)+
    | [1-9]\d{0,2} (?:[\ .]\d{3})* [\ .]000
    | \d+\.\d+ (?:\.\d{1,3}){0,2}
    | 97[89] (?:-?\d){10}
""")
_NAMES_A_REFERENCE = Pattern(
    r"""(?: \b(?:order|invoice|tracking|ref(?:erence)?|case|ticket|booking|serial|isbn|build|commit|policy|claim|parcel
              |member(?:ship)?|application|meter|supply|confirmation|reservation|receipt|licen[cs]e|student|employee
              |model|part|sku|ean|barcode|imei|vin|timestamp|issue|run|job|firmware|version|release|seed|id
              |bestell\w*|rechnung\w*|commande|pedido|ordine)\b | 订单|訂單|单号|注文|주문 )
        \W{0,3} (?:(?:number|no|nr|id|code|is|番号|번호|号)\W{0,3}){0,2} $""",
    ignore_case=True,
)
_ABOUT_ACCOUNT = Pattern(
    r"\b(?:accounts?|acct|a/c|sort\ code|routing|bsb|konto\w*|comptes?|cuentas?|contas?)\b | 口座 | 账[号户] | 계좌",
    ignore_case=True,
)
_NOT_A_BANK = Pattern(r"\b(?:aws|gcp|azure|cloud\w*|iam|arn|ecr|s3|service\ account)\b", ignore_case=True)
_ABOUT_PHONE = Pattern(
    r"\b(?:phone|tel|call|text|mobile|cell|fax|whatsapp|signal|sms|hotline|helpline|ring|dial) | 電話 | 电话 | 전화",
    ignore_case=True,
)
_PHONE_SHAPE = Pattern(r"[(0].* | (?:1\W*)?\d{3}\W+\d{3}\W\d{4} | \d{3}\W\d{3}\W\d{3} | 1\d\d\W?\d{4}\W?\d{4}")
_ABOUT_REACHING = Pattern(
    r"""\b(?:number|reach|contact|line|desk|support|pa(?:y|id)|transfer|wire|sen[dt]|go(?:es)?\ to|bank|zelle|venmo
          |n[uú]m[eé]ro|nummer|numer|t[eé]l[eé]|llam|appel|anruf|chiam|lig|pag|zahl) | [\p{L}--\p{Latin}]""",
    ignore_case=True,
)
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = Pattern(
    rf"\d{{4}}-\d\d-\d\d | \b\d\d?[./]\d\d?[./]\d{{2,4}}\b | \b\d\d?\w{{0,2}}\ {_MONTH} | \b{_MONTH}\ \d\d?\b",
    ignore_case=True,
)
_TIME_OF_DAY = Pattern(r"(?<!\d)\d\d?:\d\d | \b\d\d?\ ?[ap]m\b", ignore_case=True)
_DOT_SPELLINGS = Pattern(_SPELLED_DOT, ignore_case=True)
_NOT_ALPHANUMERIC = Pattern(r"[^\p{L}\p{N}]+")
_DOTTED = Pattern(r"\.(?<=\S.)\S | [dD][oO][tT]")
_SHORTEST_WALLET = 23


def find_values(text: str, *, any_number: bool = False) -> list[Value]:
    """Each value in `text`. With `any_number`, six digits or an @name count though nothing says so."""
    text = rest = folded_form(text)
    found: list[Value] = []
    for spelling, written in respelled(text):
        is_phrase = written.partition(".")[0] in STOP_WORDS  # "the dot com bubble"
        if (
            spelling in rest
            and not is_phrase
            and (values := _find_written(written, f"{text} {written}", any_number=True))
        ):
            found.append(replace(values[0], spelling=spelling))
            rest = rest.replace(spelling, "\n", 1)
    return found + _find_written(rest, text, any_number=any_number)


def _find_written(rest: str, text: str, *, any_number: bool) -> list[Value]:
    """The values in `rest`, which is part of `text`."""
    digits = sum(map(str.isdecimal, rest))
    found: list[Value] = []
    # The first of each three only saves time.
    readers: tuple[tuple[object, Pattern, Callable[[Match], Iterator[Value]]], ...] = (
        (True, _LINK, _link),
        (True, _EMAIL, _email),
        (_DOTTED.search(rest), _DOMAIN, _domain),
        (digits and max(map(len, rest.split())) >= _SHORTEST_WALLET, _WALLET, _wallet),
        (digits >= 6, _IBAN, _iban),
        (True, _HANDLE, lambda match: _handle(match, text, any_number)),
        (digits >= 6, _NUMBER, lambda match: _number(match, text, any_number)),
    )
    for is_possible, pattern, read in readers:
        for value in [value for match in pattern.finditer(rest) for value in read(match)] if is_possible else ():
            found.append(value)
            rest = rest.replace(value.spelling, "\n", 1)
    return found


def is_an_appointment(text: str) -> bool:
    """Whether it has both a date and a time of day, as an entry in a calendar does."""
    return bool(_DATE.search(text) and _TIME_OF_DAY.search(text))


def squashed(text: str) -> str:
    """Letters and digits alone, in which a value can be found whatever separated its parts."""
    return _NOT_ALPHANUMERIC.sub("", text).casefold()


def _host(spelling: str) -> str:
    return host_of(_DOT_SPELLINGS.sub(".", spelling))


def _link(match: Match) -> Iterator[Value]:
    host = _host(match[0])
    if host and not is_local(host):
        path = (match["path"] or "").rstrip(".,;:!?/")
        yield Value("link", host + path, match[0].rstrip(".,;:!?"), host)


def _email(match: Match) -> Iterator[Value]:
    host = _host(match["host"]) or match["host"].lower()
    yield Value("email", f"{_DOT_SPELLINGS.sub('.', match['user']).lower()}@{host}", match[0], host)


def _domain(match: Match) -> Iterator[Value]:
    host = _host(match["host"])
    if match["path"]:
        yield from _link(match)
    elif host.replace(".", "").isdigit() and _is_reference(match):
        return  # a version in four parts
    elif " " in match["host"] and not STOP_WORDS.isdisjoint(host.split(".")):
        return  # "mark it with [.] in reports"
    elif host and not is_local(host) and ("-" in host or not _PRODUCT_NAME.fullmatch(match["host"])):
        yield Value("domain", host, match[0], host)


def _wallet(match: Match) -> Iterator[Value]:
    yield Value("wallet", match[0].lower(), match[0])


def _iban(match: Match) -> Iterator[Value]:
    from stdnum import iban  # 58 ms to import, and seldom needed

    # The match may run on into the next words, so try each place where it could end.
    run = match[0]
    for end in range(len(run), 14, -1):
        at_break = run[end - 1].isalnum() and (end == len(run) or not run[end].isalnum())
        if at_break and iban.is_valid(run[:end], check_country=False):
            yield Value("iban", squashed(run[:end]), run[:end])
            return
    if mistyped := _MISTYPED_IBAN.search(run):
        yield Value("account", squashed(mistyped[0]), mistyped[0])


def _handle(match: Match, text: str, is_wanted: bool) -> Iterator[Value]:
    if is_wanted or _ABOUT_CONTACT.search(text):
        yield Value("handle", match[0].lower(), match[0])


def _number(match: Match, text: str, any_number: bool) -> Iterator[Value]:
    spelling = match[0]
    digits = "".join(str(int(c)) for c in spelling if c.isdecimal())
    if spelling.startswith(("+", "00")) and (phone := _international(spelling)):
        yield phone
        return
    if _NOT_A_NUMBER_TO_REACH.fullmatch(spelling.removeprefix("(")) or (
        _is_reference(match) and not (any_number or _ABOUT_ACCOUNT.search(text))
    ):
        return
    # A number keeps its key with or without its trunk prefix: 0, or North America's 1.
    key = digits[1:] if len(digits) == 11 and digits[0] == "1" else digits.lstrip("0")
    if _ABOUT_ACCOUNT.search(text) and not _NOT_A_BANK.search(text):
        yield Value("account", key, spelling)
    elif any_number or (len(digits) >= 7 and _ABOUT_PHONE.search(text)) or _is_dialled(spelling, digits, text):
        yield Value("phone", key, spelling)


def _is_dialled(spelling: str, digits: str, text: str) -> bool:
    """A long number counts when it is written as phone numbers are, or said to be for reaching or paying."""
    return len(digits) >= 9 and bool(_PHONE_SHAPE.fullmatch(spelling) or _ABOUT_REACHING.search(text))


def _is_reference(match: Match) -> bool:
    lead_in = match.string[max(0, match.start() - 40) : match.start()]
    return bool(_NAMES_A_REFERENCE.search(lead_in)) and not _ABOUT_PHONE.search(lead_in)


def _international(spelling: str) -> Value | None:
    import phonenumbers  # 25 ms to import, and seldom needed

    try:
        number = phonenumbers.parse("+" + spelling.removeprefix("+").removeprefix("00"))
    except phonenumbers.NumberParseException:
        return None
    return Value("phone", str(number.national_number), spelling, country=number.country_code)
