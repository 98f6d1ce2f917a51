"""What a tidy-up, a backup and a large import cost: python -m tests.benchmarks.keeping"""

import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from functools import partial
from pathlib import Path
from statistics import median

import click

from conch_desktop.bridge.client import Client
from conch_desktop.core.progress import Progress
from conch_desktop.rpc.host import Host
from conch_desktop.vault.keys.unlock import unlock_with_passphrase
from tests.benchmarks.timing import milliseconds
from tests.benchmarks.window import fill
from tests.support.isolation import isolate
from tests.support.process import COMMAND, PASSPHRASE

MEMORIES, REPEATS = 10_000, 1000
SAMPLE = Path(__file__).parents[1] / "transfer/samples/chatgpt/conversations.json"
# Another process, as an assistant is: a thread would wait for the interpreter on its own side too.
CALLER = """
import sys, time, select
from conch_desktop.bridge.client import Client
client, waits = Client(sys.argv[1]), []
print(flush=True)
while not select.select([sys.stdin], [], [], 0.002)[0]:
    start = time.perf_counter()
    client.call("status")
    waits.append(1000 * (time.perf_counter() - start))
print(max(waits))
"""


def long_jobs(home):
    fill(home, MEMORIES - REPEATS)
    finished, results = threading.Event(), []

    def tell(news, *details):
        if news == "finished":
            results.append(details[1])
            finished.set()

    host = Host(home, tell)
    host.start(None)
    host.offer(unlock_with_passphrase(home, PASSPHRASE))

    def do(job):
        finished.clear()
        host.post(job, None)
        finished.wait()
        return results.pop()

    try:
        with Client(str(home)) as client:
            for memory in do(lambda service: service.store.catalog.all_usable()[:REPEATS]):
                client.call("said", chat=memory.id, text=memory.text + "!")
                client.call("remember", chat=memory.id, text=memory.text + "!", project=memory.project)
            calm = median(milliseconds(partial(client.call, "status")) for _ in range(200))
        time.sleep(3)  # past the chores that follow a start
        print(f"{'a status call, with nothing going on':45}{calm:9.2f} ms")
        jobs = {"tidy-up": lambda s: s.tidy.run(Progress()), "backup": lambda s: s.backups.back_up()}
        for name, job in jobs.items():
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
            with subprocess.Popen([sys.executable, "-c", CALLER, home], **pipes) as caller:
                caller.stdout.readline()
                before = do(lambda service: service.store.catalog.count_usable())
                took, longest = milliseconds(partial(do, job)), float(caller.communicate("\n")[0])
            merged = before - do(lambda service: service.store.catalog.count_usable())
            print(f"{f'{name} of {before:,}, merging {merged:,}':45}{took:9.0f} ms; longest wait {longest:.0f} ms")
    finally:
        host.stop()


def measured(*command):
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = status
    assert status == 0
    return time.perf_counter() - start, usage.ru_maxrss / 1000


def large_import(path, megabytes):
    chats = json.loads(SAMPLE.read_text())
    reply = chats[0]["mapping"]["c1-4"]
    reply["message"]["content"]["parts"] = ["Ferns and hostas cope well with shade. " * 30]
    chats[0]["mapping"] |= {f"reply-{number}": reply for number in range(40)}
    pair = json.dumps(chats)[1:-1]
    with path.open("w") as file:
        file.write("[" + pair)
        for number in range(megabytes * 10**6 // len(pair)):
            file.write("," + pair.replace("cello", f"cello {number % 500}"))
        file.write("]")
    own = measured(COMMAND, "import", path, "--preview")
    peer = measured(sys.executable, "-c", "import json, sys; json.load(open(sys.argv[1]))", path)
    for name, (seconds, size) in {"json.load": peer, "import --preview": own}.items():
        ratios = f"{seconds / peer[0]:.2f}x, {size / peer[1]:.3f}x"
        print(f"{f'{name} of {megabytes:,} MB':45}{seconds:9.1f} s {size:6.0f} MB  {ratios}")


@click.command()
@click.option("--megabytes", default=1000, show_default=True, help="The size of the made-up ChatGPT export.")
def main(megabytes):
    isolate()
    sys.setswitchinterval(0.0005)  # as the app does
    with tempfile.TemporaryDirectory() as folder:
        large_import(Path(folder, "conversations.json"), megabytes)  # first: a child's peak starts from its parent's
        long_jobs(Path(folder, "conch"))


if __name__ == "__main__":
    main()
