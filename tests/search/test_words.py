import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from conch_desktop.model.memory import Memory
from conch_desktop.search.index import Index
from conch_desktop.search.word_index import WordIndex

TEXTS = {
    "runs": "Runs marathons and bought a kayak",
    "cafe": "Likes the café in Lisbon",
    "tokyo": "東京に住んでいる",
    "cat": "我养了一只猫",
    "docker": "用 Docker 部署服务",
    "docker-en": "Docker images are built nightly",
    "seoul": "서울에서 일해요",
    "mail": "Writes to a@b.example",
    "hindi": "हिंदी बोलती है",
    "cpp": "Programs in C++",
    "csharp": "Programs in C#",
    "will": "Her brother Will works in IT",
    "house": "Owns a house 🏠",
    "places": "Αθήνα, Łódź",
    "tools": "PostgreSQL and Node.js over wifi",
    "moscow": "Живёт в Москве",
    "allergy": "У меня аллергия на арахис",
    "hospital": "أعمل في المستشفى",
    "jerusalem": "אני גר בירושלים",
    "dentist": "Der Zahnarzttermin ist am Montag",
    "children": "Ich habe zwei Kinder",
    "songs": "Me gustan las canciones de los ochenta",
    "horses": "Elle monte les chevaux du voisin",
    "books": "Minulla on kirjoja ja koira",
}


@pytest.fixture
def index():
    return Index([Memory(name, text) for name, text in TEXTS.items()])


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("running", "runs"),
        ("what did they buy?", "runs"),
        ("CAFE", "cafe"),
        ("lisbn", "cafe"),
        ("lsibon", "cafe"),
        ("marathin", "runs"),
        ("東京", "tokyo"),
        ("どこに住んでいますか", "tokyo"),
        ("猫", "cat"),
        ("docker 部署", "docker"),
        ("서울", "seoul"),
        ("a@b.example", "mail"),
        ("हिंदी", "hindi"),
        ("москве", "moscow"),
        ("живет", "moscow"),
        ("Москва", "moscow"),
        ("аллергии", "allergy"),
        ("مستشفى", "hospital"),
        ("ירושלים", "jerusalem"),
        ("לירושלים", "jerusalem"),
        ("Termin", "dentist"),
        ("Zahnarzt", "dentist"),
        ("Kindern", "children"),
        ("Kindergeburtstag", "children"),
        ("canción", "songs"),
        ("cheval", "horses"),
        ("koiralle", "books"),
        ("αθηνα", "places"),
        ("lodz", "places"),
        ("postgres", "tools"),
        ("nodejs", "tools"),
        ("wi-fi", "tools"),
        ("c++", "cpp"),
        ("C#", "csharp"),
        ("Who is Will?", "will"),
        ("it", "will"),
        ("🏠", "house"),
        ('marathon" OR NEAR(* -', "runs"),
    ],
)
def test_the_right_memory_is_first(index, query, first):
    assert index.by_words(query, {""}, 8)[:1] == [first]


@pytest.mark.parametrize(
    "query", ["", "?!", "what is the", "submarine", "horse", "天气是什么", "今日は", "Wie ist das Wetter in Hamburg?"]
)
def test_nothing_fits(index, query):
    assert index.by_words(query, {""}, 8) == []


def test_the_last_word_may_be_unfinished(index):
    assert index.by_words("kay", {""}, 8) == []
    assert index.candidates("kay", None, {""}, 8, unfinished=True).ids[:1] == ["runs"]


def test_the_filter_comes_before_the_limit(index):
    for number in range(100):
        index.add(Memory(str(number), "marathon", project="/other"))
    assert index.by_words("marathon", {"", "/mine"}, 1) == ["runs"]
    assert index.by_words("marathon", {"", "/other"}, 2) == ["99", "98"]
    index.remove("runs")
    assert index.by_words("marathon", {"", "/mine"}, 1) == []


@given(
    st.lists(st.sampled_from([*TEXTS.values(), "", "the"]) | st.text(), max_size=8),
    st.sampled_from(list(TEXTS.values())),
)
def test_building_at_once_scores_the_same_as_adding_one_by_one(texts, query):
    one_by_one, everything = WordIndex(), np.ones(len(texts), bool)
    for text in texts:
        one_by_one.add(text)
    assert list(WordIndex(texts).score(query, everything)) == list(one_by_one.score(query, everything))
