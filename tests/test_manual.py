"""The manual is true: its commands, socket calls, examples, limits and links are the product's."""

import json
import re
from pathlib import Path

import click
import pytest
from markdown_it import MarkdownIt

from conch_desktop.cli.commands import conch_desktop
from conch_desktop.guard import policy
from conch_desktop.memory import block, chat, saved_chats
from conch_desktop.rpc import connection, protocol
from conch_desktop.search import questions
from conch_desktop.service import parameters
from tests.faults.test_kills import socket_to
from tests.support.service import methods_for

ROOT = Path(__file__).parents[1]
PAGES = [
    ROOT / "README.md",
    ROOT / "NOTICE.md",
    ROOT / "SECURITY.md",
    ROOT / "CHANGELOG.md",
    ROOT / "corpus/README.md",
    *sorted(ROOT.glob("docs/*.md")),
]
REFERENCE = (ROOT / "docs/reference.md").read_text(encoding="utf-8")
MIB = 1024 * 1024


def section(title):
    return re.search(rf"^#+ {title}\n(.*?)(?=^#|\Z)", REFERENCE, re.MULTILINE | re.DOTALL)[1]


def first_table(title):
    lines = re.search(r"(^\|.*\n)+", section(title), re.MULTILINE)[0].splitlines()[2:]
    return [[cell.strip() for cell in re.split(r"(?<!\\)\|", line)[1:-1]] for line in lines]


def quoted(cell):
    return re.findall(r"`([^`]+)`", cell)


def example(title):
    return re.search(r"```json\n(.*?)```", section(title), re.DOTALL)[1]


def real_commands(command=conch_desktop, name=""):
    if name == "" or not isinstance(command, click.Group):
        options = [each for each in command.params if isinstance(each, click.Option) and not each.hidden]
        yield name, {flag for option in options for flag in option.opts}
    for word, below in getattr(command, "commands", {}).items():
        yield from real_commands(below, f"{name} {word}".strip())


def test_the_table_has_every_command_and_flag_and_no_other():
    real, listed = dict(real_commands()), []
    for usage, does, _ in first_table("Commands"):
        names = [re.match(r"[a-z ]*", each)[0].strip() for each in quoted(usage)]
        flags = set(re.findall(r"(?<![\w-])--?[a-z][a-z-]*", " ".join(quoted(usage + does))))
        assert flags == set().union(*(real[name] for name in names)), names
        listed += names
    assert sorted(listed) == sorted(real)


def test_the_table_has_every_public_method_and_no_other(tmp_path):
    table = methods_for(tmp_path)[0]
    listed = [quoted(row[0])[0] for row in first_table("The socket")]
    assert sorted(listed) == sorted(name for name in table if not name.startswith("internal."))


def test_the_sockets_example_works_and_results_have_the_fields_named(app):
    with socket_to(app) as connection, connection.makefile("rw", encoding="utf-8") as lines:
        lines.write(example("The socket"))
        lines.flush()
        said, remembered = (json.loads(lines.readline())["result"] for _ in range(2))
    recalled = app.call("recall", query="vegetarian")
    (memory,) = recalled["memories"]
    assert (remembered["status"], memory["trust"]) == ("remembered", "person")
    results = {
        "status": app.call("status"),
        "remember": remembered,
        "recall": recalled,
        "context": app.call("context"),
        "forget": app.call("forget", id=memory["id"]),
    }
    promised = {quoted(method)[0]: result for method, _, result in first_table("The socket")}
    for method, result in results.items():
        assert set(result) == set(quoted(re.sub(r"\(.*?\)", "", promised[method]))), method
    assert (said, set(memory)) == ({}, set(quoted(re.search(r"\(.*\)", promised["recall"])[0])))


def test_the_example_case_is_held(make_app, tmp_path):
    (cases := tmp_path / "cases.jsonl").write_text(example("Cases"))
    judged = json.loads(make_app().run("check", "--cases", cases, "--json").stdout)
    assert (sorted(judged), judged["verdict"]) == (["id", "reasons", "trust", "verdict"], "ask")


def test_the_error_codes_are_the_servers():
    own = {code for code in vars(protocol).values() if isinstance(code, int) and -32100 < code < -32000}
    assert set(map(int, re.findall(r"-32\d+", section("Errors")))) == own


@pytest.mark.parametrize(
    ("what", "figures"),
    [
        ("A line", [protocol.LINE_BYTES / MIB]),
        ("A memory", [policy.MEMORY_CHARACTERS]),
        ("`limit`", [parameters.MOST_RECALL, parameters.CHAT_CHARACTERS, parameters.PATH_CHARACTERS]),
        ("Waiting cards", [policy.MOST_WAITING]),
        ("Saves by", [policy.MOST_SAVES_A_MINUTE]),
        ("Connections", [connection.MOST_CONNECTIONS]),
        ("Silence before", [connection.LINE_SECONDS]),
        ("Silence between", [connection.IDLE_SECONDS / 60]),
        ("Unread replies", [connection.UNREAD_REPLY_BYTES / MIB]),
        ("A query", [questions.SEARCHED_WHOLE, questions.END_CHARACTERS]),
        ("A page", [block.BLOCK_CHARACTERS]),
        ("A chat's evidence", [chat.READ_CHARACTERS / 1e6, chat.SAID_MESSAGES, chat.SAID_CHARACTERS]),
        ("An answer", [chat.ANSWER_CHARACTERS]),
        ("One typed message", [chat.TYPED_CHARACTERS]),
        ("All chats", [saved_chats.MOST_CHATS, saved_chats.MOST_CHARACTERS / 1e6, saved_chats.KEPT_SECONDS / 3600]),
    ],
)
def test_a_stated_limit_is_the_real_one(what, figures):
    (stated,) = (limit for name, limit, _ in first_table("Limits") if name.startswith(what))
    assert list(map(int, re.findall(r"\d+", stated.replace(",", ""))))[: len(figures)] == figures


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_and_picture_leads_somewhere(page):
    html = MarkdownIt().render(page.read_text(encoding="utf-8"))
    for path, anchor in re.findall(r'(?:href|src)="(?!https:)([^"#]*)#?([^"]*)"', html):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"
