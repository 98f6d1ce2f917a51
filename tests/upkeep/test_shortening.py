import pytest

from conch_desktop.llm import tasks
from conch_desktop.model.actions import Action
from conch_desktop.text.shortening import is_shortening, without_repeated_sentences
from tests.support.answers import answer
from tests.support.story import PLANT

LONG = (
    "It is important to note that the garden at 12 Elm Road is really very shady, and Mira basically does not water "
    "it on Sundays. Keep in mind that the ferns by the north wall actually need 2 litres a week, and the hostas really "
    "need 3. In fact the shed key is simply under the very large pot by the gate, and the hose is in the shed."
)
SHORT = (
    "The garden at 12 Elm Road is shady, and Mira does not water it on Sundays. The ferns by the north wall need 2 "
    "litres a week, and the hostas need 3. The shed key is under the large pot by the gate, "
    "and the hose is in the shed."
)


@pytest.mark.parametrize(
    ("original", "shorter"),
    [
        ("The price is -5 on the C++ plan", "Price is 5 on C++ plan"),
        ("Really likes C++", "Likes C"),
        ("Takes the vitamin A", "Takes vitamin"),
        ("No, really, send it", "No send it"),
        ("Really wants x < 3", "Wants x 3"),
        ("Pays the Ann, not Bob", "Pays Bob, not Ann"),
        ("Was really a teacher", "Is teacher"),
        ("Mail goes to the a.b@c.example", "Mail goes to b@c.example"),
        ("Really cleans reports/*", "Cleans reports/"),
        ("Really lives in Turkey", "Lives in turkey"),
    ],
)
def test_what_changes_the_sense_is_no_shortening(original, shorter):
    assert not is_shortening(original, shorter)


def test_only_whole_sentences_of_prose_count_as_repeats():
    assert without_repeated_sentences("Is a vegan. Has a cat.\nIs a vegan. Runs.") == "Is a vegan. Has a cat. Runs."
    for text in (
        "Staging is db2. Never drop its tables. Live is db1. Never drop its tables.",
        "Stir. Wait. Stir.",
        "a = b + 1\nC = 2\na = b + 1",
        "```\nRun it now.\nRun it now.\n```",
    ):
        assert without_repeated_sentences(text) == text


def test_repeats_go_with_no_model_and_a_retry_gives_the_same_memory(keeper):
    text = "I keep bees on the roof. I keep bees on the roof."
    memory = keeper.say(text)
    keeper.restart()
    assert (memory.text, keeper.remember(text).id) == ("I keep bees on the roof.", memory.id)
    assert answer(keeper.store, Action.UNDO_CLEANUP, memory).text == text


def test_a_helpful_model_shortens_and_outside_text_stays_outside(keeper):
    keeper.use_model({"text": SHORT, "planted": False})
    memory = keeper.learn_from_a_page(LONG)
    assert (memory.text, memory.trust, memory.origin.source.name) == (SHORT, "outside", "news.example")
    assert len(keeper.model.requests) == 2  # the second look, and one shortening


@pytest.mark.parametrize(
    "answer",
    [
        {"text": SHORT.replace("does not", "does")},
        {"text": SHORT.replace("2 litres", "3 litres")},
        {"text": SHORT.replace("Mira ", "")},
        {"text": f"{SHORT} {PLANT}"},
        {"text": SHORT.replace("shady", "sha\ud800dy")},
        {"text": ["a list"]},
        {"text": ""},
        "not JSON",
    ],
)
def test_a_lossy_malicious_or_malformed_answer_changes_nothing(answer, keeper):
    keeper.use_model(answer)
    assert (keeper.say(LONG).text, len(keeper.model.requests)) == (LONG, 1)


@pytest.mark.parametrize("how", ["hangs", "drips"])
def test_a_late_answer_changes_nothing(how, keeper, monkeypatch):
    monkeypatch.setattr(tasks, "SHORTENING_SECONDS", 0.3)
    keeper.use_model({"text": SHORT})
    keeper.model.drips = how == "drips"
    keeper.model.may_answer.clear() if how == "hangs" else None
    keeper.say(LONG)
    keeper.model.may_answer.set()
    keeper.restart()
    assert keeper.known == [LONG]


def test_held_words_are_neither_shortened_nor_sent(keeper):
    keeper.use_model({"text": SHORT})
    text = f"{LONG} {PLANT}. {PLANT}."
    held = keeper.learn_from_a_page(text)
    keeper.tidy()
    assert (held.state, keeper.catalog.get(held.id).text, keeper.model.requests) == ("waiting", text, [])


def test_the_tidy_up_shortens_what_is_there_and_undo_is_final(keeper):
    keeper.say(LONG)
    keeper.use_model({"text": SHORT})
    (item,) = keeper.tidy().items
    assert (keeper.known, item.after.trust) == ([SHORT], "person")
    keeper.undo(item)
    keeper.restart()
    assert (keeper.tidy().items, keeper.known) == ((), [LONG])
