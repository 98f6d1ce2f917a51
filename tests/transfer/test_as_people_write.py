import time

import pytest

from conch_desktop.core.errors import FileProblem
from conch_desktop.core.progress import Progress
from conch_desktop.transfer import documents, offers
from conch_desktop.transfer.gathering import Gathering
from conch_desktop.transfer.plan import read_plan
from tests.transfer.test_reading import EXPECTED, sample, texts, zipped

TWO = ["Likes tea", "Has a cat"]
AS_JSON = '[{"memory": "Likes tea"}, {"memory": "Has a cat"}]'


def pasted(text):
    return read_plan([text], Progress())


def saved(path, data):
    path.write_bytes(data if isinstance(data, bytes) else data.encode())
    return read_plan([path], Progress())


@pytest.mark.parametrize(
    "marker",
    ["-", "*", "1.", "1 - ", "a) ", "-\xa0", "\uf0b7\t", "[5 Jan 2026] - ", "[date unknown] - ", "**[2026-01-02]** - "],
)
def test_markers_and_dates_are_removed(marker):
    assert texts(pasted(f"{marker}Likes tea\n{marker}Has a cat")) == TWO


@pytest.mark.parametrize(
    "text",
    [
        "Likes tea\n\xa0\nHas a cat",
        "Likes\xa0tea\u2028Has a cat",
        "- Likes tea\nHas a cat",
        "1. Likes tea\n* Has a cat",
        "Sure! Here's what I remember about you:\n\n1. Likes tea\n2. Has a cat\n\nLet me know if I missed anything.",
        "Here is everything.\n```\n[2026-01-02] - Likes tea\n[unknown] - Has a cat\n```\n- I can't see old chats",
        "```\n- 2026-01-02 - Likes tea\n- 2026-01-03 - Has a cat",
        "```csv\nid,memory\n1,Likes tea\n2,Has a cat\n```",
        "# Me\n\nLikes tea\n```\nAdd the thing\n```\nHas a cat",
        '# Me\n\nLikes tea\n```json\n{\n"a": 1\n}\n```\nHas a cat',
        "# Me\n- Likes tea\n```csv\nid,text\n1,example\n```\n- Has a cat",
        "> [!NOTE]\n> Likes tea\n\n[![CI](a.svg)](b)\n\n- [Pets](#pets)\n- Has a cat",
        "My notes\n\n# What Conch knows \n\n• Likes tea\n\nHas a cat",
        f"// exported today\n{AS_JSON}",
        '{"results": [{"memory": "Likes tea", "role": "user"}, {"memory": null, "text": "Has a cat"}]}',
    ],
)
def test_layout_changes_nothing(text):
    assert texts(pasted(text)) == TWO


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("## Don'ts\n- Use any\n- Don't log\n## Do\n- Test", ["Don'ts: Use any", "Don't log", "Test"]),
        ("## ❌ Never\n### Git\n- Force push\n## Style\n- Tabs", ["Never: Force push", "Tabs"]),
        ("## Things to avoid\n\nMocks.", ["Things to avoid: Mocks."]),
        ("Do not edit any of these files:\n- a.py", ["Do not edit any of these files: a.py"]),
        ("- Use tabs\n**Never:**\n- use var\n\nTests are quick.", ["Use tabs", "Never: use var", "Tests are quick."]),
        ("Allergic to:\n- Nuts\n- Figs", ["Allergic to: Nuts", "Allergic to: Figs"]),
        ("| Do | Don't |\n|-|-|\n| | var |\n| `a | b` | c |", ["Don't: var", "Do: `a | b`; Don't: c"]),
        ("- Ports\n\n  | App | Port |\n  |-|-|\n  | Web | 80 |", ["Ports\n- App: Web; Port: 80"]),
        ("# Me\n\n---\nName: Mira\n\n- Likes tea\n\n---", ["Name: Mira", "Likes tea"]),
        ("# Day\n[[2026-01-02]] was wet", ["[[2026-01-02]] was wet"]),
        ("**NEVER push to main**\n\n- Tabs", ["NEVER push to main", "Tabs"]),
    ],
)
def test_an_item_keeps_what_gives_it_its_meaning(text, wanted):
    assert texts(pasted(text)) == wanted


