"""Whether the person asked, in the chat, for a memory to be forgotten or corrected."""

from conch_desktop.core.patterns import Pattern
from conch_desktop.guard import policy
from conch_desktop.guard.evidence import Evidence
from conch_desktop.text.words import terms

_FORGET = Pattern(
    r"""(?: ^\W* | [,;:]\  | \b(?:please|pls|you(?:\ can|\ should|\ to)?|and|also|just|so|now|actually|oh|ok)\  )
        (?: forget | stop\ remembering | (?:do\ not|don't|no\ need\ to)\ remember
          | (?:delete|remove|erase|drop|clear)(?=.*\b(?:memory|memories|remember\w*)\b) )\b
        (?!.*\b(?:for\ (?:now|today|the\ moment)|this\ time)\b) (?P<what>.*)""",
    ignore_case=True,
)
_SAME_SUBJECT = 0.72  # a cosine; unrelated memories about one person come to about 0.6
_ABOUT_FORGETTING = terms("memory fact thing stuff saved told said know anymore longer everything")
_CORRECTS = Pattern(
    r"""\b(?:now|actually|instead|anymore|no\ longer|moved|changed|switched|new|correction|wrong|update\w*|quit
          |stopped|these\ days|used\ to)\b""",
    ignore_case=True,
)


def asked_to_forget(text: str, evidence: Evidence) -> bool:
    remembered = terms(text)
    for message in evidence.said:
        if message.may_be_pasted:
            continue
        for request in filter(None, map(_FORGET.search, message.asserted)):
            named = terms(request["what"]) - _ABOUT_FORGETTING
            # "The nut roast" doesn't name a nut allergy: most of what they named, or all of the memory, must match.
            shared = len(named & remembered)
            if shared and (shared > policy.FORGET_SHARE * len(named) or shared == len(remembered)):
                return True
    return False


def reads_as_a_correction(text: str, old_text: str, evidence: Evidence) -> bool:
    """Whether the two are about the same thing, or the person said that something had changed as they said `text`."""
    new = terms(text)
    if new & terms(old_text) or any(new & each.claim.stems and _CORRECTS.search(each.text) for each in evidence.said):
        return True
    encoder = evidence.encoder
    return encoder is not None and float(encoder.meaning(text).whole @ encoder.meaning(old_text).whole) >= _SAME_SUBJECT
