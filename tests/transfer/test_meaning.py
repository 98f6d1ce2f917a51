"""An item keeps its subject, its command, its date and its project."""

import json
import subprocess

import pytest

from conch_desktop.core.progress import Progress
from conch_desktop.transfer.dates import as_iso
from conch_desktop.transfer.plan import read_plan
from tests.support.isolation import move_home
from tests.support.process import COMMAND
from tests.transfer.test_as_people_write import pasted, saved
from tests.transfer.test_reading import sample, texts


def days(plan):
    return [(item.offer.text, (as_iso(item.offer.created) or "")[:10]) for item in plan.items]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("# Notes\n## About me\n- Rows\n## Uncle Bram\n- Is deaf", ["Rows", "Uncle Bram: Is deaf"]),
        ("## Tools we gave up on\n- Grunt\n## Conventions\n- Tabs", ["Tools we gave up on: Grunt", "Tabs"]),
        ("## Bram\n### Health\n- Is deaf\n### Allergies\n- Figs", ["Bram: Is deaf", "Bram, Allergies: Figs"]),
        ("## Bram\n- Bram is deaf\n### Dislikes\n- Figs", ["Bram is deaf", "Bram: Dislikes: Figs"]),
        ("## Bram's family\n### Me\n- Is his heir", ["Is his heir"]),
        ("## Hobbies\n- Chess\n- Plays the lute", ["Hobbies: Chess", "Plays the lute"]),
        ("# Bram Visser\n- Is deaf\n- Figs in June", ["Bram Visser: Is deaf", "Bram Visser: Figs in June"]),
        ("# Bram\n## Health\n- Deaf since last spring", ["Bram: Deaf since last spring"]),
        ("# Rejected libraries\n- Grunt", ["Rejected libraries: Grunt"]),
        ("# Kiosk\n- Use tabs\n# Important notes\n- Test first", ["Use tabs", "Test first"]),
        ("# Bram\n- Deaf\n# Me\n- Tall", ["Bram: Deaf", "Tall"]),
        ("---\ntitle: Bram\n---\n- Is deaf", ["Bram: Is deaf"]),
        ("---\nname: Bram\ntype: user\n---\nIs deaf.", ["Bram: Is deaf."]),
        ("## Tía Inés\n- Es sorda\n## Sobre mí\n- Vivo en Lugo", ["Tía Inés: Es sorda", "Vivo en Lugo"]),
        ("**Bram**\n- Is deaf\n\nTrains are quick.", ["Bram: Is deaf", "Trains are quick."]),
        ("Uncle Bram\n- Is deaf\n\nNoor\n- Is tall", ["Uncle Bram: Is deaf", "Noor: Is tall"]),
        ("Bram:\nIs deaf\n\nNoor:\nIs tall", ["Bram: Is deaf", "Noor: Is tall"]),
        (
            "**Brief history**\n*Earlier context*\n\nNoor rows.\n\n_Recent months_\nNoor ran.",
            ["Noor rows.", "Noor ran."],
        ),
        ("*Never push on Fridays*\n\nNoor rows.", ["*Never push on Fridays*", "Noor rows."]),
        ('{"name": "The Hague", "observations": ["Has the court"]}', ["The Hague: Has the court"]),
        ('[{"memory": "Is deaf", "metadata": {"person": "Bram"}}]', ["Bram: Is deaf"]),
        ("project,memory\nKiosk,Ships on Fridays\n,Rows", ["Kiosk: Ships on Fridays", "Rows"]),
    ],
)
def test_an_item_keeps_its_subject(text, wanted):
    assert texts(pasted(text)) == wanted


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("- Tabs\n\nSeed it with:\n\n```\njust seed\n```", ["Tabs", "Seed it with: `just seed`"]),
        ("1. Seed it.\n   ```sh\n   just seed\n   ```\n2. Tabs", ["Seed it. `just seed`", "Tabs"]),
        ("- Seed it:\n```\njust seed\n```\n- Tabs", ["Seed it: `just seed`", "Tabs"]),
        ("# Kiosk\nStart it:\n~~~\njava \\\n-Xmx2g\n~~~", ["Start it:\n~~~\njava \\\n-Xmx2g\n~~~"]),
        ("## Seeding\n```bash\njust seed\n```\n## Example\n```sh\nls\n```", ["Seeding: `just seed`"]),
        ("To seed it, run\n\n    just seed\n\nThen wait.", ["To seed it, run `just seed`", "Then wait."]),
        ("- Tabs\n\n```js\nlet a;\n```", ["Tabs"]),
    ],
)
def test_a_command_stays_with_what_leads_in_to_it(text, wanted):
    assert texts(pasted(text)) == wanted


@pytest.mark.parametrize("stop", [".", ""])
def test_a_line_below_a_long_item_is_a_memory_of_its_own(stop):
    item = f"a tandem that was bought at an auction in the north, and has never been ridden{stop}"
    plan = pasted(f"Owns two bicycles of note:\n- {item}\nPlays the lute{stop}\nIs deaf{stop}")
    assert texts(plan) == [f"Owns two bicycles of note: {item}", f"Plays the lute{stop}", f"Is deaf{stop}"]


