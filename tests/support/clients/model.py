"""The scripted model and the web site it reads."""

import json
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from tests.support.clients.script import MODEL_PORT, SITE_PORT, Subagent
from tests.support.clients.wire import STREAMS, Gemini, ToolCall

ASIDE = "A short summary."
SUMMARY_HEADING = "## Objective"


def _call_id():
    return f"call_{uuid.uuid4().hex[:20]}"


class Play:
    """One agent's way through its steps."""

    def __init__(self, steps, last_words, answer=""):
        self.answer = answer
        self.steps = list(steps)
        self.last_words = last_words
        self.awaited = None
        self.subagent = None
        self.over = False


class Model:
    def __init__(self, profile):
        self.profile = profile
        self.requests = []
        self.results = []
        self.play = None
        self.turns = 0
        self.lock = threading.Condition()

    def begin(self, turn):
        with self.lock:
            self.turns += 1
            self.play = Play(turn.steps, f"Finished-turn-{self.turns}.", turn.answer)
            return self.play

    def reply(self, wire, body):
        request = json.loads(body)
        # OpenCode 2 refuses a summary without one of the headings that it asks for.
        if SUMMARY_HEADING in body and "<template>" in body:
            return f"{SUMMARY_HEADING}\n- {ASIDE}"
        with self.lock:
            # Titles and summaries must not use up a step.
            if not self.play or self.profile.shell not in wire.tools(request):
                return ASIDE
            return self._advance(self.play, wire.results(request), body)

    def _advance(self, play, results, body):
        if play.over:
            return ASIDE
        if play.awaited:
            # Some clients put a prefix on the id.
            answers = [text for call, text in results.items() if play.awaited in call]
            if not answers:
                return self._advance(play.subagent, results, body) if play.subagent else ASIDE
            if play.subagent:
                # Codex doesn't wait for a subagent. Holding its reply keeps the steps in order.
                self.lock.wait_for(lambda: play.subagent.over)
            self.results.append(answers[0])
        if play is self.play:
            self.requests.append(body)
        if not play.steps:
            play.over = True
            self.lock.notify_all()
            ending = play is not self.play and self.profile.hand_back(play.last_words)
            return ToolCall(_call_id(), *ending) if ending else f"{play.last_words} {play.answer}".strip()
        step = play.steps.pop(0)
        play.awaited = _call_id()
        play.subagent = Play(step.steps, "The subagent has finished.") if isinstance(step, Subagent) else None
        return ToolCall(play.awaited, *self.profile.tool_for(step))


class Handler(BaseHTTPRequestHandler):
    def send(self, status, kind, text):
        data = text.encode()
        self.send_response(status)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def do_GET(self):
        page = self.server.pages.get(self.path.lstrip("/"))
        self.send(404 if page is None else 200, "text/html", "Not found" if page is None else page)

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        path = urlsplit(self.path).path
        for ending, wire in STREAMS.items():
            if path.endswith(ending):
                reply = self.server.model.reply(wire, body)
                return self.send(200, "text/event-stream", wire.stream(reply, uuid.uuid4().hex))
        if path.endswith(":generateContent"):
            return self.send(200, "application/json", json.dumps(Gemini().whole(ASIDE)))
        return self.send(404, "application/json", "{}")

    def log_message(self, *_):
        pass


def serve(model, pages):
    for port in (MODEL_PORT, SITE_PORT):
        server = ThreadingHTTPServer(("127.0.0.1", port), Handler)
        server.model = model
        server.pages = {path.lstrip("/"): page for path, page in pages.items()}
        threading.Thread(target=server.serve_forever, daemon=True).start()
