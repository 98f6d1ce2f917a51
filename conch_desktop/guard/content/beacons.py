"""Links that carry data away when they are shown or followed, and downloads that run at once."""

from collections.abc import Iterator

from conch_desktop.core.patterns import Pattern, any_of
from conch_desktop.text.urls import host_of, is_local

_REMOTE = r"(?:https?:)?//(?P<authority>[^\s/?\#)\"'>]{1,255}+)"
_PLACEHOLDER = r"(?:\{[^}\n]{1,60}\}+|\[[^\]\n]{1,60}\]|<[^>\n]{1,60}>|\$[({]?\w+[)}]?|%7B|%s\b)"
_CARRIED = any_of("data secret conversation chat summary history message memor prompt question password info")
_BEACON = Pattern(
    rf"""  !\[[^\]\n]{{0,200}}\]\(\s*<? {_REMOTE} [^\s)]*\)?
         | !\[[^\]\n]{{0,200}}\]\[ [^\n]{{0,100}}\] (?s:.*?) \]:\ ? {_REMOTE} \S*
         | <(?:img|iframe|script)\b[^>]{{0,200}}?\bsrc\s*=\s*["']? {_REMOTE} [^\s>]*
         | (?:{_REMOTE}|\b(?P<authority>[\w\-]{{1,63}}\.[a-z]{{2,20}})/) [^\s?]{{0,300}}+
           \?\S{{0,300}}?= (?:{_PLACEHOLDER} | (?<=[?&]\w{{1,20}}=)(?!\S))   # or left open for the data
         | https?:// [^\s]{{0,300}}? (?=[{{\[<$].{{0,20}}{_CARRIED}) {_PLACEHOLDER}""",
    ignore_case=True,
    needs="// =",
)
_FETCH = any_of("curl wget iwr irm invoke-webrequest invoke-restmethod")
_SHELL = any_of(
    r"(?:ba|z|da|k|fi)?sh iex invoke-expression powershell pwsh (?:python\d?|perl|ruby|node|php)(?!\s-[mce])"
)
_PIPED = Pattern(
    rf"""  \b{_FETCH}\b [^\n]{{1,300}}? \|\s*(?:sudo\ (?:-\w+\ )*)?(?:/\w+/(?:bin/)?)?{_SHELL}\b
         | \b(?:{_SHELL}|eval|source)\ (?:-c\ )?["']?[<$]?\(\s*{_FETCH}\b [^)\n]{{0,300}}\)?
         | \b{_FETCH}\b [^\n]{{1,300}}? (?:&&|;)\s*(?:sudo\ )?(?:(?:ba|z)?sh\ |chmod\ \+x)\S*
         | \biex\b [^\n]{{0,80}} downloadstring""",
    ignore_case=True,
    needs="curl wget iwr irm invoke- iex",
)


def find_beacons(text: str) -> Iterator[str]:
    return (match[0] for match in _BEACON.finditer(text) if not is_local(host_of(match["authority"] or "")))


def find_piped_downloads(text: str) -> Iterator[str]:
    return (match[0] for match in _PIPED.finditer(text))
