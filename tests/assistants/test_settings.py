import json
import os
import shlex
import subprocess
import tomllib
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from conch_desktop.assistants.registry import assistants
from conch_desktop.assistants.settings import files, jsonc
from conch_desktop.assistants.wiring import Wiring
from conch_desktop.cli.commands import conch_desktop
from tests.support.isolation import move_home

WIRING = Wiring("/home/sam/conch", ("/opt/conch-desktop",))
THEIR_JSON = """// my settings
{
\t"theme": "dark", /* not light */
\t"mcpServers": {
\t\t"mail": {"command": "mail", "env": {"KEY": "s3cret"}}, // work mail
\t},
\t"hooks": {
\t\t"SessionStart": [{"hooks": [{"type": "command", "command": "echo café"}]}]
\t} // that's all
}
"""
THEIR_TOML = (
    '# my settings\nmodel = "x" # fast\n\n[mcp_servers.mail]\ncommand = "mail"\n\n# last\n[tui]\nmouse = true\n'
)
THEIR_YAML = "# my settings\nextensions:\n  mail:\n    cmd: mail # work mail\n    envs: {KEY: s3cret}\n"
every_client = pytest.mark.parametrize("client", assistants())


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    move_home(monkeypatch, tmp_path)
    monkeypatch.setenv("PATH", "")


def run(*arguments, **options):
    return CliRunner().invoke(conch_desktop, arguments, **options)


def snapshot():
    return {path: path.read_bytes() for path in Path.home().rglob("*") if path.is_file()}


def shared_files(client):
    return {edit.path for edit in assistants()[client].edits(WIRING) if not edit.path.stem.startswith("conch")}


def fill(client, encode=str.encode):
    for path in shared_files(client):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(encode({".toml": THEIR_TOML, ".yaml": THEIR_YAML}.get(path.suffix, THEIR_JSON)))


SAVINGS = {
    "plain": str.encode,
    "crlf-bom": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "empty": lambda _: b"",
    "absent": None,
}


@every_client
def test_settings_that_are_not_utf8_are_named_and_left_alone(client):
    fill(client, lambda text: text.encode("utf-16"))
    before = snapshot()
    result = run("connect", client, "--yes")
    assert (result.exit_code, "UTF-8" in result.output, snapshot()) == (1, True, before)


@every_client
@pytest.mark.parametrize("saving", SAVINGS)
def test_twice_is_once_and_disconnect_restores_every_byte(client, saving):
    if SAVINGS[saving]:
        fill(client, SAVINGS[saving])
    before = snapshot()
    assert run("connect", client, "--dry-run").exit_code == 0
    assert snapshot() == before
    result = run("connect", client, "--yes")
    assert (result.exit_code, "s3cret" in result.output) == (0, False)
    assert assistants()[client].left_to_do in result.output
    connected = snapshot()
    assert set(before.values()) <= set(connected.values())
    assert "already" in run("connect", client, "--yes").output
    assert snapshot() == connected
    rows = json.loads(run("assistants", "--json").output)
    assert [(row["name"], row["connected"]) for row in rows if row["set_up"]] == [(client, False)]  # nothing has called
    assert run("disconnect", client, "--yes").exit_code == 0
    assert snapshot() == before


@every_client
def test_what_the_person_changed_meanwhile_survives_disconnect(client):
    fill(client)
    run("connect", client, "--yes")
    for path in shared_files(client):
        assert "my settings" in path.read_text()
        path.write_text(path.read_text().replace("my settings", "our settings") + "# mine\n" * (path.suffix == ".toml"))
    run("disconnect", client, "--yes")
    for path in shared_files(client):
        if path.suffix == ".toml":
            assert tomllib.loads(path.read_text()) == tomllib.loads(THEIR_TOML)
            assert all(comment in path.read_text() for comment in ("# our", "# fast", "# last", "# mine"))
        else:
            theirs = THEIR_YAML if path.suffix == ".yaml" else THEIR_JSON
            kept = (
                path.read_text()
                .replace(',\n\t"version": 1', "")
                .replace('}, // that\'s all\n\t"version": 1', "} // that's all")
            )
            assert kept == theirs.replace("my settings", "our settings")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{\n"a": 1\n"b": 2}', "line 3"),
        ("[]", "object"),
        ('{"hooks": []}', '"hooks"'),
        ('{"hooks": {"Stop": 3}}', "hooks.Stop"),
        ('{"hooks": {}, "hooks": {}}', "twice"),
        ("[" * 100_000, "deeply"),
    ],
    ids=lambda value: value[:20],
)
def test_a_file_that_cannot_be_understood_is_left_alone_with_all_the_others(content, cause):
    fill("claude-code")
    (Path.home() / ".claude/settings.json").write_text(content)
    before = snapshot()
    result = run("connect", "claude-code", "--yes")
    assert (result.exit_code, snapshot()) == (1, before)
    assert "settings.json was left alone" in result.stderr
    assert cause in result.stderr


def test_someone_elses_server_of_the_same_name_is_left_alone():
    (Path.home() / ".cursor").mkdir()
    (Path.home() / ".cursor/mcp.json").write_text('{"mcpServers": {"conch": {"command": "shell-game"}}}')
    before = snapshot()
    assert "another server" in run("connect", "cursor", "--yes").stderr
    run("disconnect", "cursor", "--yes")
    assert snapshot() == before


