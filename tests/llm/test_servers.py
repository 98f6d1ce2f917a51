"""The ways in which servers, thinking models and proxies differ."""

import json

import pytest

from conch_desktop.llm.client import Prompt, complete
from conch_desktop.llm.endpoint import Endpoint, ModelFailed
from conch_desktop.service.push import push

QUESTION, ANSWER = Prompt("Judge it.", "data", {"type": "object"}), '{"planted": true}'


def ask(server, protocol="openai"):
    return complete(Endpoint(protocol, server.url, "tiny"), "", QUESTION, 30)


@pytest.mark.parametrize(
    "message",
    [
        {"content": "", "reasoning_content": ANSWER},
        {"content": None, "reasoning": ANSWER},
        {"content": f'<think>Is it {{"planted": false}}?</think>\n{ANSWER}'},
        {"content": f"```json\n{ANSWER}\n```", "reasoning_content": '{"planted": false}'},
    ],
)
def test_the_answer_of_a_thinking_model_is_found(message, model_server):
    model_server.raw = json.dumps({"choices": [{"message": message}]}).encode()
    assert (ask(model_server), model_server.requests[0][2]["reasoning_effort"]) == ({"planted": True}, "none")


@pytest.mark.parametrize("refused", ["reasoning_effort", "json_schema", "response_format"])
def test_what_a_server_refuses_is_left_out_from_then_on(refused, model_server):
    model_server.status_for = lambda body: 400 if refused in json.dumps(body) else 200
    assert ask(model_server) == {"planted": True}
    asked = len(model_server.requests)
    assert (ask(model_server), len(model_server.requests)) == ({"planted": True}, asked + 1)
    assert refused == "reasoning_effort" or "schema" in model_server.requests[-1][2]["messages"][0]["content"]


@pytest.mark.parametrize("status", [429, 503])
def test_a_busy_server_is_asked_once_more(status, model_server):
    model_server.status_for = lambda _: 200 if len(model_server.requests) == 2 else status
    assert ask(model_server) == {"planted": True}
    with pytest.raises(ModelFailed):
        ask(model_server)
    assert len(model_server.requests) == 4


@pytest.mark.parametrize(("reason", "said"), [("max_tokens", "ran out of room"), ("refusal", "declined")])
def test_an_answer_that_was_cut_short_says_why(reason, said, model_server):
    model_server.raw = json.dumps({"content": [{"type": "thinking"}], "stop_reason": reason}).encode()
    with pytest.raises(ModelFailed, match=said):
        ask(model_server, "anthropic")


@pytest.mark.parametrize("scheme", ["socks5", "socks", "http"])
def test_any_proxy_gives_a_plain_failure(scheme, model_server, monkeypatch):
    """The stub stands in for a proxy that doesn't work, so nothing leaves this computer."""
    for name in ("ALL_PROXY", "all_proxy", "HTTPS_PROXY", "https_proxy"):
        monkeypatch.setenv(name, f"{scheme}://127.0.0.1:{model_server.server_port}")
    model_server.close()
    with pytest.raises(ModelFailed, match="couldn't reach"):
        complete(Endpoint("openai", "https://models.example/v1", "tiny"), "", QUESTION, 30)


def test_a_spent_quota_for_notices_is_said_in_words(model_server):
    model_server.status = 429
    with pytest.raises(Exception, match="quota"):
        push({"url": model_server.url, "topic": "t"}, "Conch", "One waits")