@pytest.mark.parametrize(
    ("marker", "lines"),
    [
        ("", ["My name is Mira", "Likes tea.", "Has a cat."]),
        ("", ["Rent is 1,000", "Pay is 50,000", "Debt is 2,000"]),
        ("", ["Likes tea;", "Has a cat;", "Runs;"]),
        ("- ", ["Comments open with <!-- here", "Use tabs", "Arrows --> are fine"]),
        ("- ", ["The brand is red #ff0000", "Channels: #dev #ops", "Ping #oncall"]),
        ("- ", ["[STYLE](STYLE.md) must be followed", "Evidence: always cite it"]),
        ("", ["Likes tea", "Favourite assistant: Claude"]),
    ],
)
def test_nothing_is_lost_to_a_likeness(marker, lines):
    assert texts(pasted("\n".join(marker + line for line in lines))) == lines


@pytest.mark.parametrize("title", ["# Export\n\n", "NOTES\n=====\n"])
@pytest.mark.parametrize("name", EXPECTED)
def test_a_title_and_trailing_spaces_change_no_item_or_tick(name, title):
    def items(text):
        return [(item.offer.text, item.is_ticked) for item in pasted(text).items]

    assert items(title + sample(name).replace("\n", "  \n")) == items(sample(name))


def test_a_guessed_title_is_told():
    plan = pasted("Vegetarian\n\nLikes tea.\n\nHas a cat.")
    assert (len(plan.items), plan.notes) == (2, ["Taken for a title, and left out: “Vegetarian” (Pasted text)"])


def test_json_below_a_title_is_found_in_a_zip_and_streamed(tmp_path, monkeypatch):
    monkeypatch.setattr(documents, "STREAMED_ABOVE", 0)
    assert texts(saved(tmp_path / "a.zip", zipped({"a.json": f"My export\n{AS_JSON}".encode("utf-16")}))) == TWO


@pytest.mark.parametrize(
    "text",
    [
        "Memories\nid,memory,date\n1,Likes tea,x\n2,Has a cat,y",
        "Memory:,Made at (UTC+1)\nLikes tea,1\nHas a cat,2",
        "memory,Status\nLikes tea,active\nSmokes,Deleted\nHas a cat,",
        "id;memory\n1;Likes tea\nid;memory\n2;Has a cat",
        'id, memory, date\n1, "Likes tea", "x" \n2, "Has a cat", y',
        "id|memory\n1|Likes tea\n2|Has a cat",
        "Likes tea;;\nHas a cat;;",
    ],
)
def test_tables_as_spreadsheets_save_them(text, tmp_path):
    assert texts(saved(tmp_path / "a.csv", text)) == TWO


def test_a_memory_is_not_taken_for_a_header(tmp_path):
    plan = saved(tmp_path / "a.csv", 'memory\nTea\n"Keeps books, notes"\n"Cats, two"')
    assert texts(plan) == ["Tea", "Keeps books, notes", "Cats, two"]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.json", "{'results': [{'memory': 'Tea'}]}", "line 1, column 2: its JSON is broken"),
        ("a.json", 'Title\n\n{"results": [', "line 3, column 14: its JSON is broken"),
        ("a.csv", "id,memory\n1,Tea\nCat", "line 3: it has 1 cells"),
        ("a.csv", "Export\nTea,1\nCat,2", "line 2: it has several columns"),
        ("a.csv", "1,Tea,note\n2,Cat,fact", "line 1: it has several columns"),
    ],
)
def test_what_would_be_misread_is_named(name, text, message, tmp_path):
    with pytest.raises(FileProblem, match=message):
        saved(tmp_path / name, text)


@pytest.mark.parametrize("text", ["- Tea\n" * 9, "|a|b|\n|-|-|\n|c|d|\n|e|f|"])
@pytest.mark.parametrize("limit", ["TEXT_LINES", "MARKDOWN_TOKENS"])
def test_many_small_parts_are_refused(limit, text, monkeypatch):
    monkeypatch.setattr(offers, limit, 2)
    with pytest.raises(FileProblem, match="in parts"):
        pasted(text)


@pytest.mark.parametrize("piece", [" ", "\t", "[", "*", "<!--", "-a: b\n", '": ', "![a](b)"])
def test_a_long_run_takes_no_long_time(piece):
    began = time.process_time()
    Gathering(Progress()).read_text("Tea.\n\n---\n" + piece * (50_000 // len(piece)) + "x")
    assert time.process_time() - began < 5
