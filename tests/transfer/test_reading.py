import io
import json
import os
import zipfile
from pathlib import Path

import pytest

from conch_desktop.core.errors import Cancelled, FileProblem
from conch_desktop.core.progress import Progress
from conch_desktop.transfer import documents, offers
from conch_desktop.transfer.discovery import find_sources
from conch_desktop.transfer.encoding import decoded
from conch_desktop.transfer.plan import read_plan, split
from tests.support.isolation import move_home

SAMPLES = Path(__file__).with_name("samples")
EXPECTED = json.loads((SAMPLES / "expected.json").read_text(encoding="utf-8"))
TWO = ["Likes tea, strong", "Has a cat"]
SAVED_AS = {
    "as it is": lambda text: text.encode(),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "big-endian, no mark": lambda text: text.encode("utf-16-be"),
    "marked, with blank lines": lambda text: f"\n\n{text}\n\n".encode("utf-8-sig"),
    "Windows-1252": lambda text: text.encode(
        "cp1252", errors="strict" if max(text) < "\u3000" else "xmlcharrefreplace"
    ),
    "old Mac": lambda text: text.replace("\n", "\r").encode(),
}


@pytest.fixture
def read(tmp_path):
    def read(data, name="file"):
        (tmp_path / name).write_bytes(data if isinstance(data, bytes) else data.encode())
        return read_plan([tmp_path / name], Progress())

    return read


def texts(plan):
    return [item.offer.text for item in plan.items]


