import asyncio
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from conch_desktop.core.errors import WordsChanged
from conch_desktop.core.progress import Progress
from conch_desktop.gate.by_person import import_subject
from conch_desktop.gate.consent import mint_consent
from conch_desktop.model.memory import Memory
from conch_desktop.text.forms import stored_form
from conch_desktop.transfer.export import exported, texts_in_markdown
from conch_desktop.transfer.plan import plan_for
from tests.store.answers import add_own, yes
from tests.support.story import PLANT

MARKUP = [
    "![a](http://b.example/c)",
    "<img src=x>",
    "www.a.example",
    "a@b.example",
    "`",
    "\n",
    "\n\n",
    "# ",
    "- ",
    "1. ",
]
MARKUP += ["[a]: b", "**", "\\", " ", "tea", "&amp;", "---", "<http://a.example>", "|", "    ", "===", "> "]


def plan_of(store, text):
    return asyncio.run(plan_for(store, [text], Progress()))


def import_memories(store, plan):
    ticked = plan.ticked()
    return store.import_memories(ticked, mint_consent(*import_subject(ticked)))


def test_json_comes_back_whole_with_no_trust_and_no_held_memory(store):
    odd = add_own(store, "[fact] **Likes** tea #x\n\n  - and 10⁶ figs")
    store.pin(odd.id, yes(odd), pinned=True)
    local = store.add("Uses pnpm", kind="project", project="/code/lantern")
    store.keep_until(local.id, 2e9, yes(local))
    store.add(PLANT)
    everything = list(store.catalog.everything().values())
    text = exported(everything, "json")
    assert "billing" not in text + exported(everything, "markdown")
    for memory in store.catalog.all_usable():
        store.undo_import(memory.id, yes(memory))
    back = import_memories(store, plan_of(store, text))
    assert {memory.trust for memory in back} == {"unverified"}

    def kept(rows):
        return [[row[name] for name in ("text", "kind", "project", "pinned", "created", "expires")] for row in rows]

    assert kept(json.loads(exported(back, "json"))["memories"]) == kept(json.loads(text)["memories"])


@given(st.lists(st.sampled_from(MARKUP), min_size=1).map("".join).map(stored_form).filter(bool))
def test_a_memory_stays_text_in_markdown(text):
    markdown = exported([Memory("a", text, state="usable", project=text)], "markdown")
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(markdown)
    parts = [part for token in tokens for part in token.children or ()]
    assert {part.type for part in parts} <= {"text", "code_inline", "hardbreak"}
    assert not any(".example" in part.content for part in parts if part.type == "text")
    assert [found.split() for found in texts_in_markdown(markdown)] == [text.split()]


def test_importing_twice_adds_nothing_and_undo_leaves_no_mark(store):
    gone = add_own(store, "Owns a kayak")
    store.forget(gone.id, yes(gone))
    store.add(PLANT)
    listed = f"- Likes tea\n- Owns a kayak\n- {PLANT}"
    plan = plan_of(store, listed)
    assert [item.codes for item in plan.items] == [["turned-down"], ["waiting"], []]
    (tea,) = import_memories(store, plan)
    assert (import_memories(store, plan), plan_of(store, listed).ticked()) == ([], [])
    store.undo_import(tea.id, yes(tea))
    assert (store.catalog.count_usable(), len(plan_of(store, listed).ticked())) == (0, 1)


def test_the_consent_covers_every_ticked_word(store):
    ticked = plan_of(store, "- Likes tea").ticked()
    with pytest.raises(WordsChanged):
        store.import_memories([Memory("x", PLANT), *ticked], mint_consent(*import_subject(ticked)))
