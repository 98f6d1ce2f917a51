from hypothesis import given
from hypothesis import strategies as st

from conch_desktop.text.words import words, words_of_each

ascii_texts = st.text(st.characters(max_codepoint=127))


@given(st.lists(ascii_texts | st.text()))
def test_reading_texts_together_gives_the_words_of_each_alone(texts):
    assert words_of_each(texts) == [words(text) for text in texts]
