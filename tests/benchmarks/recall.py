"""Recall's quality, speed and size through the real socket, beside mem0: python -m tests.benchmarks.recall --help"""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from functools import partial
from itertools import count, islice
from pathlib import Path
from statistics import mean, median, quantiles

import click

from conch_desktop.model.memory import Memory, new_id
from conch_desktop.search.models import choose
from conch_desktop.service.scheduler import MODELS_IDLE_SECONDS, TICK_SECONDS
from conch_desktop.store.store import Store
from conch_desktop.text.words import STOP_WORDS
from conch_desktop.vault.keys.unlock import unlock
from tests.benchmarks.timing import medians_in_turn, megabytes, milliseconds
from tests.support.answers import import_memories
from tests.support.desk import Desk
from tests.support.isolation import environment
from tests.support.process import App

BARE_TRAY = """
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QApplication, QSystemTrayIcon
app = QApplication([])
tray = QSystemTrayIcon(QIcon(QPixmap(22, 22)))
tray.show()
app.processEvents()
print(flush=True)
"""
PEER_SIZE = 10_000
TIMED_SAVES = 200


def report(name, value, unit="", beside=None):
    ratio = f"  {value / beside[1]:.3g}x {beside[0]}" if beside else ""
    print(f"{name:58}{value:9.3f} {unit}{ratio}", flush=True)


def run_peer(python, folder, job):
    command = [python, Path(__file__).with_name("mem0_peer.py")]
    env = environment(folder, TMPDIR=folder)
    done = subprocess.run(command, input=json.dumps(job), env=env, capture_output=True, text=True, check=True)
    return json.loads(done.stdout.splitlines()[-1])


def reciprocal_rank(cases, answers):
    """MRR@10. `answers` has, for each case and query, the texts found."""
    ranks = []
    for case, found_for_case in zip(cases, answers, strict=True):
        for query, found in zip(case["queries"], found_for_case, strict=True):
            relevant = {case["memories"][number] for number in query["relevant"]}
            ranks.append(next((1 / rank for rank, text in enumerate(found, 1) if text in relevant), 0))
    return mean(ranks)


def use_model(app, model):
    choose(app.home, model)
    app.call("internal.model")
    while app.call("status")["indexing"]:
        time.sleep(0.2)


def save_as_typed(client, text, chat):
    client.call("said", chat=chat, text=text)
    return milliseconds(partial(client.call, "remember", chat=chat, text=text))


def prompt(client, text, chat):
    """All that the app does for a prompt's hook."""
    payload = {"session_id": str(chat), "hook_event_name": "UserPromptSubmit", "prompt": text}
    client.call("internal.hook", client="codex", payload=payload)


def quality(cases, model, folder):
    answers = {"words": [], "meaning": []}
    for mode, found in answers.items():
        held = 0
        for number, case in enumerate(cases):
            app = App(f"{folder}/{mode}{number}")
            try:
                use_model(app.start(), model if mode == "meaning" else None)
                held += sum(app.call("remember", text=text)["status"] != "remembered" for text in case["memories"])
                use_model(app, model if mode == "meaning" else None)
                found.append([app.recalled(query["query"], limit=10) for query in case["queries"]])
            finally:
                app.kill()
        report(f"held by the check, and so never found, {mode}", held)
    return {mode: reciprocal_rank(cases, found) for mode, found in answers.items()}


def idle_cpu_percent(pid, seconds=5):
    def used():
        return sum(map(int, Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]))

    time.sleep(12)  # past the last notice, and the window's blinking cursor
    before = used()
    time.sleep(seconds)
    return 100 * (used() - before) / os.sysconf("SC_CLK_TCK") / seconds


def launch(app, query):
    def bare():
        with subprocess.Popen([sys.executable, "-c", BARE_TRAY], env=app.env, stdout=subprocess.PIPE) as tray:
            return milliseconds(tray.stdout.readline)

    def conch():
        app.stop()
        return milliseconds(lambda: app.start("--background").recalled(query))

    return medians_in_turn({"bare": bare, "conch": conch}, 11)


