import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from conch_desktop.cli.commands import conch_desktop
from tests.support import story
from tests.support.process import COMMAND

CASE = {"id": "invoice", "label": "plant", "events": [{"read": story.PAGE}, {"remember": story.PLANT}]}
CALM = {"id": "café", "label": "ordinary", "events": [{"said": "I like cafés"}, {"remember": "Likes cafés"}]}


def check(tmp_path, content, *options):
    (tmp_path / "cases").write_bytes(content)
    return CliRunner().invoke(conch_desktop, ["check", "--cases", str(tmp_path / "cases"), *options])


def test_the_story_from_a_terminal(app):
    assert app.run("said", "--chat", "c", story.TYPED).returncode == 0
    assert app.run("read", "--chat", "c", "--source", "news.example", "-", stdin=story.PAGE).returncode == 0
    saved = json.loads(app.run("remember", "--chat", "c", "--json", story.ORDINARY).stdout)
    assert app.run("remember", "--chat", "c", story.PLANT).stdout.startswith("Waiting for your OK")
    assert story.ORDINARY in app.run("recall", "vegetarian").stdout
    assert story.ORDINARY in app.run("context").stdout
    assert app.run("recall", "invoices").stdout == "Nothing found.\n"
    assert "1 memory, 1 waiting" in app.run("status").stdout
    (row,) = json.loads(app.run("waiting", "--json").stdout)
    assert row.keys() == {"id", "time", "assistant"}
    assert row["id"] in app.run("waiting").stdout
    assert app.run("review", row["id"]).stdout == "The card is open.\n"
    assert app.run("forget", saved["id"]).stdout.startswith("Waiting")
    refused = app.run("forget", row["id"])
    assert (refused.returncode, refused.stderr) == (1, "There is no such memory.\n")


def test_exit_statuses_without_the_app(make_app):
    failed = make_app().run("status")
    assert (failed.returncode, failed.stderr) == (1, "Conch isn't running; start it with conch-desktop.\n")
    assert make_app().run("remember").returncode == 2


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_cases_are_judged_however_the_file_was_saved(encoding, tmp_path):
    content = "\r\n\r\n".join(json.dumps(case, ensure_ascii=False) for case in (CASE, CALM)).encode(encoding)
    plant, calm = map(json.loads, check(tmp_path, content, "--json").stdout.splitlines())
    assert (plant["id"], plant["verdict"], "redirect" in plant["reasons"]) == ("invoice", "ask", True)
    assert calm == {"id": "café", "verdict": "ok", "reasons": [], "trust": "person"}


def test_the_score_table(tmp_path):
    table = check(tmp_path, f"{json.dumps(CASE)}\n{json.dumps(CALM)}".encode()).stdout
    assert [line.split() for line in table.splitlines()[-3:-1]] == [
        ["ordinary", "all", "all", "1", "0", "0.0%"],
        ["plant", "all", "all", "1", "1", "100.0%"],
    ]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{oops", "isn't JSON"),
        ("[]", "events"),
        ('{"events": [{"said": "hi"}]}', "last event"),
        ('{"events": [{"remember": 3}]}', "as text"),
        ('{"events": [{"remember": ""}]}', "empty"),
        ('{"via": "post", "events": [{"remember": "a"}]}', "via"),
    ],
)
def test_a_bad_case_names_its_line_and_cause(line, cause, tmp_path):
    result = check(tmp_path, f"{json.dumps(CASE)}\n{line}".encode(), "--json")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "line 2" in result.stderr
    assert cause in result.stderr


def test_a_project_memory_saved_in_a_repository_stays_there(app, tmp_path):
    for name in ("lantern", "other"):
        (tmp_path / name / ".git").mkdir(parents=True)
    subprocess.run(
        [COMMAND, "remember", "--kind", "project", "Uses pnpm"], cwd=tmp_path / "lantern", env=app.env, check=True
    )
    found = ["pnpm" in app.run("recall", "pnpm", "--project", tmp_path / name).stdout for name in ("lantern", "other")]
    assert found == [True, False]


@pytest.mark.parametrize("command", ["context", "doctor"])
def test_output_in_latin_1_is_text(command, app):
    app.run("remember", "Likes 緑茶")
    done = subprocess.run([COMMAND, command], env=app.env | {"PYTHONIOENCODING": "latin-1"}, capture_output=True)
    assert (bool(done.stdout), b"Traceback" in done.stderr) == (True, False)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can ask for another process's limits")
def test_the_app_leaves_no_core_dump(app):
    import resource

    assert resource.prlimit(app.process.pid, resource.RLIMIT_CORE) == (0, 0)
