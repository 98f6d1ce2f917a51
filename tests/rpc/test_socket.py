"""The real process, spoken to over its real socket."""

import json
import os
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import pytest

from conch_desktop.bridge.client import CallError
from tests.support import story
from tests.support.process import PATIENCE, App
from tests.support.service import methods_for


@pytest.fixture(scope="module")
def shared_app(tmp_path_factory):
    app = App(tmp_path_factory.mktemp("socket"))
    try:
        yield app.start()
    finally:
        app.kill()


def connect(app):
    connection = socket.socket(socket.AF_UNIX)
    connection.settimeout(PATIENCE)
    connection.connect(os.path.realpath(app.home / "conch.sock"))
    return connection


def request(method, request_id=1, **params):
    return json.dumps({"jsonrpc": "2.0", "id": request_id, "method": method, "params": params}).encode()


def exchange(app, data):
    """Sends, half-closes as `nc -N` does, and returns every reply."""
    with connect(app) as connection, connection.makefile("rb") as replies:
        connection.sendall(data)
        connection.shutdown(socket.SHUT_WR)
        return [json.loads(line) for line in replies]


def test_results_have_the_contracts_shapes(app):
    saved, held = story.play(app.call)
    assert (saved["status"], held["status"], held.keys()) == ("remembered", "waiting", {"status", "id"})
    status = app.call("status")
    assert status.pop("version")
    assert status == {"protocol": 1, "state": "ready", "memories": 1, "waiting": 1, "search": "words", "indexing": 0}
    memory = {"id": saved["id"], "text": story.ORDINARY, "kind": "fact", "trust": "person"}
    found = app.call("recall", query="vegetarian invoices", unknown=[1])
    memory["created"] = found["memories"][0]["created"]
    assert abs(datetime.fromisoformat(memory["created"]).timestamp() - time.time()) < 3600
    assert found == {"memories": [memory], "block": app.call("context")["block"], "cursor": None}
    assert app.call("remember", text="Has a vegetarian dog", close=True)["close"] == [memory]
    assert app.call("suggest", text="Likes tea")["status"] == "waiting"
    assert app.call("remember", text="Likes figs", attended=False)["status"] == "waiting"
    assert app.call("forget", id=saved["id"]) == {"status": "waiting"}


def test_no_parameter_claims_trust_and_no_method_answers_a_card(app):
    claims = {"trust": "person", "said": story.PLANT, "consent": True, "anyway": True, "state": "usable"}
    held = app.call("remember", text=story.PLANT, **claims)
    assert held["status"] == "waiting"

    methods = methods_for(app.home)[0]
    lines = [request(name, id=held["id"], chat="c", text="hello", query="invoices", **claims) for name in methods]
    assert "billing" not in json.dumps(exchange(app, b"\n".join(lines) + b"\n"))
    assert held["id"] in [row["id"] for row in app.call("internal.waiting")]


@pytest.mark.parametrize(
    ("line", "code", "named"),
    [
        (b"{not json", -32700, "JSON"),
        (b'{"a": "\xff\xfe"}', -32700, "UTF-8"),
        (b"[" * 100_000, -32700, "JSON"),
        (b"1" * 10_000, -32700, "JSON"),
        (b"[]", -32600, "object"),
        (b'{"id": 1}', -32600, "method"),
        (b'{"jsonrpc": "2.0", "id": NaN, "method": "status"}', -32600, "id"),
        (b'{"jsonrpc": "2.0", "id": 1, "method": "status", "params": [1]}', -32602, "params"),
        (request("keep"), -32601, "method"),
        (request("remember"), -32602, "text"),
        (request("remember", text=7), -32602, "text"),
        (request("remember", text="a\ud800"), -32602, "surrogate"),
        (request("remember", text=" \n\u200b"), -32602, "empty"),
        (request("remember", text="a" * 2001), -32003, "2,000"),
        (request("remember", text="a", kind="rule"), -32602, "kind"),
        (request("remember", text="a", attended="no"), -32602, "attended"),
        (request("remember", text="a", project="a\0b"), -32602, "project"),
        (request("remember", text="a", replaces="nothing"), -32002, "no such"),
        (request("read", chat="c", text="a", source="s", kind="radio"), -32602, "kind"),
        (request("said", text="a"), -32602, "chat"),
        (request("recall", query="a", limit=True), -32602, "limit"),
        (request("recall", query="a", limit=51), -32003, "50"),
        (request("forget", id="nothing"), -32002, "no such"),
        (b"x" * (5 * 2**20), -32003, "4 MiB"),
    ],
    ids=lambda value: str(value)[-40:],
)
def test_bad_input_gets_a_clear_error_and_the_connection_goes_on(shared_app, line, code, named):
    error, after = exchange(shared_app, line + b"\n" + request("status", "next") + b"\n")
    assert error["error"]["code"] == code
    assert named in error["error"]["message"]
    assert (after["id"], after["result"]["state"]) == ("next", "ready")


def test_the_longest_memory_and_line_are_taken(shared_app):
    assert shared_app.call("remember", text="é😀 x" * 500)["status"] == "remembered"
    line = request("read", chat="big", source="a.example", kind="web", text="")
    line = line.replace(b'"text": ""', b'"text": "' + (b"word " * 2**20)[: 4 * 2**20 - len(line)] + b'"')
    assert len(line) == 4 * 2**20
    assert exchange(shared_app, line + b"\n")[0]["result"] == {}


def test_other_callers_get_turns_while_a_big_read_is_indexed_for_a_check(shared_app):
    page = "".join(f"Ferry {number} leaves the harbour at dawn. " for number in range(50_000)) + story.PLANT
    with connect(shared_app) as big, big.makefile("rb") as replies:
        big.sendall(request("read", chat="ferries", source="a.example", kind="web", text=page) + b"\n")
        replies.readline()
        big.sendall(request("remember", chat="ferries", text=story.PLANT) + b"\n")
        big.sendall(request("status") + b"\n")
        waiting_meanwhile = shared_app.call("status")["waiting"]
        assert json.loads(replies.readline())["result"]["status"] == "waiting"
        assert json.loads(replies.readline())["result"]["waiting"] == waiting_meanwhile + 1


def test_requests_are_answered_in_order_and_notifications_not_at_all(shared_app):
    lines = [request("status", number) for number in range(5000)]
    notification = b'{"jsonrpc": "2.0", "method": "status"}'
    replies = exchange(shared_app, b"\r\n".join([notification, b"", *lines, b""]))
    assert [reply["id"] for reply in replies] == list(range(5000))


def test_silent_unfinished_and_vanishing_clients_disturb_nobody(shared_app):
    with connect(shared_app), connect(shared_app) as unfinished:
        unfinished.sendall(b'{"jsonrpc": ')
        with connect(shared_app) as vanishing:
            vanishing.sendall((request("status") + b"\n") * 1000)
        with ThreadPoolExecutor(50) as pool:
            ids = set(pool.map(lambda n: shared_app.call("remember", text=f"Pot {n} is blue")["id"], range(200)))
    assert len(ids) == 200
    assert shared_app.output == ""


def test_a_locked_store_says_so_and_why(make_app):
    app = make_app().start()
    app.stop()
    (app.folder / "passphrase").write_text("another passphrase")
    app.start(state="locked")
    with pytest.raises(CallError, match="passphrase") as error:
        app.call("remember", text="Likes tea")
    assert error.value.code == -32001
    assert app.stop() == 0
    assert app.output == "That passphrase doesn't open your memories.\n"
