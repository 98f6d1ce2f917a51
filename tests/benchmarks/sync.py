"""Sync, and running with no screen: real processes, and a plain folder between them."""

import asyncio
import shutil
import tempfile
import threading
import time
from pathlib import Path
from statistics import median

import click
import psutil

from conch_desktop.bridge.client import Client
from conch_desktop.core.progress import Progress
from conch_desktop.model.actions import Action
from conch_desktop.model.memory import Memory, State, new_id
from conch_desktop.model.revision import Revision
from conch_desktop.store.store import Store
from conch_desktop.vault.keys.unlock import unlock
from tests.benchmarks.timing import megabytes, milliseconds
from tests.support import story
from tests.support.process import PASSPHRASE, App, wait_for
from tests.support.terminal import without_a_screen

PATIENCE = 600
IDLE_SECONDS = 30


def filled(folder, size):
    app = without_a_screen(App(folder))
    app.home.mkdir()
    store = Store(app.home, unlock(app.home, PASSPHRASE))
    # As assistants saved them, since those are checked again when they arrive.
    texts = (f"Keeps allotment {number} with beans and a shed" for number in range(size))
    saved = (Memory(new_id(), text, state=State.USABLE, trust="person", updated=time.time()) for text in texts)
    asyncio.run(store.receive([(Revision(new_id(), Action.ADD, each),) for each in saved], Progress(), withholds=False))
    store.close()
    return app.start("serve")


def patiently(app, method, **params):
    with Client(str(app.home), PATIENCE) as client:
        return client.call(method, **params)


def signed_in(app):
    return app.call("owner.sign-in", passphrase=PASSPHRASE)["token"]


def longest_wait_during(app, action):
    """How long `action` took, in seconds, and the longest that another caller waited meanwhile, in ms."""
    waits, has_ended = [], threading.Event()

    def keep_calling():
        with app.client() as client:
            while not has_ended.wait(0.01):
                waits.append(milliseconds(lambda: client.call("status")))

    (caller := threading.Thread(target=keep_calling)).start()
    took = milliseconds(action) / 1000
    has_ended.set(), caller.join()
    return took, max(waits, default=0)


def cpu_share(app, seconds):
    process = psutil.Process(app.process.pid)
    process.cpu_percent()
    time.sleep(seconds)
    return process.cpu_percent()


def joined_pair(root, size, apps):
    apps.append(one := filled(root / f"one-{size}", size))
    apps.append(other := filled(root / f"other-{size}", 0))
    folder, tokens = str(root / f"folder-{size}"), (signed_in(one), signed_in(other))
    code = []
    took, wait = longest_wait_during(
        one, lambda: code.append(patiently(one, "owner.sync-start", token=tokens[0], path=folder))
    )
    print(f"starting with {size:,}: {took:.1f} s; callers waited at most {wait:.0f} ms")
    took, wait = longest_wait_during(
        other, lambda: patiently(other, "owner.sync-join", token=tokens[1], path=folder, code=code[0])
    )
    print(f"joining {size:,}: {took:.1f} s; callers waited at most {wait:.0f} ms")
    print(f"  the folder: {sum(path.stat().st_size for path in Path(folder).iterdir()) / 1e6:.1f} MB")
    assert other.call("status")["memories"] == size
    return one, other


def one_change(pair, number):
    def carry():
        for app in pair:
            patiently(app, "internal.sync-now")

    pair[0].call("remember", text=f"Owns boat number {number}")
    return milliseconds(carry)


def report_memory(app):
    app.stop(), app.start("serve"), app.call("recall", query="allotment 7")
    time.sleep(3)  # for its first chores
    print(f"serve at 1,000, without the model, after a recall: {megabytes(app.process.pid):.0f} MB")
    story.play(app.call)
    for event in ("SessionStart", "UserPromptSubmit", "PreToolUse"):
        call = {"prompt": "Where are my beans?", "tool_name": "Bash", "tool_input": {"command": "ls | wc"}}
        app.call("internal.hook", client="claude-code", payload={"session_id": "a", "hook_event_name": event, **call})
    print(f"  and once it has checked a plant and answered hooks: {megabytes(app.process.pid):.0f} MB")


@click.command()
@click.option("--size", default=100_000, show_default=True)
def main(size):
    root, apps = Path(tempfile.mkdtemp()), []
    try:
        small, large = joined_pair(root, 1000, apps), joined_pair(root, size, apps)
        while max(cpu_share(app, 0.5) for app in large) > 2:  # search is still reading the new memories
            pass
        rounds = [[one_change(pair, number) for pair in (small, large)] for number in range(60)]
        few, many = map(median, zip(*rounds, strict=True))
        print(f"one change, written and read: {few:.1f} ms at 1,000; {many:.1f} ms at {size:,}; {many / few:.2f}x")
        report_memory(small[0])
        wait_for(lambda: max(cpu_share(app, 1) for app in large) < 2)
        print(f"idle at {size:,}: {cpu_share(large[1], IDLE_SECONDS):.2f} % of a core")
    finally:
        for app in apps:
            app.kill()
        shutil.rmtree(root)


main()
