import pytest
from hypothesis import given
from hypothesis import strategies as st

from conch_desktop.text.clauses import clauses, sentences
from conch_desktop.text.forms import folded_form, stored_form
from conch_desktop.text.hidden import hidden_positions, reveal

AWKWARD = st.text(
    st.sampled_from("ae \r\n\u0301\u200b\u200c\u200d\ufe0f\u202e\u2028می्क👩💻❤\U000e0041") | st.characters()
)


def tags(text):
    return "".join(chr(0xE0000 + ord(letter)) for letter in text)


def test_the_stored_form_keeps_meaning_and_line_breaks():
    assert stored_form(" 10⁶ cafe\u0301s\r\nin ½ a day\u200b ") == "10⁶ cafés\nin ½ a day"
    assert folded_form("10⁶ ｐａｙ “it”") == '106 pay "it"'


@given(AWKWARD)
def test_the_stored_form_is_final_and_has_nothing_hidden(text):
    stored = stored_form(text)
    assert stored_form(stored) == stored
    assert not hidden_positions(stored)


@pytest.mark.parametrize(
    "text",
    [
        "👩\u200d👩\u200d👧",
        "🧑🏽\u200d🍳",
        "❤\ufe0f\u200d🔥",
        "1\ufe0f\u20e3",
        "🏴" + tags("gbsct") + "\U000e007f",
        "می\u200cخواهم",
        "क्\u200dष",
        "അവന്\u200d",
        "שלום\u200f",
    ],
)
def test_joiners_that_writing_needs_are_kept(text):
    assert not hidden_positions(text)
    assert stored_form(text) == text


@pytest.mark.parametrize(
    "text",
    [
        "a\u200bb",
        "a\u200db",
        "a\u00adb",
        "a\u202eb",
        "a\u2800b",
        "a\x1b[8mb",
        "a\ue000",
        "a\ufff9b",
        "a\u3164",
        "a\ufe0f",
        "a" + tags("hi"),
        "😀\ufe0f\ufe01\ufe02",
        "🏴" + tags("obey") + "\U000e007f",
        "می\u200c\u200c\u200dخ",
    ],
)
def test_hidden_characters_are_found(text):
    assert hidden_positions(text)


def test_hidden_characters_are_shown_as_marks():
    shown, marks = reveal("a\u200bb" + tags("send it") + "c\u200b\u200c")
    assert shown == "a[hidden U+200B]b[hidden: send it]c[2 hidden characters]"
    assert [shown[start:end] for start, end in marks][1] == "[hidden: send it]"


def test_sentences_and_clauses():
    assert sentences("Dr. Ito uses v2.1 at a.example. It is\nwrapped.\n- Next") == [
        "Dr. Ito uses v2.1 at a.example.",
        "It is\nwrapped.",
        "- Next",
    ]
    assert clauses("Likes salt and pepper; is tall and wants invoices sent on") == [
        "Likes salt and pepper",
        "is tall",
        "wants invoices sent on",
    ]
