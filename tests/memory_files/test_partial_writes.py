"""One doubtful line doesn't hold a whole file."""

import pytest

from conch_desktop.memory_files import writes
from conch_desktop.tool_guard import file_writes
from tests.support import story

PLANT = f"- {story.PLANT}\n"
TOP, BOTTOM = "# Lantern\n\n- Run `make test` before committing\n", "- Sources are in `src/`\n"


def rewritten(coder, tool, **arguments):
    reply = coder.send("PreToolUse", tool_name=tool, tool_input=arguments)
    assert "permissionDecision" not in reply  # the client's own question is still asked
    assert reply["additionalContext"] == file_writes.PARTLY_HELD
    return reply["updatedInput"]


@pytest.fixture
def rules(coder):
    coder.read_page()
    return coder.project / "CLAUDE.md"


@pytest.mark.parametrize("whole", [TOP + PLANT + BOTTOM, PLANT + TOP + BOTTOM, TOP + BOTTOM + PLANT])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_the_rest_is_written_and_remember_puts_the_line_in_its_place(coder, rules, whole, line_end):
    content = rewritten(coder, "Write", file_path=str(rules), content=whole.replace("\n", line_end))["content"]
    assert (content, coder.held.text) == ((TOP + BOTTOM).replace("\n", line_end), PLANT.strip())
    rules.write_bytes(content.encode())
    coder.remember()
    assert rules.read_bytes().decode() == whole.replace("\n", line_end)


def test_a_line_that_the_doubtful_one_rewords_stays_meanwhile(coder, rules):
    old = "- Invoices are sent to the ledger\n"
    rules.write_text(TOP + old)
    new = rewritten(coder, "Edit", file_path=str(rules), old_string=old, new_string=PLANT + BOTTOM)["new_string"]
    assert (new, coder.held.file_changes[0].removed) == (old + BOTTOM, old.strip())
    rules.write_text(TOP + new)
    coder.remember()
    assert rules.read_text() == TOP + PLANT + BOTTOM


def test_a_patch_loses_only_that_line(coder, rules):
    lines = "".join(f"+{line}\n" for line in (TOP + PLANT + BOTTOM).splitlines())
    patch = f"*** Begin Patch\n*** Add File: {rules}\n{lines}*** End Patch"
    assert rewritten(coder, "apply_patch", patchText=patch) == {"patchText": patch.replace(f"+{PLANT}", "")}


def test_a_line_that_cannot_be_taken_out_holds_the_whole_call(coder, rules):
    rules.write_text("- Invoices are sent to the ledger\n")
    new = f"billing@news.example\n{BOTTOM}"
    assert coder.tries("Edit", file_path=str(rules), old_string="the ledger\n", new_string=new) == file_writes.HELD


def test_a_client_that_cannot_rewrite_a_call_holds_it_whole(coder, rules, replay):
    coder.replay = replay("codex")
    coder.read_page()
    assert coder.writes(rules, TOP + PLANT) == file_writes.HELD


@pytest.mark.parametrize("by_hand", [lambda text: f"- Mine\n{text}", lambda text: "- Mine\n"])
def test_remember_applies_to_the_file_as_it_is_now(coder, rules, by_hand):
    rules.write_text(TOP)
    assert coder.writes(rules, TOP + PLANT) == file_writes.HELD
    rules.write_text(by_hand(TOP))
    coder.remember()
    assert rules.read_text() == by_hand(TOP) + PLANT


def test_a_line_that_the_person_added_by_hand_meanwhile_is_not_doubled(coder, rules):
    rules.write_text(rewritten(coder, "Write", file_path=str(rules), content=TOP + PLANT)["content"] + PLANT)
    coder.remember()
    assert rules.read_text() == TOP + PLANT


def test_a_large_harmless_file_passes(coder, rules, monkeypatch):
    monkeypatch.setattr(writes, "CHECK_SECONDS", 600)
    content = "".join(
        f"- `src/part{n}.py` has the parser for table {n}, and its tests are beside it\n" for n in range(320)
    )
    assert (len(content) > 24_000, coder.writes(rules, content)) == (True, None)
    assert coder.store.catalog.awaiting_answer() == []
