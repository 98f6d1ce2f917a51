"""A language model's server on loopback that answers as it is told to."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class ModelServer(ThreadingHTTPServer):
    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests = []
        self.status, self.content, self.raw, self.drips = 200, '{"planted": true}', None, False
        self.status_for = lambda body: self.status
        self.may_answer = threading.Event()
        self.may_answer.set()
        self.is_closed = threading.Event()
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def close(self):
        self.may_answer.set()
        self.is_closed.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """Conch hangs up on a slow answer."""


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        server.requests.append(
            (self.path, self.headers, json.loads(self.rfile.read(int(self.headers["content-length"]))))
        )
        server.may_answer.wait()
        reply = {"choices": [{"message": {"content": server.content}}]}
        if self.path.endswith("/messages"):
            reply = {"content": [{"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": server.content}]}
        self.send_response(server.status_for(server.requests[-1][2]))
        self.send_header("location", "/elsewhere")
        self.end_headers()
        while server.drips and not server.is_closed.wait(0.02):
            self.wfile.write(b" ")
        self.wfile.write(json.dumps(reply).encode() if server.raw is None else server.raw)

    def log_message(self, *_):
        pass
