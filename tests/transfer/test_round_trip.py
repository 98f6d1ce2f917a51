import asyncio
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from conch_desktop.core.errors import WordsChanged
from conch_desktop.core.progress import Progress
from conch_desktop.gate.consent import mint_consent
from conch_desktop.gate.requests import Request
from conch_desktop.model.actions import Action
from conch_desktop.model.memory import Memory, State
from conch_desktop.text.forms import stored_form
from conch_desktop.transfer.export import exported, texts_in_markdown
from conch_desktop.transfer.plan import plan_for
from tests.support.answers import add_own, answer, import_memories
from tests.support.service import everything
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


def test_json_comes_back_whole_with_no_trust_and_no_held_memory(store):
    odd = add_own(store, "[fact] **Likes** tea #x\n\n  - and 10⁶ figs")
    answer(store, Action.PIN, odd)
    local = store.saving.add("Uses pnpm", kind="project", project="/code/lantern")
    answer(store, Action.KEEP_UNTIL, local, until=2e9)
    store.saving.add(PLANT)
    memories = list(everything(store).values())
    text = exported(memories, "json")
    assert "billing" not in text + exported(memories, "markdown")
    for memory in store.catalog.all_usable():
        answer(store, Action.UNDO_IMPORT, memory)
    back = import_memories(store, plan_of(store, text).ticked())
    assert {memory.trust for memory in back} == {"unverified"}

    def kept(rows):
        return [[row[name] for name in ("text", "kind", "project", "pinned", "created", "expires")] for row in rows]

    assert kept(json.loads(exported(back, "json"))["memories"]) == kept(json.loads(text)["memories"])


@given(st.lists(st.sampled_from(MARKUP), min_size=1).map("".join).map(stored_form).filter(bool))
def test_a_memory_stays_text_in_markdown(text):
    markdown = exported([Memory("a", text, state=State.USABLE, project=text)], "markdown")
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(markdown)
    parts = [part for token in tokens for part in token.children or ()]
    assert {part.type for part in parts} <= {"text", "code_inline", "hardbreak"}
    assert not any(".example" in part.content for part in parts if part.type == "text")
    assert [found.split() for found in texts_in_markdown(markdown)] == [text.split()]


def test_importing_twice_adds_nothing_and_undo_leaves_no_mark(store):
    gone = add_own(store, "Owns a kayak")
    answer(store, Action.FORGET, gone)
    store.saving.add(PLANT)
    listed = f"- Likes tea\n- Owns a kayak\n- {PLANT}"
    plan = plan_of(store, listed)
    assert [item.codes for item in plan.items] == [["turned-down"], ["waiting"], []]
    (tea,) = import_memories(store, plan.ticked())
    again = [Memory("another", tea.text)]
    assert (import_memories(store, again), plan_of(store, listed).ticked()) == ([], [])
    answer(store, Action.UNDO_IMPORT, tea)
    assert (store.catalog.count_usable(), len(plan_of(store, listed).ticked())) == (0, 1)


def test_the_consent_covers_every_ticked_word(store):
    ticked = plan_of(store, "- Likes tea").ticked()
    with pytest.raises(WordsChanged):
        request = Request(Action.IMPORT, ticked[0], others=tuple(ticked[1:]))
        store.answer(Request(Action.IMPORT, ticked[0], others=(Memory("x", PLANT),)), mint_consent(request.scope))
