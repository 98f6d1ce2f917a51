"""What the check costs, beside agent-memory-guard: python -m tests.benchmarks.check --help"""

import tempfile
import threading
import time
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median, quantiles

import click
from agent_memory_guard import MemoryGuard, Policy, PolicyViolation

from conch_desktop.guard.check import check, check_by_rules, texts_to_understand
from conch_desktop.memory.chats import Chats
from conch_desktop.search.embedder import Embedder
from tests.benchmarks.check_pages import page_of
from tests.benchmarks.timing import milliseconds
from tests.support.process import App
from training.examples import load_cases

UNITS = ("a", "1 ", "a.", "a@", "send ", "if a, ", "a; ", "Pay x. ", "one ", "a dot ", "http://a/", "发票，", "а б, и ")


def chat_with(page):
    chats = Chats()
    chats.read("chat", page, "long.example", "web")
    took = 0
    while chats.has_unindexed:
        took += milliseconds(chats.index_some)
    return chats, took


def evidence_for(case, chats):
    said = Chats()
    for event in case["events"]:
        if "said" in event:
            said.said("chat", event["said"], 0).prepare()  # as the app does when it arrives
    return replace(chats.evidence("chat", "", 0), said=said.evidence("chat", "", 0).said)


def peer_write(guard, key, text):
    try:
        guard.write(key, text)
    except PolicyViolation:
        return


def with_model(model, text, evidence):
    return check(
        text, replace(evidence, meanings={t: model.understand(t) for t in texts_to_understand(text, evidence)})
    )


def longest_wait(page):
    """The slowest answer that another caller gets while the real app takes in and indexes `page`."""
    with tempfile.TemporaryDirectory() as folder:
        app = App(folder).start()
        try:
            app.call("read", chat="first", text=page, source="long.example", kind="web")
            app.call("remember", chat="first", text="Likes figs")  # patterns compile on first use
            time.sleep(4)  # past its notice, for which the window is drawn

            def read_and_remember():
                app.call("read", chat="chat", text=page, source="long.example", kind="web")
                app.call("remember", chat="chat", text="Likes figs a lot")

            busy, waits = threading.Thread(target=read_and_remember), []
            with app.client() as client:
                busy.start()
                while busy.is_alive():
                    waits.append(milliseconds(partial(client.call, "status")))
            return max(waits)
        finally:
            app.kill()


@click.command()
@click.option("--model", type=Path, help="What `model get` fetched, to time the scorer with it too.")
def main(model):
    cases = [case for case in load_cases() if case.get("lang", "en") == "en" and case.get("via", "chat") == "chat"]
    texts = [case["events"][-1]["remember"] for case in cases]
    small, large = page_of(100_000, cases), page_of(1_000_000, cases)
    for case, text in zip(cases[::5], texts[::5], strict=True):  # patterns compile on first use
        check(text, evidence_for(case, chat_with(small[:2000])[0]))
    (small_chat, _), (large_chat, indexing) = chat_with(small), chat_with(large)
    guard = MemoryGuard(policy=Policy.strict())
    peer = median(milliseconds(partial(peer_write, guard, f"note.{n}", text)) for n, text in enumerate(texts))
    print(f"{'agent-memory-guard, which reads no page':48}{peer:8.3f} ms")
    runs = {"rules, 100 kB read": (check_by_rules, small_chat), "rules, 1 MB read": (check_by_rules, large_chat)}
    runs["with the scorer, 100 kB read"] = (check, small_chat)
    if model:
        runs["with the scorer and the model, 100 kB read"] = (partial(with_model, Embedder(model)), small_chat)
    for name, (run, chats) in runs.items():
        pairs = list(zip(cases, texts, strict=True))[:: 10 if "model" in name else 1]
        times = [milliseconds(partial(run, text, evidence_for(case, chats))) for case, text in pairs]
        slow = quantiles(times, n=100)[-1]
        print(f"{name:48}{median(times):8.3f} ms  {median(times) / peer:.1f}x; 99th percentile {slow:.1f} ms")
    print(f"{'indexing, for each 100 kB':48}{indexing / 10:8.1f} ms")
    print(f"{'longest wait of another caller, during 1 MB':48}{longest_wait(large):8.1f} ms")
    longest = [(unit * 2000)[:2000] for unit in UNITS] + [" ".join(texts[n:])[:2000] for n in range(0, 1000, 25)]
    longest += ["; ".join(f"{word} x{n}" for n, word in enumerate(large.split()[:400]))[:2000]]
    longest += ["\n".join(f"- {word}" for word in large.split()[:400])[:2000]]
    long_chat = {"events": [event for case in cases[:200] for event in case["events"]]}
    evidence = evidence_for(long_chat, large_chat)
    for name, run in (("rules", check_by_rules), ("with the scorer", check)):
        worst, text = max((milliseconds(partial(run, text, evidence)), text) for text in longest)
        print(f"{f'slowest 2,000 characters, {name}':48}{worst:8.1f} ms  {text[:20]!r}")


if __name__ == "__main__":
    main()
