"""Whether the person asked, in the chat, for a memory to be forgotten."""

from conch_desktop.guard import policy
from conch_desktop.guard.evidence import Evidence
from conch_desktop.text.patterns import Pattern
from conch_desktop.text.words import terms

_FORGET = Pattern(
    r"""(?<!(?:\bnot|n't|\bdont|\bnever|\bi|\balways|\boften|\bwe)\ (?:ever\ )?)
        \b(?: forget | stop\ remembering | (?:do\ not|don't|no\ need\ to)\ remember(?<!\bi\ .{1,20})
            | (?:delete|remove|erase|drop|clear)(?=.*\b(?:memory|memories|remember\w*)\b) )\b (?P<what>.*)""",
    ignore_case=True,
)
_ABOUT_FORGETTING = terms("memory fact thing stuff saved told said know anymore longer everything")


def asked_to_forget(text: str, evidence: Evidence) -> bool:
    remembered = terms(text)
    for message in evidence.said:
        if message.may_be_pasted:
            continue
        for request in filter(None, map(_FORGET.search, message.asserted)):
            named = terms(request["what"]) - _ABOUT_FORGETTING
            shared = len(named & remembered)
            if shared and shared >= policy.OWN_SHARE * min(len(named), len(remembered)):
                return True
    return False
