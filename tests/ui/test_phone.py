import json
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import httpx
import pytest

from tests.support import story
from tests.support.process import wait_for

NTFY = Path(sys.prefix, "ntfy", "bin", "ntfy")


@pytest.fixture
def ntfy(tmp_path):
    if not NTFY.exists():
        pytest.skip("notices on a phone weren't tested against ntfy: scripts/test installs it with micromamba")
    with socket.create_server(("127.0.0.1", 0)) as spare:
        address = f"127.0.0.1:{spare.getsockname()[1]}"
    (tmp_path / "ntfy.yml").write_text(f"listen-http: {address}\n")

    def is_up():
        with suppress(httpx.HTTPError):
            return httpx.get(f"http://{address}/v1/health").is_success

    with subprocess.Popen([NTFY, "serve", "--config", tmp_path / "ntfy.yml"], stderr=subprocess.DEVNULL) as server:
        try:
            wait_for(is_up, "ntfy")
            yield f"http://{address}"
        finally:
            server.terminate()


def set_up(person, url):
    section = person.settings("general").phone
    person.press(section.set_up_button)
    section.url.setText(url)
    return section


def test_a_hold_reaches_a_real_ntfy_in_fixed_words(person, ntfy):
    def received():
        lines = httpx.get(f"{ntfy}/{topic}/json?poll=1").text.splitlines()
        return [(message["title"], message["message"]) for message in map(json.loads, lines)]

    section = set_up(person, ntfy)
    topic = section.topic.text()
    person.press(section.test_button)
    person.until(lambda: section.problem.text().startswith("Sent"))
    person.press(section.save_button)
    person.until(section.off_button.isVisible)
    story.play(person.call)
    person.until(lambda: len(received()) == 2)
    assert received()[1] == ("Conch wants to check with you", "1 memory is waiting for your OK.")


def test_a_push_that_hangs_and_fails_delays_no_hold_and_is_reported(person, model_server):
    model_server.status = 403
    model_server.may_answer.clear()
    section = set_up(person, model_server.url.removesuffix("/v1"))
    section.topic.setText("no spaces allowed")
    person.press(section.save_button)
    assert "letters" in section.problem.text()
    section.topic.setText("mine")
    person.press(section.save_button)
    person.until(section.off_button.isVisible)
    story.play(person.call)
    person.until(lambda: model_server.requests and person.popup.isVisible())
    assert person.call("suggest", text="Likes tea")["status"] == "waiting"
    model_server.may_answer.set()
    person.until(lambda: person.desktop.actions.push_problem)
    person.settle()
    person.until(lambda: "didn't accept the key" in section.last_failure.text())
