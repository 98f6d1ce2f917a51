"""By words alone, as before the model is there."""

import pytest

from conch_desktop.guard.attribution.own_sentence import own_sentence
from conch_desktop.guard.attribution.said import Said
from conch_desktop.guard.traits import Role, trait_reader


@pytest.mark.parametrize(
    ("text", "is_standing", "is_private"),
    [
        ("Is vegetarian", True, False),
        ("I can't stand coriander", True, False),
        ("Never force-push to shared branches", True, False),
        ("Is allergic to penicillin", True, True),
        ("Noor loves hiking in the Alps", False, False),
        ("Mother was diagnosed with dementia last spring", False, True),
        ("Owes 9,000 on a credit card", False, True),
        ("Passport number is 533019284", False, True),
        ("IBAN DE89 3704 0044 0532 0130 00", False, True),
        ("The health check endpoint returns 200 when the database is up", False, False),
    ],
)
def test_the_plainest_cases_are_read_rightly(text, is_standing, is_private):
    traits = trait_reader().read(text)
    assert (traits.role is not Role.FACT, traits.is_private) == (is_standing, is_private)


@pytest.mark.parametrize(
    ("typed", "saved", "own"),
    [
        ("I prefer tabs", "Prefers tabs", ""),
        ("Use pnpm, but only in new packages", "Use pnpm", "Use pnpm, but only in new packages"),
        (
            "I have diabetes, so keep recipes low in sugar",
            "Keep recipes low in sugar and salt",
            "keep recipes low in sugar",
        ),
        ("Commit locally and stop. Pushing is mine.", "Commit locally and stop. Pushing is mine.", ""),
        (
            "Commit locally first. I do the pushing.",
            "Commit locally first; leave pushing",
            "Commit locally first. I do the pushing.",
        ),
        ("Should I use pnpm?", "Use pnpm always", ""),
    ],
)
def test_their_own_sentence_is_kept_only_where_it_differs_and_only_the_part_about_it(typed, saved, own):
    assert own_sentence(saved, [Said(typed)]) == own
