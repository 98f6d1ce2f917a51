"""Starts the service thread, with the socket on it."""

from concurrent.futures import Future
from functools import partial

from conch_desktop.app.startup import CannotStart
from conch_desktop.rpc.listener import Listener
from conch_desktop.rpc.methods import Methods
from conch_desktop.service.assistant_api import AssistantApi
from conch_desktop.service.host import Host
from conch_desktop.service.owner.terminal import TerminalApi
from conch_desktop.vault.keys.key import DataKey


def listen(host: Host, key: Future[DataKey] | None) -> None:
    """`key` is an attempt to unlock that has already begun. Raises CannotStart."""
    methods = Methods(AssistantApi(host), TerminalApi(host).methods())
    try:
        host.start(partial(Listener, str(host.home), methods.answer), key)
    except OSError as error:
        raise CannotStart(f"Conch can't open its socket: {error}.") from error
