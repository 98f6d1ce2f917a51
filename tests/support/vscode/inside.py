"""Runs inside the namespaces: the scripted model, code-server, and the person at the browser."""

import json
import pickle
import socket
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlencode

from tests.support.clients.model import Model, serve
from tests.support.clients.script import Transcript
from tests.support.process import wait_for
from tests.support.vscode.profile import CODE_SERVER, GO, NODE, PLAYWRIGHT, USER_DATA, VsCode

PORT = 8800


def start_code_server(log):
    command = [NODE, CODE_SERVER, "--bind-addr", f"127.0.0.1:{PORT}", "--user-data-dir", Path.home() / USER_DATA]
    command += ["--auth", "none", "--disable-workspace-trust", "--disable-telemetry", "--disable-update-check"]
    with log.open("wb") as output:
        subprocess.Popen(command, cwd=Path.home(), stdout=output, stderr=output)

    def listens():
        with socket.socket() as connection:
            return connection.connect_ex(("127.0.0.1", PORT)) == 0

    wait_for(listens, "code-server")


def main(scratch, chromium):
    project, chats, pages, pictures = pickle.loads((scratch / "job").read_bytes())
    model = Model(VsCode(project))
    serve(model, pages)
    start_code_server(scratch / "output")
    command = [NODE, Path(__file__).with_name("person.cjs"), PLAYWRIGHT, chromium]
    person = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def do(action, *arguments):
        print(json.dumps([action, *arguments]), file=person.stdin, flush=True)
        if (reply := person.stdout.readline().strip()) != "done":
            if action != "photograph":
                do("photograph", str(pictures / "failure.png"))
            output = (scratch / "output").read_text(errors="replace")[-3000:]
            sys.exit(f"{action}: {reply}\nSee {pictures}. Results so far: {model.results}\nIts output:\n{output}")

    do("open", f"http://127.0.0.1:{PORT}/?{urlencode({'folder': project})}")
    transcripts = []
    for number, turns in enumerate(chats, 1):
        model.requests, model.results = [], []
        do("startChat")
        for turn in turns:
            play = model.begin(turn)
            if turn.prompt:
                do("say", turn.prompt)
            else:
                (Path.home() / GO).touch()
            do("allowUntil", play.last_words)
        do("photograph", str(pictures / f"chat-{number}.png"))
        transcripts.append(Transcript(model.requests, model.results, ""))
    (scratch / "transcripts").write_bytes(pickle.dumps(transcripts))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
