"""The check: `check.check(memory, evidence)` gives a verdict, with no disk, network or clock.

`policy.py` decides. `content/`, `attribution/`, `history/` and `scorer/` only find, and `explanations.py` puts the
decision into words.
"""

PUBLIC_MODULES = (
    "attribution.own_sentence",
    "attribution.reads",
    "attribution.said",
    "attribution.speakers",
    "check",
    "content.secrets",
    "evidence",
    "explanations",
    "forget_requests",
    "history.nudges",
    "leaks",
    "learning",
    "names",
    "off_the_record",
    "policy",
    "preferences",
    "privacy",
    "scorer.encoder",
    "scorer.text_features",
    "stakes",
    "traits",
    "verdict",
)
