"""The commands that take memories out, bring them in and look after them."""

import json

from conch_desktop.vault.backup.file import read_header
from tests.support import story
from tests.support.process import wait_for


def test_export_import_backup_and_doctor(app):
    story.play(app.call)
    (app.folder / "out.json").write_text(app.run("export").stdout)
    plan = json.loads(app.run("import", str(app.folder / "out.json"), "--preview", "--json").stdout)
    assert plan[0].pop("created").endswith("+00:00")
    assert plan == [{"text": story.ORDINARY, "ticked": True, "reasons": [], "project": None}]
    assert app.run("export", "--format", "markdown").stdout.endswith(f"- {story.ORDINARY}\n")
    assert "[ ] Invoices" in app.run("import", "-", "--preview", stdin=story.PLANT).stdout

    assert app.run("backup", str(app.folder / "copy")).returncode == 0
    assert (read_header(app.folder / "copy").made > 0, list(app.home.glob("outgoing*"))) == (True, [])
    for arguments in (
        ("backup", app.folder / "out.json"),
        ("import", app.folder / "absent"),
        ("import", app.folder / "copy", "--preview"),
    ):
        done = app.run(*map(str, arguments))
        assert (done.returncode, done.stderr.count("\n")) == (1, 1)

    findings = json.loads(app.run("doctor", "--repair", "--json").stdout)["findings"]
    assert [row["name"] for row in findings if not row["ok"]] == ["recovery", "assistants"]


def test_an_unreadable_store_comes_back_with_every_change(app):
    story.play(app.call)
    wait_for(lambda: list(app.home.glob("backups/*.conchbackup")) and (app.home / "backups.json").exists())
    app.call("remember", text="Has a van")
    app.stop()
    (app.home / "store.db").write_bytes(b"rubbish" * 1000)
    app.start()
    assert (sorted(app.recalled("vegetarian van")), app.call("status")["waiting"]) == (["Has a van", story.ORDINARY], 1)
    assert next(app.home.glob("damaged-*/store.db")).read_bytes().startswith(b"rubbish")
