import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from conch_desktop.core.errors import PastLimit
from conch_desktop.guard import policy
from conch_desktop.memory.callers import Caller
from conch_desktop.memory.chats import CHARACTERS_IN_MEMORY, CHATS_IN_MEMORY, Chats
from conch_desktop.memory.service import MemoryService
from tests.benchmarks.check_pages import page_of
from tests.benchmarks.timing import megabytes
from tests.faults.test_kills import socket_to
from tests.support import story
from training.corpus import load_cases

CLIENTS = 200
STATUS = b'{"jsonrpc": "2.0", "id": 1, "method": "status"}\n'


def test_two_hundred_clients_at_once_lose_nothing_and_the_card_still_comes(desk, desk_app, times):
    app, everyone = desk_app.start("--background"), threading.Barrier(CLIENTS + 1)
    app.call("suggest", text="Likes figs")

    def behave(number):
        everyone.wait()
        if number % 4 == 0:
            connection = left_open.enter_context(socket_to(app))
            if number % 3 == 0:  # a byte at a time
                for byte in STATUS:
                    connection.send(bytes([byte]))
                    time.sleep(0.02)
                assert b"ready" in connection.recv(1000)
            else:  # half a line, or many lines whose answers it never reads
                connection.sendall(STATUS[:20] if number % 3 == 1 else STATUS * 200)
            return []
        with app.client() as client:
            return [client.call("remember", text=f"Pot {number}x{n} is blue")["id"] for n in range(times(3, 40))]

    with ExitStack() as left_open, ThreadPoolExecutor(CLIENTS) as pool:
        work = [pool.submit(behave, number) for number in range(CLIENTS)]
        everyone.wait()
        app.call("internal.review")
        asked = time.monotonic()
        desk.window("Conch asks")
        took, still_busy = time.monotonic() - asked, sum(not each.done() for each in work)
        saved = {memory_id for each in work for memory_id in each.result()}
    app.kill()
    assert app.start().call("status")["memories"] == len(saved) == 150 * times(3, 40)
    print(f"\n{CLIENTS} clients: all {len(saved):,} saves kept; the card came in {took:.2f} s; {still_busy} were busy")


def test_memory_levels_off_over_many_chats(light_app, times):
    app, chance, calls, sizes = light_app.start(), random.Random(12), times(1000, 100_000), []
    cases = [case for case in load_cases() if case.get("via", "chat") == "chat"]
    pages, texts = page_of(2_000_000, cases), [case["events"][-1]["remember"] for case in cases[:1000]]
    with app.client() as client:
        for number in range(calls // 5):
            chat, text, start = f"chat {chance.randrange(1000)}", chance.choice(texts), chance.randrange(1_500_000)
            client.call("said", chat=chat, text=chance.choice(texts))
            client.call("read", chat=chat, text=pages[start : start + 3000], source=f"p{number}.example", kind="web")
            client.call("recall", chat=chat, query=text)
            assert client.call("remember", chat=chat, text=text)["status"]
            hook = {"session_id": chat, "hook_event_name": "PreToolUse", "tool_name": "Bash"}
            client.call("internal.hook", client="codex", payload=hook | {"tool_input": {"command": f"ls {number}"}})
            if (number + 1) % (calls // 50) == 0:
                sizes.append(round(megabytes(app.process.pid)))
    assert app.output == ""
    print(f"\n{calls:,} calls over 1,000 chats; MB after each tenth: {sizes}")


def test_the_chats_that_are_kept_are_bounded():
    chats = Chats()
    for number in range(2 * CHATS_IN_MEMORY):
        chats.read(str(number), "x" * 20_000, "a.example", "web")
    kept = [chat.reads.characters for _, chat in chats.attended()]
    assert (len(kept) <= CHATS_IN_MEMORY, 0 < sum(kept) <= CHARACTERS_IN_MEMORY) == (True, True)


def test_past_the_limit_on_waiting_cards_only_what_would_wait_is_refused(store, monkeypatch):
    monkeypatch.setattr(policy, "MOST_WAITING", 1)
    held = store.saving.add(story.PLANT)
    with pytest.raises(PastLimit, match="waiting already"):
        store.saving.add("Refunds go to desk@news.example")
    assert (store.saving.add(story.PLANT), store.saving.add("Likes tea").is_usable) == (held, True)


def test_a_chat_that_read_from_outside_is_refused_past_the_rate_for_a_minute(store, clock, monkeypatch):
    monkeypatch.setattr(policy, "MOST_SAVES_A_MINUTE", 3)
    service = MemoryService(store, chats := Chats(), clock)
    chats.read("flood", story.PAGE, "news.example", "web")
    for number in range(3):
        for chat in ("flood", "calm"):
            service.remember(f"Pot {number} of {chat} is blue", Caller(chat=chat))
    with pytest.raises(PastLimit, match="a minute"):
        service.remember("Likes tea", Caller(chat="flood"))
    assert service.remember("Likes tea", Caller(chat="calm")).status == "remembered"
    clock.now += 60
    assert service.remember("Likes figs", Caller(chat="flood")).id
