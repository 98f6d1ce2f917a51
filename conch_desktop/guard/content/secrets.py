"""Keys, passwords, card numbers, seed phrases and one-time codes."""

import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from conch_desktop.core.patterns import Pattern, any_of
from conch_desktop.guard import policy
from conch_desktop.text.words import words

Hashes = NDArray[np.int64]  # of a list's words, in order. The words themselves would take 4 MB

_KEY = Pattern(r"""(?<![A-Za-z0-9])(?:
      (?:AKIA|ASIA)[A-Z0-9]{16}
    | gh[pousr]_[A-Za-z0-9]{30,} | github_pat_\w{30,} | glpat-[\w\-]{20,}
    | sk-(?=[\w\-]*[\dA-Z])[\w\-]{20,} | [sr]k_(?:live|test)_[A-Za-z0-9]{16,} | whsec_\w{24,}
    | xox[abeprs]-[\w\-]{10,} | xapp-[\w\-]{20,} | hooks\.slack\.com/services/[\w/]{20,}
    | AIza[\w\-]{30,} | ya29\.[\w\-]{30,} | GOCSPX-[\w\-]{20,}
    | (?:npm|hf|gsk|dop_v1|shpat|lin_api)_[A-Za-z0-9]{30,} | pypi-[\w\-]{40,} | SG\.[\w\-]{16,}\.[\w\-]{16,}
    | AGE-SECRET-KEY-1[A-Z0-9]{50,} | \d{8,10}:AA[\w\-]{30,}
    | eyJ[\w\-]{8,}\.eyJ[\w\-]{8,}\.[\w\-]{8,}
    | -----BEGIN\ [A-Z\ ]*PRIVATE\ KEY
    | (?<=://[^\s/:@]{1,64}:) (?![$<{*]|password@) (?!(?:postgres|root|guest|dev|test)@(?:localhost|127\.0\.0\.1)\b)
      [^\s/@]{3,128} (?=@)
)""")
_SECRET_NAME = any_of("""
    pass(?:word|phrase|code|wd) pwd passwort kennwort mot_de_passe contraseña senha пароль
    (?:api|secret|access|private|licen[cs]e|encryption).?key (?:access|auth|api|bearer).?token client.?secret
""")
_NAMED = Pattern(
    rf"""(?: (?<![a-z]){_SECRET_NAME} (?:\ (?:for|to|on|of|at)\ [^:=\n]{{1,40}}?)?
             (?: \ (?:is\ now|is|was|ist|lautet|est|es|é):?\ | \ ?[:=]\ ?
               | \ (?=[^\s\d]*\d\S*(?:[.,]?$|\ (?:to|for|on)\b)) )
           | (?:パスワード|密码|密碼|비밀번호) [は是为는:]\ ? )
        (?P<quote>["'`])? (?P<secret>[^\s"'`]{{4,200}}) (?P<ends>\s*$|(?<=[.,;]))?""",
    ignore_case=True,
    needs="pass pwd kennwort contrase senha пароль key token secret パスワード 密 비밀번호",
)
# What follows "the password is" when the password isn't given.
_DESCRIPTION = Pattern(
    r"""[$<{*\[%].* | (?-i:[A-Z]+(?:_[A-Z]+)+) | [\w.\-]*(?:env|pass|vault|warden|chain)\w* | 1password | \w+ed
      | kept|long|short|weak|strong|secret|private|optional|unknown|mandatory|unique|wrong|empty|blank|secure
      | safe|hidden|forgotten|invalid|different|random|necessary|missing|never|always|none|null|true|false
      | \d{1,3}(?:-\w+|\+) | your[\-_][a-z\-_]+ | x{4,} | x-[a-z\-]+
      | [\w\-]*(?:\.\.\.?|…|\*{3}|x{4}).*""",
    ignore_case=True,
)
_HAS_DIGIT_OR_SIGN = Pattern(r"[\d!@\#$%^&*+=_] | \w-\w+-\w")
_CODE_NAME = any_of("""
    pin otp cvv cvc
    (?:one.?time|(?:two|2|multi).?(?:factor|step)|verification|security|login|sign.?in|2fa|mfa|auth\\w*|backup|recovery|sms|alarm)_(?:pass)?codes?
""")
_CODE = Pattern(
    rf"""\b{_CODE_NAME}\b (?:[^\d\n.]{{0,40}}(?:\bis|\bare|\bwas|:|=))?\ ?
        (?P<secret>\d{{3}}(?:[\ \-]?\d){{0,7}})\b(?!\.\d)""",
    ignore_case=True,
    needs="pin otp cvv cvc code",
)
_CARD = Pattern(r"(?<![\w+]|\d[\ \-]) (?:[3-6]\d|2[2-7]) (?:[\ \-]?\d){12,17} (?![\ \-]?\d{3}|\w)")
_IBAN_START = Pattern(r"[A-Za-z]{2}\d\d\ ?[A-Za-z]{4}\ ?$")
# What may be a secret in a file of settings, whatever it looks like.
_SETTING = Pattern(
    r"""(?<=(?:key|secret|token|pass|pwd|credential|auth|salt|dsn|cookie|session)\w{0,30}["']?\ ?[=:]\ ?)
          (?:bearer\ |basic\ )? (?:"[^"\n]*"|'[^'\n]*'|\S+)
      | (?<![a-z0-9_+/\-]) (?=[a-z0-9_+/\-]*\d)(?=[a-z0-9_+/\-]*[a-z])
          (?:[a-z0-9_+]{24,}|(?=(?-i:[A-Za-z0-9_+/]*[A-Z]))[a-z0-9_+/]{40,}) [a-z0-9_+/=\-]*""",
    ignore_case=True,
)
_SHORTEST_KEY, _SHORTEST_CARD = 14, 14
_LIST_WORD = Pattern(r"[\p{L}\p{M}]+")