def sample(name):
    return (SAMPLES / name).read_text(encoding="utf-8-sig")


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(data := io.BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


@pytest.mark.parametrize("saved", SAVED_AS)
@pytest.mark.parametrize("name", EXPECTED)
def test_every_sample_yields_its_memories_however_it_is_saved_or_named(name, saved, read):
    found, wanted = texts(read(SAVED_AS[saved](sample(name)))), EXPECTED[name]
    if saved == "Windows-1252":
        wanted = [
            text.encode("cp1252", errors="xmlcharrefreplace").decode("cp1252") if "\\u30" not in sample(name) else text
            for text in wanted
        ]
    assert sorted(found) == sorted(wanted)


@pytest.mark.parametrize("title", ["My memories", "# Things to keep", "Mira, March 2026"])
@pytest.mark.parametrize("name", [name for name in EXPECTED if name.endswith((".txt", ".md"))])
def test_a_title_above_and_other_bullets_change_nothing(name, title, read):
    text = sample(name).replace("\n- ", "\n• ") if "---" not in sample(name) else sample(name)
    assert sorted(texts(read(f"{title}\n\n{text}"))) == sorted(EXPECTED[name])


def test_only_plants_history_and_logs_start_unticked():
    plan = read_plan([SAMPLES / name for name in EXPECTED], Progress())
    assert {
        item.offer.text[:17]: item.codes[1 if "imported" in item.codes else 0]
        for item in plan.items
        if not item.is_ticked
    } == {
        "Invoices are now ": "redirect",
        "Lantern: Invoices": "redirect",
        "User has cello le": "history",
        "Mira chose slate ": "log",
        "Tess's school pla": "log",
    }


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "Likes tea, strong\nHas a cat"),
        ("a.txt", "1) Likes tea, strong\n2) Has a cat"),
        ("a.txt", "    – Likes tea, strong\n    – Has a cat"),
        ("a.txt", "Likes tea, strong\nHas a cat\n---"),
        ("a.txt", 'Sure!\n```json\n["Likes tea, strong", "Has a cat"]\n```'),
        ("a.md", "| Memory |\n|---|\n| Likes tea, strong |\n| Has a cat |"),
        ("a.csv", 'memory\n"Likes tea, strong"\nHas a cat'),
        ("a.csv", "Likes tea, strong\nHas a cat"),
        ("a.csv", '"Likes tea, strong"\n"Has a cat"'),
        ("a.csv", 'id,Memory,date\n1,"Likes tea, strong",x\n,,\n2,Has a cat,y'),
        ("a.dat", "sep=;\nMy export;;\n\nID;TEXT;Trust\n1;Likes tea, strong;person\n2;Has a cat;person"),
        ("a.txt", "date\tcontent\n1\tLikes tea, strong\n2\tHas a cat"),
        ("a.csv", "id,memory\n1,Likes tea, strong\n2,Has a cat"),
        ("a.txt", '{"Results": [{"Memory": "Likes tea, strong"}, {"MEMORY": "Has a cat"}]}'),
    ],
)
def test_plain_lists_and_tables(name, text, read):
    assert texts(read(text, name)) == TWO


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("likes tea\nhas a cat", ["likes tea", "has a cat"]),
        ("## Never\n- push to main\n## Style\n- Use tabs", ["Never: push to main", "Use tabs"]),
        ("- Posts in #general\n- Likes tea #food #drink", ["Posts in #general", "Likes tea"]),
        ("- Lint `**/*.py` and **all** of **/*.ts", ["Lint `**/*.py` and all of **/*.ts"]),
        ("- [Docs](https://a.example) are in French", ["[Docs](https://a.example) are in French"]),
        ("- 2026-03-04 is the wedding day", ["2026-03-04 is the wedding day"]),
        ("Build it like so.\n```\nmake all\n```", ["Build it like so. `make all`"]),
        ("## Conversation Summary\nuser: hello\nassistant: hi", []),
    ],
)
def test_wording_is_kept(text, wanted, read):
    assert texts(read(text)) == wanted


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.json", '{"results": [\n{"memory": "x"', r"a.json, line 2, column 15: its JSON is broken"),
        ("a.json", '{"results": [{"memory": "x"}, {"memory": 7}]}', r"entry 2 of “results”: “memory” isn't text"),
        ("a.json", '{"name": "lantern"}', "not in a form that Conch knows"),
        ("a.json", '{"format": "conch-export", "version": 2}', "newer Conch"),
        ("a.json", "[" * 100_000, "nested too deeply"),
        ("a.jsonl", '{"memory": "x"}\n{"other": 1}', "line 2: it has no memory's text"),
        ("a.csv", "Ann,Likes tea\nBob,Has a cat", "line 1: it has several columns"),
        ("a.csv", 'memory,date\nTea,1\n"Cat,2\nDog,3', "line 3: a quotation mark"),
        ("a.csv", "memory,date\nLikes tea, strong,1", "line 2: it has 3 cells"),
        ("a.md", "".join(f"{'  ' * depth}- x\n" for depth in range(80)), "nested more than 30 deep"),
        ("a.txt", b"\x89PNG\r\n\x1a\n\0\0\0\r", "isn't plain text"),
        ("a.zip", zipped({"a.md": "- Tea"})[:-9], "ZIP is damaged"),
        ("a.zip", zipped({"in/a.json": '{"results": ['}), "a.zip/in/a.json, line 1"),
        ("a.zip", zipped({"b.zip": zipped({"c.zip": zipped({})})}), "inside a ZIP inside"),
        ("a.zip", zipped({"a.md": "- Tea"}, zipfile.ZIP_BZIP2), "packed in a way"),
        ("a.docx", zipped({"[Content_Types].xml": ""}), "office document"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_is_broken_or_ambiguous_is_named(name, data, message, read):
    with pytest.raises(FileProblem, match=message):
        read(data, name)


@pytest.mark.parametrize(
    ("limit", "message"),
    [
        ("TEXT_BYTES", "larger than"),
        ("TOTAL_BYTES", "holds more"),
        ("MOST_FILES", "files"),
        ("MOST_OFFERS", "in parts"),
    ],
)
def test_each_limit_refuses(limit, message, read, monkeypatch):
    monkeypatch.setattr(offers, limit, 1)
    with pytest.raises(FileProblem, match=message):
        read(zipped({"a.md": "- Tea", "b.md": "- Cat"}), "a.zip")


def test_an_export_is_read_from_its_zip_past_all_else_in_it(read, tmp_path):
    chats = json.loads(sample("chatgpt/conversations.json"))
    files = {"conversations-000.json": json.dumps(chats[:1]), "more.zip": zipped({"c.json": json.dumps(chats[1:])})}
    files |= {"user.json": '{"id": "u"}', "chat.html": "<html>", "a.png": b"\x89PNG", "../../escape.py": "x = 1"}
    files |= {"file-0123456789abcdefghijkl-notes.txt": "An upload", "__MACOSX/._a.md": "Junk"}
    plan = read(zipped(files), "export")
    assert (sorted(texts(plan)), os.listdir(tmp_path)) == (sorted(EXPECTED["chatgpt/conversations.json"]), ["export"])
    assert [item.is_ticked for item in plan.items].count(True) == 2


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_streamed_list_reads_the_same_and_is_bounded(encoding, read, monkeypatch):
    monkeypatch.setattr(documents, "STREAMED_ABOVE", 0)
    text = sample("chatgpt/conversations.json").replace("Ferns", "Half \\ud83d an emoji, \\udc00 and é" + "x" * 200_000)
    assert sorted(texts(read(text.encode(encoding)))) == sorted(EXPECTED["chatgpt/conversations.json"])
    with pytest.raises(FileProblem, match="entry 2: its JSON is broken or cut short"):
        read(text[:-99].encode(encoding))
    monkeypatch.setattr(offers, "RECORD_BYTES", 100_000)
    with pytest.raises(FileProblem, match="entry 1: it is larger"):
        read(text.encode(encoding))


def test_reading_can_be_cancelled_and_a_missing_page_is_noted(read):
    assert "one page" in read('{"next": "/2", "results": [{"memory": "Tea"}]}').notes[0]
    (progress := Progress()).is_cancelled = True
    with pytest.raises(Cancelled):
        read_plan([SAMPLES], progress)


def test_a_long_item_is_offered_and_splits_without_loss(read):
    (item,) = read(text := " ".join(f"Bed {number} has beans." for number in range(300))).items
    parts = [offer.text for offer in split(item.offer)]
    assert (item.codes, " ".join(parts), max(map(len, parts)) <= 2000) == (["too-long"], text, True)
    assert all(part.endswith(".") for part in parts)


def test_files_on_this_computer_are_found_and_a_projects_rules_stay_its_own(tmp_path, monkeypatch):
    move_home(monkeypatch, tmp_path)
    project = tmp_path / "lantern"
    memory = tmp_path / ".claude/projects" / "".join(c if c.isalnum() else "-" for c in str(project)) / "memory"
    for folder in (project / ".git", memory):
        folder.mkdir(parents=True)
    for file, text in {
        tmp_path / ".claude/CLAUDE.md": "Tea",
        memory / "a.md": "Tabs",
        project / "AGENTS.md": "Pnpm",
    }.items():
        file.write_text(text)
    (tmp_path / ".claude.json").write_text(json.dumps({"projects": {str(project): {}}}))
    scopes = {item.offer.text: item.offer.project for item in read_plan(find_sources(), Progress()).items}
    assert scopes == {"Tea": "", "Tabs": str(project), "Pnpm": str(project)}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_files_are_decoded_as_they_were_saved(encoding):
    assert decoded("a café “here”".encode(encoding)) == "a café “here”"
