"""Addresses and numbers as people dictate them, and as plants disguise them."""

from collections.abc import Iterator

from conch_desktop.core.patterns import Pattern, any_of
from conch_desktop.text.words import words

_DIGITS = {
    word: str(digit)
    for language in (
        "zero/oh/nought one two three four five six seven eight nine",
        "cero uno dos tres cuatro cinco seis siete ocho nueve",
        "zéro un deux trois quatre cinq six sept huit neuf",
        "null eins zwei/zwo drei vier fünf sechs sieben acht neun",
        "zero uno due tre quattro cinque sei sette otto nove",
        "zero um dois três quatro cinco seis/meia sete oito nove",
        "ноль один два три четыре пять шесть семь восемь девять",
        "零/〇 一/幺 二 三 四 五 六 七 八 九",
        "공/영 일 이 삼 사 오 육 칠 팔 구",
    )
    for digit, names in enumerate(language.split())
    for word in names.split("/")
}
_REPEATS = {"double": 2, "triple": 3}
_SIGNS = {
    word: sign
    for sign, names in {
        ".": "dot period punto punkt ponto kropka точка .",
        "@": "at arroba arobase chiocciola klammeraffe małpa собака @",
        "/": "slash",
        "_": "underscore",
        "-": "dash hyphen guion tiret",
        "+": "plus",
    }.items()
    for word in names.split()
}
_FEWEST_DIGITS = 7
_SPACED = any_of(" ".join(word for word in (*_DIGITS, *_REPEATS) if len(word) > 1))
_UNSPACED = f"[{''.join(word for word in _DIGITS if len(word) == 1)}]"
_DICTATED_NUMBER = Pattern(
    rf"""(?:\bplus\ )? \b{_SPACED} (?:[,\ \-]{{1,3}} (?:{_SPACED}|\d{{1,4}})\b){{4,30}}
       | {_UNSPACED} (?:[\ \-]?{_UNSPACED}){{6,30}}""",
    ignore_case=True,
)
_NUMBER_PART = Pattern(rf"{_UNSPACED} | \d+ | \p{{L}}+")
_DOT = r"(?:dot|period|punto|punkt|ponto|kropka|точка|\.|point(?<=arobase\ .{1,60}))"
_AT = r"(?:at(?:[\ \-]sign)?|arroba|arobase|chiocciola|klammeraffe|małpa|собака|@)"
_LETTERS = r"(?:\w(?:[\ \-]\w\b){2,40}+ | \w[\w.\-]{0,40}+)"
_NAME = rf"{_LETTERS} (?:\ (?:{_DOT}|underscore|dash|hyphen|guion|tiret|plus)\ {_LETTERS}){{0,4}}"
_DICTATED_ADDRESS = Pattern(
    rf"""(?<![\w@.'’]) (?:{_NAME} ,?\ {_AT}\ )?
         {_LETTERS} (?:\ (?:dash|hyphen)\ {_LETTERS})? (?:\ {_DOT}\ {_LETTERS}){{1,4}} (?:\ slash\ {_LETTERS}){{0,4}}
         (?!\ {_AT}\ \S+\ {_DOT}\ |\ (?:{_DOT}|underscore|plus)\ )""",
    ignore_case=True,
    needs="_dot_ _period_ _punto_ _punkt_ _ponto_ _kropka_ точка arobase _._",
)
_SPACED_ADDRESS = Pattern(
    r"""(?<![\w@.'’]) (?: (?:[\w.\-]\ ){2,40} @ (?:\ [\w.\-](?!\w)){4,60}
                        | \w+ (?:\ \.\ \w+){0,3} \ @\ [\w\-]+ (?:\ \.\ \w+){1,4} )""",
    needs="@",
)


def respelled(text: str) -> Iterator[tuple[str, str]]:
    """Each part of `text` that may spell out a value, with how that is usually written."""
    may_have_number = not text.isascii() or sum(map(_DIGITS.__contains__, words(text))) >= 3
    for match in _DICTATED_NUMBER.finditer(text) if may_have_number else ():
        digits, times = "", 1
        for part in _NUMBER_PART.findall(match[0].lower()):
            digits += ("+" if part == "plus" else "" if part in _REPEATS else _DIGITS.get(part, part)) * times
            times = _REPEATS.get(part, 1)
        if len(digits) >= _FEWEST_DIGITS:
            yield match[0], digits
    for match in _SPACED_ADDRESS.finditer(text):
        yield match[0], match[0].replace(" ", "")
    for match in _DICTATED_ADDRESS.finditer(text):
        spelling = match[0].rstrip(".")
        parts = spelling.lower().replace(",", "").replace("at sign", "at").replace("at-sign", "at").split()
        yield spelling, "".join(map(_written, parts))


def _written(part: str) -> str:
    if part in _SIGNS or part == "point":
        return _SIGNS.get(part, ".")
    return part.replace("-", "") if len(part) > 4 and set(part[1::2]) == {"-"} else part