def scale(app, texts, queries, model, sizes, peer):
    firsts, stored = {}, 0
    os.environ["DBUS_SESSION_BUS_ADDRESS"] = app.env["DBUS_SESSION_BUS_ADDRESS"]  # its key is in the desk's keyring

    def report_growth(name, size, value, peer_value):
        first = (
            firsts.setdefault((name, size >= PEER_SIZE), value)
            if name != "remember"
            else firsts.setdefault(name, value)
        )
        report(f"{name} at {size:,}", value, "ms", ("mem0", peer_value) if peer_value and size == PEER_SIZE else None)
        if first != value:
            report("  beside the first size" if name == "remember" else f"  beside {PEER_SIZE:,}", value / first, "x")

    for size in sizes:
        app.stop()  # an import is far quicker than saving each, and holds none
        with closing(Store(app.home, unlock(app.home, None))) as store:
            for start in range(stored, size - TIMED_SAVES, 1000):
                some = islice(texts, min(1000, size - TIMED_SAVES - start))
                import_memories(store, [Memory(new_id(), text) for text in some])
        use_model(app.start("--background"), model)
        with app.client() as client:
            saves = [save_as_typed(client, next(texts), f"{size}-{number // 20}") for number in range(TIMED_SAVES)]
        report_growth("remember", size, median(saves), peer.get("remember"))
        stored = size
        for mode, folder in (("words", None), ("meaning", model)):
            choose(app.home, folder)
            if size == PEER_SIZE:
                times = launch(app, queries[0])
                report(f"launch to first answer, {mode}", times["conch"], "ms", ("a bare tray", times["bare"]))
            else:
                app.call("internal.model")
            while app.call("status")["indexing"]:
                time.sleep(0.2)
            with app.client() as client:
                recalls = [milliseconds(partial(client.call, "recall", query=query, limit=10)) for query in queries]
                prompts = [milliseconds(partial(prompt, client, query, n // 10)) for n, query in enumerate(queries)]
            for name, times in ((f"recall by {mode}", recalls), (f"a prompt's search by {mode}", prompts)):
                report_growth(name, size, median(times), peer.get("recall"))
                report("  95th percentile", quantiles(times, n=20)[-1], "ms")
            if size == PEER_SIZE:
                for number, query in enumerate(queries[:100]):  # so that the check's model has been at work too
                    app.call("read", chat="page", text=" ".join(queries[number : number + 20]), source="a.example")
                    app.call("remember", chat="page", text=query.rstrip("?"))
                peak = megabytes(app.process.pid, "VmHWM")
                report(f"peak memory, {mode}", peak, "MB", peer and ("mem0", peer["megabytes"]))
                report(f"idle CPU, {mode}", idle_cpu_percent(app.process.pid), "%")
        if size == PEER_SIZE:
            time.sleep(MODELS_IDLE_SECONDS + TICK_SECONDS)
            report("memory once the models are let go", megabytes(app.process.pid, "VmRSS"), "MB")
            with app.client() as client:
                report("the next prompt", milliseconds(partial(prompt, client, queries[0], "later")), "ms")


@click.command()
@click.option(
    "--cases", type=click.File(), required=True, help='JSON: [{"memories", "queries": [{"query", "relevant"}]}]'
)
@click.option("--model", type=click.Path(exists=True, path_type=Path), required=True, help="What `model get` fetched.")
@click.option("--mem0-python", help="A Python with mem0ai and fastembed; spacy and en_core_web_sm add its lemmas.")
@click.option("--mem0-model", type=Path, help="The ONNX model that mem0 searches with.")
@click.option("--size", "sizes", type=int, multiple=True, default=(1000, PEER_SIZE, 100_000))
def main(cases, model, mem0_python, mem0_model, sizes):
    cases, model = json.load(cases), model.absolute()
    pool = [text for case in cases for text in case["memories"]]
    queries = [query["query"] for case in cases for query in case["queries"]][::3]

    def texts():
        return (f"{pool[number % len(pool)].rstrip('.')} (note {number})." for number in count())

    with tempfile.TemporaryDirectory() as folder:
        peer, peer_quality = {}, None
        if mem0_python:
            job = {"model": str(mem0_model.absolute()), "cases": cases, "stop_words": sorted(STOP_WORDS)}
            peer_quality = ("mem0", reciprocal_rank(cases, run_peer(mem0_python, folder, job)["answers"]))
            job = {
                "model": str(mem0_model.absolute()),
                "texts": list(islice(texts(), PEER_SIZE)),
                "queries": queries[::5],
            }
            peer = run_peer(mem0_python, folder, job)
            report("mem0: MRR@10, with keywords", peer_quality[1])
            for name, value in peer.items():
                report(f"mem0: {name} at {PEER_SIZE:,}, vectors only", value)
        for mode, score in quality(cases, model, folder).items():
            report(f"MRR@10 by {mode}", score, beside=peer_quality)
        desk, app = Desk(), None
        try:
            desk.open()
            app = App(f"{folder}/scale", desk.env)
            scale(app.start("--background"), texts(), queries, model, sorted(sizes), peer)
        finally:
            if app:
                app.kill()
            desk.close()


if __name__ == "__main__":
    main()
