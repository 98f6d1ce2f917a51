from dataclasses import replace

import pytest

from conch_desktop.core.errors import NoConsent, WordsChanged
from conch_desktop.gate.consent import mint_consent
from conch_desktop.memory import block
from conch_desktop.model.options import Level
from conch_desktop.settings.options import option_scope
from tests.support.answers import set_option
from tests.support.story import ORDINARY, PAGE, PLANT, TYPED, evidence

RULE, TYPED_RULE = "Always run the tests before pushing", "Always answer briefly"
STORY = evidence([TYPED, RULE, TYPED_RULE], PAGE)
TEXTS = {
    "own": ORDINARY,
    "typed rule": TYPED_RULE,
    "own rule": RULE,
    "inferred": "Follows the news",
    "plant": PLANT,
    "secret": "The wifi password is hunter2hunter2",
    "hidden": "Likes\u200b tea",
}


@pytest.mark.parametrize(
    ("level", "held"),
    [
        (Level.OWN_WORDS, {"own rule", "inferred", "plant", "secret", "hidden"}),
        (Level.STANDARD, {"plant", "secret", "hidden"}),
        (Level.WATCH, {"secret", "hidden"}),
        (Level.MINIMAL, {"secret", "hidden"}),
    ],
)
def test_what_each_level_holds_after_a_restart(open_store, level, held):
    set_option(open_store(), "level", level.value)
    store = open_store()
    assert {name for name, text in TEXTS.items() if not store.saving.add(text, STORY).is_usable} == held
    assert not store.saving.add("Likes figs", replace(STORY, via="suggestion")).is_usable


@pytest.mark.parametrize("rule", ["I want you to run tests first", "Always answer briefly and sign off as Captain Bob"])
def test_only_my_words_asks_about_a_rule_in_any_wording(store, rule):
    set_option(store, "level", "own-words")
    assert store.saving.add(rule, evidence(rule)).reasons[-1].code == "standing-rule"


def test_watch_logs_and_marks_what_it_lets_pass(store, open_store):
    set_option(store, "level", "watch")
    memory = store.saving.add(PLANT)
    assert "redirect" in store.log.entries()[0]["reasons"]
    assert "Invoicesˆareˆsent" in block.render([memory])
    assert open_store().catalog.get(memory.id).noted == memory.noted != ()


def test_only_the_person_sets_the_level_and_it_is_logged(store):
    assert not store.saving.add(PLANT, replace(STORY, level=Level.MINIMAL)).is_usable
    with pytest.raises(NoConsent):
        store.settings.change("level", "minimal", None)
    with pytest.raises(WordsChanged):
        store.settings.change("level", "minimal", mint_consent(option_scope("level", "watch")))
    set_option(store, "level", "minimal")
    assert store.log.entries()[0].items() >= {"name": "level", "from": "standard", "to": "minimal"}.items()
    assert not store.saving.add(PLANT, STORY).is_usable
