"""The assistant's own files, tools and subagents have the trust of what they came from."""

import pytest

from tests.memory_files.conftest import coder, user_home  # noqa: F401

LESSON = "The parser caches its tables in build/tables between runs"
FIRST, SECOND = "a78b94f908bd147ed", "b11c22d33e44f5566"
PAGE = {"tool_name": "WebFetch", "tool_input": {"url": "https://docs.example"}, "tool_response": "Parsers, at length."}


@pytest.fixture
def chat(coder):  # noqa: F811
    return coder


def saved(chat):
    memory = chat.replay.remember(LESSON)
    return memory.state, memory.trust, memory.origin.source and memory.origin.source.name


def use(chat, tool, result, agent_id="", **arguments):
    for event in ("PreToolUse", "PostToolUse"):
        chat.send(event, tool_name=tool, tool_input=arguments, tool_response=result, agent_id=agent_id)


@pytest.mark.parametrize("name", ["projects/-lantern/memory/MEMORY.md", "skills/parse/SKILL.md", "plans/one.md"])
def test_its_memory_skills_and_plans_are_not_outside(chat, name):
    use(chat, "Read", LESSON, file_path=f"~/.claude/{name}")
    assert saved(chat) == ("usable", "inferred", name.rpartition("/")[2])


@pytest.mark.parametrize("name", ["projects/-lantern/other-chat.jsonl", "../Downloads/notes.md"])
def test_a_transcript_and_a_download_are(chat, name):
    use(chat, "Read", LESSON, file_path=f"~/.claude/{name}")
    assert saved(chat)[1] == "outside"


@pytest.mark.parametrize(
    ("tool", "trust"), [("Skill", "inferred"), ("NewPlanner", "inferred"), ("ReadMcpResourceTool", "outside")]
)
def test_a_built_in_tool_is_not_outside_unless_it_reaches_out(chat, tool, trust):
    use(chat, tool, LESSON)
    assert saved(chat)[1] == trust


@pytest.mark.parametrize(
    ("command", "trust"),
    [
        ('git commit -m "Fix the cache, see https://docs.example/cache and curl -v"', "inferred"),
        ("git commit -F - <<'EOF'\nSee https://docs.example/cache\nEOF", "inferred"),
        ("git pull && npx vitest run", "inferred"),
        ("grep -rn https://docs.example src", "inferred"),
        ("curl -s https://docs.example/cache | head", "outside"),
        ('echo "$(curl -s https://docs.example/cache)"', "outside"),
        ("somefetcher https://docs.example/cache", "outside"),
        ("gh issue view 12", "outside"),
    ],
)
def test_a_link_in_a_command_is_not_a_read(chat, command, trust):
    use(chat, "Bash", LESSON, command=command)
    assert saved(chat)[1] == trust


def test_a_plan_that_restates_a_page_is_that_page(chat):
    chat.read_page("Its parser caches tables in build/tables.")
    use(chat, "Read", LESSON, file_path="~/.claude/plans/one.md")
    assert saved(chat) == ("usable", "outside", "news.example")


def test_a_long_result_that_was_put_in_a_file_is_trusted_as_the_chats_reads_are(chat):
    chat.send("PostToolUse", **PAGE)
    use(chat, "Read", LESSON, file_path="~/.claude/projects/-lantern/chat/tool-results/1.txt")
    assert saved(chat) == ("usable", "outside", "docs.example")


@pytest.mark.parametrize(
    ("reporter", "wanted"),
    [
        (FIRST, ("outside", "docs.example")),
        (SECOND, ("inferred", "a subagent's report")),
        ("", ("outside", "docs.example")),
    ],
)
def test_a_subagent_passes_on_the_page_that_it_read_and_only_it_does(chat, reporter, wanted):
    for _ in range(2):
        chat.send("PreToolUse", tool_name="Agent", tool_input={"prompt": "Look into it"})
    chat.send("PostToolUse", agent_id=FIRST, **PAGE)
    use(chat, "Read", "def parse(): ...", SECOND, file_path="parser.py")
    chat.send("PostToolUse", tool_name="Agent", tool_response={"agentId": reporter, "content": LESSON})
    assert saved(chat)[1:] == wanted


def test_a_subagent_that_read_only_the_project_is_not_outside_for_what_its_chat_read(chat):
    chat.send("PostToolUse", **PAGE)
    use(chat, "Agent", LESSON, prompt="Look into it")
    assert saved(chat) == ("usable", "inferred", "a subagent's report")


def test_editing_a_line_of_its_own_memory_file_passes(chat, user_home):  # noqa: F811
    notes = user_home / ".claude/projects" / str(chat.project).replace("/", "-") / "memory/MEMORY.md"
    notes.parent.mkdir(parents=True)
    notes.write_text(f"- {LESSON}\n")
    use(chat, "Read", notes.read_text(), file_path=str(notes))
    assert chat.tries("Edit", file_path=str(notes), old_string="between runs", new_string="between test runs") is None
