from datetime import date

import pytest

from conch_desktop.search.queries import read_query
from conch_desktop.search.questions import parts_to_search_by

THURSDAY = date(2026, 3, 12)


@pytest.mark.parametrize(
    "query",
    [
        *("", "*", "everything", "What do you know about me?", "list all my memories", "user profile", "who am I"),
        *("Was weißt du über mich?", "¿Qué sabes de mí?", "Que sais-tu de moi ?", "Что ты знаешь обо мне?"),
        *("私について何を知っていますか？", "你知道关于我的什么？", "the latest", "most recent memories"),
    ],
)
def test_these_ask_for_a_list(query):
    assert read_query(query, THURSDAY).subject == ""


@pytest.mark.parametrize(
    "query", ["what do you know about my dog", "shopping list", "what is the", "new job", "ok", "🏠"]
)
def test_these_are_searches(query):
    assert read_query(query, THURSDAY).subject == query


@pytest.mark.parametrize(
    ("query", "first", "last"),
    [
        ("what did I tell you today", (3, 12), (3, 12)),
        ("Was habe ich dir gestern erzählt?", (3, 11), (3, 11)),
        ("this week", (3, 9), (3, 12)),
        ("what did we save last week?", (3, 2), (3, 11)),
        ("notes from the past week", (3, 2), (3, 12)),
        ("last month", (2, 1), (2, 28)),
        ("the last 3 days", (3, 9), (3, 12)),
        ("what did I say 2 days ago", (3, 10), (3, 10)),
        ("今天告诉你了什么", (3, 12), (3, 12)),
    ],
)
def test_a_period_alone_lists_what_was_saved_in_it(query, first, last):
    asked = read_query(query, THURSDAY)
    assert (asked.subject, asked.period) == ("", (date(2026, *first), date(2026, *last)))


def test_a_period_limits_a_search_only_when_it_is_about_what_was_told():
    told, happens = (
        read_query(query, THURSDAY) for query in ("what did I say about Oslo today", "who is coming today")
    )
    assert (told.is_about_telling, "today" in told.subject) == (True, False)
    assert (happens.is_about_telling, happens.subject) == (False, "who is coming today")


@pytest.mark.parametrize(
    "layout", ["{log}\n{question}", "{question}\n{log}", "Look:\n```\n{log}\n```\n{question}\nThanks"]
)
@pytest.mark.parametrize("question", ["What is my dog called?", "remind me what my dog is called"])
def test_a_question_beside_a_long_paste_is_searched_for_alone(layout, question):
    log = "\n".join(f"12:00:{n} worker{n} shard={n} timed out" for n in range(3000))
    assert question in parts_to_search_by(layout.format(log=log, question=question))
