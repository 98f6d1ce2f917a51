"""One odd file never costs the rest, and an export with no memories says where they are."""

import asyncio
import json

import pytest

from conch_desktop.core.errors import FileProblem
from conch_desktop.core.progress import Progress
from conch_desktop.transfer.plan import plan_for, read_plan
from tests.transfer.test_as_people_write import pasted, saved
from tests.transfer.test_reading import texts, zipped


def chat(content, time=1e9, **more):
    return {"update_time": time, "mapping": {"a": {"message": {"content": content, **more}}}}


LISTED = json.dumps([chat({"model_set_context": "1. Rows"})])
NO_MEMORIES = json.dumps([chat({"parts": ["Hello"]})])
MANIFEST = '{"data_files": [{"filename": "memories-000.zip", "export_url": "https://files.example/1"}]}'


@pytest.fixture(params=["folder", "zip"])
def bring(request, tmp_path):
    def bring(files):
        if request.param == "zip":
            return saved(tmp_path / "all.zip", zipped(files))
        for name, content in files.items():
            (file := tmp_path / "all" / name).parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_plan([tmp_path / "all"], Progress())

    return bring


def ticks(plan):
    return {item.offer.text: item.is_ticked for item in plan.items}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("b.json", '[{"memory": "Half"}, {"memory": 7}]'),
        ("b.csv", "Tea,1\nCat,2"),
        ("b.zip", zipped({"c.md": "- Tea"})[:-9]),
        ("b.md", "“Zoë”".encode() + b"\xff"),
    ],
)
def test_an_odd_file_is_named_and_the_rest_is_read(name, content, bring):
    plan = bring({"a.md": "- Rows", name: content, "c.md": "- Sings"})
    (note,) = plan.notes
    assert (texts(plan), note.startswith("Left out: "), name in note) == (["Rows", "Sings"], True, True)


def test_a_fence_left_open_ends_with_its_file(bring):
    plan = bring({"a.md": "<!--\n-->\n- Rows\n\n```sh\nmake\n\n- Hidden", "b.md": "- Sings"})
    (note,) = plan.notes
    assert (texts(plan), note.startswith("a.md, line 5: a code block")) == (["Rows", "Sings"], True)


def test_other_files_in_an_export_are_neither_ticked_nor_errors(bring):
    others = {"bills/a.csv": "May,20\nJune,20", "uploads/a.txt": "Whisk the eggs", "a.json": '["Dark mode"]'}
    plan = bring({"conversations.json": LISTED, "b.json": "{'a': 1", "my memories.txt": "Sings", **others})
    assert (ticks(plan), plan.notes) == ({"Rows": True, "Sings": True, "Whisk the eggs": False, "Dark mode": False}, [])


def test_an_export_inside_an_export_is_known(tmp_path):
    files = {"Chats/all.zip": zipped({"c.json": LISTED}), "Profile/a.txt": "Pays by card"}
    assert ticks(saved(tmp_path / "a.zip", zipped(files))) == {"Rows": True, "Pays by card": False}


def test_an_export_in_a_folder_of_notes_leaves_them_ticked(tmp_path):
    (tmp_path / "a.zip").write_bytes(zipped({"conversations.json": LISTED}))
    (tmp_path / "b.md").write_text("- Sings")
    assert ticks(read_plan([tmp_path], Progress())) == {"Rows": True, "Sings": True}


@pytest.mark.parametrize(
    ("files", "advice"),
    [
        ({"conversations.json": NO_MEMORIES, "a.csv": "May,20\nJune,20", "a.md": "An upload"}, "Manage memories"),
        ({"conversations.json": '[{"uuid": "1", "chat_messages": []}]'}, "memories.json"),
        ({"manifest.json": MANIFEST}, "memories.json"),
        ({"Takeout/Gemini/a.txt": "An upload"}, "Saved info"),
        ({"conversations.json": "[]"}, "memory page"),
    ],
)
def test_an_export_with_no_memories_says_where_they_are(files, advice, bring):
    plan = bring(files)
    (note,) = plan.notes
    assert (advice in note, plan.ticked()) == (True, [])


def test_the_memories_of_a_project_in_claude_keep_its_name(bring):
    projects = [{"uuid": "abcdef12", "name": "Kiosk", "prompt_template": ""}]
    memories = [{"project_memories": {"abcdef12": "It ships in May."}}]
    plan = bring({"memories.json": json.dumps(memories), "projects.json": json.dumps(projects)})
    assert (ticks(plan), plan.notes) == ({"Kiosk: It ships in May.": True}, [])


def test_the_window_is_given_that_advice(store):
    with pytest.raises(FileProblem, match=r"found no memories.*memories\.json"):
        asyncio.run(plan_for(store, [MANIFEST], Progress()))


def test_broken_chats_in_an_export_are_still_named(bring):
    with pytest.raises(FileProblem, match=r"conversations\.json, line 1"):
        bring({"conversations.json": LISTED[:-9], "chat.html": "<html>"})


def test_only_the_latest_custom_instructions_are_ticked():
    typed = {"user_context_message_data": {"about_model_message": "Be brief\nUse miles"}}
    chats = [
        chat({"user_profile": "A preface:\n```Is a cooper.```"}, 1e9),
        chat({}, 1.1e9, metadata=typed),
        chat({"model_set_context": "1. Rows"}, 1.2e9),
    ]
    assert ticks(pasted(json.dumps(chats))) == {
        "Is a cooper.": False,
        "Be brief": True,
        "Use miles": True,
        "Rows": True,
    }


@pytest.mark.parametrize("line", ["Likes the café", "It’s raining", "Vit à Gand", "Любит чай"])
def test_what_a_damaged_byte_garbles_is_not_ticked(line, tmp_path):
    plan = saved(tmp_path / "a.md", f"- {line}\n- Rows".encode() + b"\xe9 daily")
    assert "garbled" in plan.items[0].codes


def test_real_letters_are_not_taken_for_garbled(tmp_path):
    plan = saved(tmp_path / "a.md", "- „Gruß“ an SÃO JOÃO, à Åre…\n- “Café”, IRMÃ E MÃE".encode("cp1252"))
    assert [item.codes for item in plan.items] == [[], []]
