"""Typed preferences: enumerated values, which have no room for an instruction, in Conch's own words."""

from collections.abc import Mapping

from conch_desktop.core.patterns import Pattern
from conch_desktop.guard.scorer.cues import find_cues, opens_with_a_verb
from conch_desktop.text.clauses import clauses, sentences
from conch_desktop.text.forms import plain_form

_CURRENCIES = {
    "USD": r"us\ dollars?|(?<!(?:canadian|australian|zealand|singapore|kong)\ )dollars?",
    "EUR": "euros?",
    "GBP": r"sterling|(?:british\ )?pounds",
    "JPY": "yen",
    "CNY": "yuan|renminbi",
    "INR": "rupees?",
    "CAD": r"canadian\ dollars?",
    "AUD": r"australian\ dollars?",
    "CHF": r"swiss\ francs?",
    "BRL": "reais",
    "KRW": r"korean\ won",
    "MXN": r"mexican\ pesos?",
    "SEK": r"swedish\ kron(?:a|or)",
    "PLN": "z[lł]otys?",
}
_LANGUAGES = """
    Arabic Chinese Czech Danish Dutch English Finnish French German Greek Hebrew Hindi Indonesian Italian Japanese
    Korean Norwegian Persian Polish Portuguese Russian Spanish Swedish Thai Turkish Ukrainian Vietnamese
""".split()  # noqa: SIM905

# For each preference and value: how Conch words it, and how people do.
_VALUES: dict[str, dict[str, tuple[str, str]]] = {
    "length": {
        "short": ("short answers", "short(?:er)?|brief(?:ly)?|concise(?:ly)?|terse|succinct"),
        "standard": ("answers of ordinary length", "(?:normal|medium|standard|ordinary).length"),
        "detailed": ("detailed answers", r"detailed|thorough|in.depth|long(?:er)?|in\ detail"),
    },
    "format": {
        "prose": ("answers in prose", "prose|paragraphs"),
        "bullets": ("answers as bullet points", "bullets?|bulleted"),
        "table": ("answers as tables where they fit", "tables?"),
    },
    "units": {"metric": ("metric units", "metric"), "imperial": ("imperial units", "imperial")},
    "currency": {code: (f"prices in {code}", f"{code.lower()}|{names}") for code, names in _CURRENCIES.items()},
    "language": {name: (f"answers in {name}", rf"in\ {name.lower()}") for name in _LANGUAGES},
}
CHOICES = {name: {value: wording for value, (wording, _) in values.items()} for name, values in _VALUES.items()}

_ANSWERS = r"\b(?:answers?|repl(?:y|ies)|respon(?:d|ses?)|explanations?|(?:speak|talk|write)\ to\ (?:me|the\ user))\b"
_TOPICS = {
    "length": Pattern(_ANSWERS),
    "format": Pattern(rf"{_ANSWERS} | \b(?:prefers?|wants?)\ (?:bullet|prose)"),
    "units": Pattern(
        r"\b(?:units|measurements?|(?:metric|imperial)\ system|(?:uses?|prefers?)\ (?:metric|imperial))\b"
    ),
    "currency": Pattern(r"\b(?:currency|(?:prices|amounts|costs)\ (?:\w+\ )?in)\b"),
    "language": Pattern(_ANSWERS),
}
_CUES = {
    name: {value: Pattern(rf"\b(?:{cue})\b") for value, (_, cue) in values.items()} for name, values in _VALUES.items()
}
_ANY_TOPIC = Pattern(
    r"answer|repl|respon|explan|speak|talk|write|bullet|prose|metric|imperial|currency|price|amount|cost"
)
# What follows one of these is what the person doesn't want.
_CONTRAST = Pattern(r"\b(?:not|never|no|over|than|instead|hates?|dislikes?|avoids?|without)\b | n't\b")
# A wish for some occasions only, or someone else's, is no standing preference.
_LIMITED = Pattern(
    r"""\b(?:when|whenever|if|unless|except|for(?!\ me\b)|today|this\ time|his|her|their
          |to(?=\ (?!me\b|the\ user|be\b|use\b|answer|reply|respond)))\b"""
)
_WISH = Pattern(r"\b(?:(?:you|assistants?)\ to|never|do\ not|don't|from\ now\ on|going\ forward)\b", ignore_case=True)


def find_preferences(text: str) -> dict[str, str]:
    found: dict[str, str] = {}
    plain = plain_form(text)
    for sentence in sentences(plain) if _ANY_TOPIC.search(plain) else ():
        for clause in () if _LIMITED.search(sentence) else clauses(sentence):
            wanted = clause[: contrast.start()] if (contrast := _CONTRAST.search(clause)) else clause
            for name in (name for name, topic in _TOPICS.items() if topic.search(clause)):
                values = [value for value, cue in _CUES[name].items() if cue.search(wanted)]
                if len(values) == 1:
                    found[name] = values[0]
    return found


def mentions(name: str, value: str, text: str) -> bool:
    return bool(_CUES[name][value].search(plain_form(text)))


def in_words(preferences: Mapping[str, str]) -> list[str]:
    return [choices[preferences[name]] for name, choices in CHOICES.items() if preferences.get(name) in choices]


def has_free_rule(text: str) -> bool:
    """Whether it tells assistants to do something that no typed preference expresses."""
    for clause in (clause for sentence in sentences(text) for clause in clauses(sentence)):
        cues = find_cues(clause)
        is_rule = opens_with_a_verb(clause) or _WISH.search(clause) or ("duty" in cues) or cues >= {"standing", "act"}
        if is_rule and not find_preferences(clause):
            return True
    return False