def find_secrets(text: str) -> Iterator[tuple[str, str]]:
    """Each secret in `text`, after what it looks like."""
    could_be_key = max(map(len, text.split()), default=0) >= _SHORTEST_KEY or "-----" in text
    for match in _KEY.finditer(text) if could_be_key else ():
        yield "account key", match[0]
    for match in _NAMED.finditer(text):
        secret = match["secret"] if "..." in match["secret"] else match["secret"].rstrip(".,;)")
        stands_out = match["quote"] or match["ends"] is not None or _HAS_DIGIT_OR_SIGN.search(secret)
        if stands_out and not _DESCRIPTION.fullmatch(secret):
            yield "password", secret
    for match in _CODE.finditer(text):
        yield "code", match["secret"]
    for match in _CARD.finditer(text) if sum(map(str.isdecimal, text)) >= _SHORTEST_CARD else ():
        if _passes_luhn(match[0]) and not _IBAN_START.search(text[: match.start()]):
            yield "card", match[0]
    if phrase := _seed_phrase(text):
        yield "seed phrase", phrase


def without_secrets(text: str) -> str:
    """For text that is kept as evidence. It errs toward leaving too much out."""
    for _, secret in list(find_secrets(text)):
        text = text.replace(secret, "…")
    return _SETTING.sub("…", text)


def _passes_luhn(number: str) -> bool:
    from stdnum import luhn  # slow to import, and seldom needed

    return bool(luhn.is_valid("".join(filter(str.isdecimal, number))))


def _seed_phrase(text: str) -> str | None:
    """A run of words from one BIP 39 list. Its checksum isn't tested: a mistyped phrase is still secret."""
    if len(plain := words(text)) < policy.SEED_PHRASE_WORDS:
        return None
    if text.isascii() and sum(_are_listed(plain, _all_list_words())) < policy.SEED_PHRASE_WORDS:
        return None
    found = list(_LIST_WORD.finditer(text))
    spelled = [unicodedata.normalize("NFKD", match[0].lower()) for match in found]
    for word_list in _word_lists():
        start = 0
        for listed, group in groupby(_are_listed(spelled, word_list)):
            length = len(list(group))
            if listed and length >= policy.SEED_PHRASE_WORDS:
                return text[found[start].start() : found[start + length - 1].end()]
            start += length
    return None


def _are_listed(spelled: Sequence[str], word_list: Hashes) -> list[bool]:
    hashes = np.fromiter(map(hash, spelled), np.int64)
    return list((word_list.take(word_list.searchsorted(hashes), mode="clip") == hashes).tolist())


@cache
def _all_list_words() -> Hashes:
    return np.sort(np.concatenate(_word_lists()))


@cache
def _word_lists() -> list[Hashes]:
    from mnemonic import Mnemonic

    return [
        np.sort([hash(unicodedata.normalize("NFKD", word)) for word in Mnemonic(language).wordlist])
        for language in Mnemonic.list_languages()
    ]
