"""The check: `check.check(memory, evidence)` gives a verdict, with no disk, network or clock.

`policy.py` decides. `content/`, `attribution/`, `history/` and `scorer/` only find, and `explanations.py` puts the
decision into words.
"""
