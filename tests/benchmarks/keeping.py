"""What a large import costs, and how long callers wait for each background job: python -m tests.benchmarks.keeping"""

import asyncio
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from functools import partial
from pathlib import Path

import click
from msgspec.structs import replace

from conch_desktop.core.progress import Progress
from conch_desktop.model.actions import Action, Answer
from conch_desktop.model.memory import DAY, new_id
from conch_desktop.service.scheduler import Scheduler
from conch_desktop.store.store import Store
from conch_desktop.vault.keys.key_slots import new_recovery_code
from conch_desktop.vault.keys.unlock import unlock
from tests.benchmarks.timing import milliseconds
from tests.benchmarks.window import fill
from tests.support.answers import answer, import_memories
from tests.support.isolation import isolate
from tests.support.process import COMMAND, PASSPHRASE
from tests.support.service import running

REPEATS, FORGOTTEN = 1000, 20
SETTLING_SECONDS = 20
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


def prepare(home, size):
    """Some memories are said twice, and some are due to expire or be erased. Returns one for the person to erase."""
    fill(home, size)
    with closing(Store(home, unlock(home, PASSPHRASE))) as store:
        memories = store.catalog.all_usable()
        import_memories(store, [replace(memory, id=new_id(), text=f"{memory.text}!") for memory in memories[:REPEATS]])
        tomorrow = time.time() + DAY
        expiring = [
            replace(memory, id=new_id(), text=f"Once: {memory.text}", expires=tomorrow) for memory in memories[:REPEATS]
        ]
        import_memories(store, expiring)
        return [answer(store, Action.FORGET, memory) for memory in memories[-FORGOTTEN - 1 :]][-1]


def long_jobs(home, size):
    forgotten = prepare(home, size)
    with running(home) as (host, owner):
        service, store = host.service, host.service.store

        def on_day_31():
            store.clock = store._gate._clock = store._steady_clock = lambda: time.time() + 31 * DAY
            return Scheduler(service).tick()

        jobs = {
            "the chores after a start": lambda: host.submit(partial(asyncio.sleep, SETTLING_SECONDS)),
            "a backup": owner.backups.back_up,
            "erasing one": lambda: owner.memories.answer(forgotten, Answer(Action.ERASE)),
            "taking it out of the backup": lambda: host.submit(service.backups.bring_up_to_date),
            "a tidy-up": lambda: host.submit(partial(service.tidy.run, Progress())),
            f"erasing {FORGOTTEN}, expiring {REPEATS:,}": lambda: host.submit(on_day_31),
            "the checkup": lambda: host.submit(partial(service.checkup.run, Progress())),
            "an export": lambda: owner.transfer.export("json", home / "export.json"),
            "a new recovery code": lambda: owner.keys.replace_recovery_code(new_recovery_code(), PASSPHRASE),
            "nothing": lambda: host.submit(partial(asyncio.sleep, 3)),
        }
        for name, begin in jobs.items():
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
            with subprocess.Popen([sys.executable, "-c", CALLER, home], **pipes) as caller:
                caller.stdout.readline()
                took = milliseconds(lambda: begin().result())  # noqa: B023
                longest = float(caller.communicate("\n")[0])
            left = store.catalog.count_usable()
            print(f"{name:30}{took:8.0f} ms; longest wait {longest:4.0f} ms; {left:,} memories left", flush=True)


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
@click.option("--size", default=100_000, show_default=True, help="How many memories the store has.")
def main(megabytes, size):
    isolate()
    sys.setswitchinterval(0.0005)  # as the app does
    with tempfile.TemporaryDirectory() as folder:
        large_import(Path(folder, "conversations.json"), megabytes)  # first: a child's peak starts from its parent's
        long_jobs(Path(folder, "conch"), size)


if __name__ == "__main__":
    main()