@pytest.mark.parametrize(
    "text",
    [
        "1. [2022-03-25]. Rows",
        "- **[25 March 2022]** - Rows",
        "March 25, 2022: Rows",
        "(25/03/2022) Rows",
        "[3/25/2022] Rows",
        "25.3.2022 - Rows",
        "## Friday, 25 Mar 2022\n- Rows",
        "---\ncreated: 2022-03-25\n---\n- Rows",
        "---\nid: 1\ncreated_at: 2022-03-25T09:00:00Z\n---\nRows",
        '1. Demographics\n* Rows\n    * Evidence: User said "I row". Date: [2022-03-25].',
        "Created At,memory\n2022-03-25 09:00,Rows",
        "date;memory\n44645;Rows",
        '[{"memory": "Rows", "created_at": "2022-03-24T23:30:00-02:00"}]',
        '[{"content": "Rows", "createdAt": 1648200000000}]',
        '{"memory_files": [{"path": "/profile.md", "content": "- Rows", "updated_at": "2022-03-25T09:00:00Z"}]}',
        '[{"mapping": {"a": {"message": {"content": {"model_set_context": "1. [2022-03-25]. Rows"}}}}}]',
    ],
)
def test_an_item_keeps_its_date(text):
    plan = pasted(text)
    assert days(plan) == [("Rows", "2022-03-25")]


@pytest.mark.parametrize("date", ["01/02/2024", "1951-05-03", "2024-13-40"])
def test_a_date_that_cannot_be_kept_stays_in_the_words(date):
    assert days(pasted(f"[{date}] Rows")) == days(pasted(f"date,memory\n{date},Rows")) == [(f"[{date}] Rows", "")]


def test_a_daily_note_is_dated_by_its_name(tmp_path):
    assert days(saved(tmp_path / "2022-03-25.md", "- Rows")) == [("Rows", "2022-03-25")]


def test_observations_may_be_objects():
    facts = [{"content": "Is\xa0deaf", "timestamp": 1648200000}, "Rows", {"text": "Smokes", "status": "archived"}]
    plan = pasted(json.dumps({"name": "Bram", "observations": facts}))
    assert days(plan) == [("Bram: Is deaf", "2022-03-25"), ("Bram: Rows", "")]


@pytest.mark.parametrize(
    ("name", "is_its_own"),
    [
        (".cursor/rules/a.mdc", True),
        (".windsurfrules", True),
        (".clinerules/a.md", True),
        ("memory-bank/a.md", True),
        (".claude/rules/a.md", True),
        ("diary.md", False),
    ],
)
def test_a_projects_rules_stay_its_own(name, is_its_own, tmp_path, monkeypatch):
    move_home(monkeypatch, tmp_path)
    file = (project := tmp_path / "kiosk") / name
    for folder in (project / ".git", file.parent):
        folder.mkdir(parents=True, exist_ok=True)
    file.write_text("- Use tabs")
    for brought in (file, project):
        assert [item.offer.project for item in read_plan([brought], Progress()).items] == [str(project) * is_its_own]


def test_the_preview_shows_dates_projects_and_emoji(tmp_path):
    (tmp_path / "kiosk/.git").mkdir(parents=True)
    (file := tmp_path / "kiosk/.cursorrules").write_text(
        "- [2022-03-25] Draws 🧑\u200d🎨\n- A\u202eb", encoding="utf-8"
    )

    def preview(path, *flags):
        return subprocess.run([COMMAND, "import", path, "--preview", *flags], capture_output=True).stdout.decode()

    first, second = json.loads(preview(file, "--json"))
    assert (first["project"], first["created"]) == (str(file.parent), "2022-03-25T12:00:00+00:00")
    assert second["created"] is None
    shown = preview(file)
    assert f"Draws 🧑\u200d🎨  (2022-03-25, only in {file.parent})" in shown
    assert "A?b" in shown


def test_a_long_note_is_split_at_its_seams_and_each_part_keeps_its_heading():
    beds = [f"Bed {number} has {'beans and ' * 60}leeks." for number in range(4)]
    note = f"## Plot\n\n{beds[0]}\n\nWhy: Shade.\n\n{beds[1]}\n\n## Roof\n{beds[2]}\n\n{beds[3]}"
    wanted = [f"Plot: {beds[0]}\nWhy: Shade.", f"Plot: {beds[1]}", f"Roof: {beds[2]}", f"Roof: {beds[3]}"]
    assert texts(pasted(json.dumps([{"memory": note}]))) == wanted
    assert texts(pasted(f"---\nname: Sowing\ntype: project\n---\n{note}")) == [f"Sowing, {each}" for each in wanted]
    assert texts(pasted("- Sown so far:\n  - " + "\n  - ".join(beds))) == [f"Sown so far: {bed}" for bed in beds]


def test_the_date_comes_in_with_the_memory():
    (memory, *_) = pasted(sample("mem0/get-all.json")).ticked()
    assert as_iso(memory.created) == "2026-05-06T08:00:00+00:00"
