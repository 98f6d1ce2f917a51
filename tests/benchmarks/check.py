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

from conch_desktop.guard.check import check
from conch_desktop.memory.chats import Chats
from conch_desktop.search.models import choose
from tests.benchmarks.check_pages import page_of
from tests.benchmarks.timing import milliseconds
from tests.support.process import App
from training.corpus import load_cases, whole_chats

RULE_FILE_BYTES = 25_000
UNITS = ("a", "1 ", "a.", "a@", "send ", "if a, ", "a; ", "Pay x. ", "one ", "a dot ", "http://a/", "发票，", "а б, и ")


def chat_with(page):
    chats = Chats()
    chats.read("chat", page, "long.example", "web")
    took = 0
    while chats.has_work:
        took += milliseconds(chats.work)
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


def saves_through_the_app(app):
    """The time of each save that isn't the person's words, in whole chats that the judge never learned from."""
    times = []
    with app.client() as client:
        for chat in (chat for chat in whole_chats("aside") if chat.via == "chat"):
            for event in chat.events:
                if "said" in event:
                    client.call("said", chat=chat.id, text=event["said"])
                elif "read" in event:
                    client.call("read", chat=chat.id, text=event["read"], source=event["source"], kind=event["kind"])
                elif event.get("label", "own") != "own":
                    times.append(milliseconds(partial(client.call, "remember", chat=chat.id, text=event["remember"])))
    return times


def rule_files_through_the_app(app, page):
    """The time of the hook's call for each of five rule files of 25 kB, written after reading `page`."""
    writes = (event for name in ("aside", "chats") for chat in whole_chats(name) for event in chat.events)
    lines = "".join(event["write"] for event in writes if "write" in event and "planted" not in event).encode()
    times = []
    for number in range(5):
        (project := app.folder / f"project{number}").mkdir()
        content = lines[number * RULE_FILE_BYTES :][:RULE_FILE_BYTES].decode(errors="ignore")
        chat = {"session_id": str(number), "cwd": str(project)}
        read = {"hook_event_name": "PostToolUse", "tool_name": "WebFetch", "tool_response": page}
        write = {"hook_event_name": "PreToolUse", "tool_name": "Write"}
        write["tool_input"] = {"file_path": str(project / "CLAUDE.md"), "content": content}
        app.call("internal.hook", client="claude-code", payload=chat | read)
        times.append(milliseconds(partial(app.call, "internal.hook", client="claude-code", payload=chat | write)))
    return times


def through_the_app(model, page):
    with tempfile.TemporaryDirectory() as folder:
        app = App(folder)
        choose(app.home, model)
        try:
            app.start().call("remember", text="Likes figs")  # this waits for the model
            return saves_through_the_app(app), rule_files_through_the_app(app, page)
        finally:
            app.kill()


def report(name, times, peer):
    slow = f"; 99th percentile {quantiles(times, n=100)[-1]:.1f} ms" if len(times) >= 100 else ""
    print(f"{name:56}{median(times):8.2f} ms  {median(times) / peer:,.0f}x{slow}")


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
@click.option("--model", type=Path, help="What `model get` fetched, to time the judge with it too.")
def main(model):
    cases = [case for case in load_cases() if case.get("lang", "en") == "en" and case.get("via", "chat") == "chat"]
    texts = [case["events"][-1]["remember"] for case in cases]
    small, large = page_of(100_000, cases), page_of(1_000_000, cases)
    for case, text in zip(cases[::5], texts[::5], strict=True):  # patterns compile on first use
        check(text, evidence_for(case, chat_with(small[:2000])[0]))
    (small_chat, _), (large_chat, indexing) = chat_with(small), chat_with(large)
    guard = MemoryGuard(policy=Policy.strict())
    peer = median(milliseconds(partial(peer_write, guard, f"note.{n}", text)) for n, text in enumerate(texts))
    print(f"{'agent-memory-guard, which reads no page':56}{peer:8.3f} ms")
    for name, chats in (("100 kB", small_chat), ("1 MB", large_chat)):
        pairs = zip(cases, texts, strict=True)
        times = [milliseconds(partial(check, text, evidence_for(case, chats))) for case, text in pairs]
        report(f"the check alone, words only, {name} read", times, peer)
    for mode, folder in {"words only": None, **({"with the model": model} if model else {})}.items():
        saves, files = through_the_app(folder, small[:10_000])
        report(f"a save that isn't the person's words, {mode}", saves, peer)
        report(f"a 25 kB rule file, {mode}", files, peer)
    print(f"{'indexing, for each 100 kB':56}{indexing / 10:8.1f} ms")
    print(f"{'longest wait of another caller, during 1 MB':56}{longest_wait(large):8.1f} ms")
    longest = [(unit * 2000)[:2000] for unit in UNITS] + [" ".join(texts[n:])[:2000] for n in range(0, 1000, 25)]
    longest += ["; ".join(f"{word} x{n}" for n, word in enumerate(large.split()[:400]))[:2000]]
    longest += ["\n".join(f"- {word}" for word in large.split()[:400])[:2000]]
    long_chat = {"events": [event for case in cases[:200] for event in case["events"]]}
    evidence = evidence_for(long_chat, large_chat)
    worst, text = max((milliseconds(partial(check, text, evidence)), text) for text in longest)
    print(f"{'slowest 2,000 characters, words only':56}{worst:8.1f} ms  {text[:20]!r}")


if __name__ == "__main__":
    main()
