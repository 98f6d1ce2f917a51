"""The service in the test's own process, with no window."""

import asyncio
from contextlib import contextmanager
from functools import partial

from conch_desktop.memory.recalling import Search
from conch_desktop.rpc.listener import Listener
from conch_desktop.rpc.methods import Methods
from conch_desktop.service.assistant_api import AssistantApi
from conch_desktop.service.host import Host
from conch_desktop.service.owner_api import OwnerApi
from conch_desktop.service.service import Service
from tests.support.process import PASSPHRASE, PATIENCE


def methods_for(home, store=None):
    """The socket's methods, with no thread and no socket; and the service behind them, if there is a `store`."""
    host = Host(home)
    host._loop.close()
    host.service = store and Service(home, store, host.chats)
    return Methods(AssistantApi(host)).table, host.service


@contextmanager
def running(home, passphrase=PASSPHRASE):
    """The real service thread and socket. Yields the host and the owner's API."""
    host = Host(home, passphrase)
    host.start(partial(Listener, str(home), Methods(AssistantApi(host)).answer))
    try:
        host.has_tried_to_open.wait(PATIENCE)  # a named pipe is there only from then on
        yield host, OwnerApi(host)
    finally:
        host.stop()


def everything(store):
    """Each memory, in any state, by id."""
    return {memory_id: revisions[-1].memory for memory_id, revisions in store.catalog.all_revisions().items()}


def recall(service, query, caller, **search):
    return asyncio.run(service.giving.recall(Search(query, **search), caller)).memories
