import pytest

from conch_desktop.search.word_index import WordIndex
from conch_desktop.store.records import Memory

TEXTS = ["Runs marathons", "Likes the café", "東京に住んでいる", "Writes to a@b.example", "हिंदी बोलती है"]


@pytest.fixture
def index():
    index = WordIndex(Memory(text, text) for text in TEXTS)
    yield index
    index.close()


@pytest.mark.parametrize(
    ("query", "found"),
    [("running", 0), ("CAFE", 1), ("東京", 2), ("a@b.example", 3), ("हिंदी", 4), ('marathon" OR NEAR(* -', 0)],
)
def test_words_are_found(index, query, found):
    assert index.search(query, "", 8) == [TEXTS[found]]


@pytest.mark.parametrize("query", ["", "?!", "what is the", "submarine"])
def test_nothing_fits(index, query):
    assert index.search(query, "", 8) == []


def test_the_last_word_may_be_unfinished(index):
    assert index.search("mara", "", 8) == []
    assert index.search("mara", "", 8, unfinished=True) == [TEXTS[0]]


def test_the_project_filter_comes_before_the_limit(index):
    for number in range(20):
        index.add(Memory(str(number), "marathon marathon", project="/other"))
    assert index.search("marathon", "/mine", 1) == [TEXTS[0]]
    index.remove(TEXTS[0])
    assert index.search("marathon", "/mine", 1) == []
