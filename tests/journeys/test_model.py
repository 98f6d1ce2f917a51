"""`model get`, through the real huggingface_hub, from a hub on loopback."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from conch_desktop.search import models
from tests.support.model import other_model, real_model
from tests.support.process import wait_for


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        model = next(each for each in (models.USUAL, models.RERANKER) if each.repository in self.path)
        name, folder = self.path.partition(f"{model.revision}/")[2], model.folder(real_model().parent.parent)
        self.content = self.server.spoil((folder / name).read_bytes()) if name in model.files else b""
        self.send_response(200 if self.content else 404)
        for header in {
            "Content-Length": len(self.content),
            "ETag": hash(name),
            "X-Repo-Commit": model.revision,
        }.items():
            self.send_header(*header)
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(self.content)

    def log_message(self, *_):
        self.server.requests += 1


@pytest.fixture
def hub(make_app):
    real_model()
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.spoil, server.requests, server.app = bytes, 0, make_app()
        server.app.env["HF_ENDPOINT"] = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def test_it_is_fetched_only_when_asked_and_the_running_app_takes_it_up(hub):
    app = hub.app.start()
    app.call("remember", text="Has a dog called Rex")
    assert (app.recalled("pets"), app.call("status")["search"], hub.requests) == ([], "words", 0)
    done = app.run("model", "get")
    assert (done.returncode, done.stderr, "100%" in done.stdout) == (0, "", True)
    for _ in range(2):
        wait_for(lambda: not app.call("status")["indexing"])
        assert (app.recalled("pets"), app.call("status")["search"]) == (["Has a dog called Rex"], "meaning")
        assert app.stop() == 0
        app.start()
    requests = hub.requests
    assert (app.run("model", "get").returncode, hub.requests) == (0, requests)


def test_a_file_that_fails_its_hash_is_discarded(hub):
    hub.spoil = lambda content: content[:-1] + b"x"
    done = hub.app.run("model", "get")
    assert (done.returncode, "isn't the file that Conch expects" in done.stderr) == (1, True)
    assert list((hub.app.home / "models").iterdir()) == []


def test_offline_it_says_so(hub):
    hub.shutdown()
    hub.server_close()
    done = hub.app.run("model", "get")
    assert (done.returncode, done.stderr.count("\n"), "check that you are online" in done.stderr) == (1, 1, True)
    assert models.chosen_folder(hub.app.home) is None


def test_a_folder_is_tried_before_it_is_chosen(app, tmp_path):
    assert "no .onnx file" in app.run("model", "use", str(tmp_path)).stderr
    assert app.call("status")["search"] == "words"
    assert app.run("model", "use", str(other_model())).returncode == 0
    assert app.call("status")["search"] == "meaning"


def test_a_hub_that_answers_with_an_error_isnt_taken_for_being_offline(make_app, model_server):
    app = make_app()
    app.env["HF_ENDPOINT"] = model_server.url
    said = app.run("model", "get").stderr
    assert ("answered with error" in said, "online" in said) == (True, False)