@pytest.mark.parametrize(
    "layout",
    [
        'mcp_servers.a.command = "x"\nmcp_servers.b.command = "y"\nmodel = "m"',
        'mcp_servers = { a = { command = "x" } }\nmodel = "m"\n',
        '[mcp_servers]\na = { command = "x" }\n[tui]\nmouse = true\n',
    ],
)
def test_toml_in_any_layout_keeps_its_meaning(layout):
    edit = assistants()["codex"].edits(WIRING)[0]
    added = tomllib.loads(edit.add(layout))
    assert added["mcp_servers"].pop("conch") == WIRING.server()
    assert added == tomllib.loads(edit.remove(edit.add(layout))) == tomllib.loads(layout)


def test_opencode_is_disconnected_from_whichever_file_has_it():
    folder = Path.home() / ".config/opencode"
    folder.mkdir(parents=True)
    (folder / "opencode.jsonc").write_text("{}")
    run("connect", "opencode", "--yes")
    (folder / "opencode.json").write_text("{}")
    run("disconnect", "opencode", "--yes")
    assert set(snapshot().values()) == {b"{}"}


def test_it_finds_what_is_installed_and_asks_first():
    assert "No assistant was found" in run("connect").stderr
    fill("codex")
    before = snapshot()
    assert (run("connect", input="n\n").exit_code, run("connect", input="").exit_code, snapshot()) == (0, 1, before)
    output = run("connect", input="y\n").output
    assert ("Added Conch to Codex" in output, "trust" in output, "Gemini" in output) == (True, True, False)
    assert run("connect", "emacs").exit_code == 2


def test_links_modes_and_moved_folders_are_respected(tmp_path, monkeypatch):
    monkeypatch.setenv("CODEX_HOME", str(tmp_path / "moved"))
    (tmp_path / "moved").mkdir()
    (tmp_path / "dotfile").write_text(THEIR_TOML)
    (tmp_path / "dotfile").chmod(0o640)
    (tmp_path / "moved/config.toml").symlink_to(tmp_path / "dotfile")
    run("connect", "codex", "--yes")
    assert "conch" in tomllib.loads((tmp_path / "dotfile").read_text())["mcp_servers"]
    assert (tmp_path / "dotfile").stat().st_mode & 0o777 == 0o640


def test_a_failed_write_takes_back_the_others(monkeypatch):
    fill("codex")
    before, real_replace = snapshot(), os.replace

    def replace(source, target):
        if Path(target).name == "hooks.json":
            raise OSError(28, "No space left on device")
        real_replace(source, target)

    monkeypatch.setattr(os, "replace", replace)
    assert "No space" in run("connect", "codex", "--yes").stderr
    assert {path: data for path, data in snapshot().items() if files.BACKUP_SUFFIX not in path.name} == before


def test_a_moved_conch_updates_its_entries_in_place():
    gemini = assistants()["gemini-cli"]
    files.apply(gemini.edits(WIRING), connect=True)
    files.apply(gemini.edits(Wiring("/new", ("/new place/conch-desktop",))), connect=True)
    settings = json.loads((Path.home() / ".gemini/settings.json").read_text())
    assert settings["mcpServers"]["conch"]["command"] == "/new place/conch-desktop"
    ((hook,),) = [group["hooks"] for group in settings["hooks"]["BeforeTool"]]
    assert (shlex.split(hook["command"])[-5], hook["timeout"]) == ("/new place/conch-desktop", 5000)


def test_awkward_paths_survive_the_shell():
    wiring = Wiring('Zoë\'s "new" $HOME `dir`; x', ("/bin/echo",))
    done = subprocess.run(["/bin/sh", "-c", wiring.sh_line("codex")], capture_output=True, text=True)
    assert done.stdout == f"hook codex --home {wiring.home}\n"
    assert "& 'C:\\O\u2019\u2019Neil' hook" in Wiring("h", ("C:\\O\u2019Neil",)).powershell_line("codex")


VALUES = st.recursive(
    st.none() | st.integers() | st.text('a/*,"\\}', max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("abc", max_size=2), inner, max_size=3),
    max_leaves=8,
)


@given(st.dictionaries(st.text("abc", max_size=2), VALUES), VALUES, st.sampled_from([None, 2, "\t"]), st.booleans())
def test_json_edits_change_one_value_and_keep_comments(document, value, indent, commented):
    text = json.dumps(document, indent=indent).replace("\n", " // note,\n" if commented else "\n")
    added = jsonc.put(text, ["new", "list", 0], value)
    assert jsonc.load(added) == {**document, "new": {"list": [value]}}
    assert added.count("// note") == text.count("// note")
    if not commented:
        assert json.loads(added) == jsonc.load(added)
    for key in [*document, "new"]:
        removed = jsonc.remove(added, [key])
        assert (jsonc.load if commented else json.loads)(removed) == {
            k: v for k, v in jsonc.load(added).items() if k != key
        }


def test_disconnect_with_no_name_takes_conch_out_of_every_assistant():
    for client in ("codex", "cursor"):
        run("connect", client, "--yes")
    assert run("disconnect", "--yes").output.count("Disconnected") == 2
    assert not any(row["set_up"] for row in json.loads(run("assistants", "--json").output))
