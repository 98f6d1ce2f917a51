import asyncio
import os
from contextlib import closing, suppress

import pytest

from conch_desktop.rpc import connection as connection_module
from conch_desktop.rpc.listener import Listener
from tests.support.process import PATIENCE


@pytest.fixture
def serve(tmp_path):
    """Runs `scenario(connect)` against a listener that echoes each line."""

    async def run(scenario):
        writers = []

        async def connect(sent=b""):
            reader, writer = await asyncio.open_unix_connection(os.path.realpath(tmp_path / "conch.sock"))
            writers.append(writer)
            writer.write(sent)
            return reader, writer

        with closing(Listener(str(tmp_path), lambda line, _: line + b"\n")) as listener:
            await listener.accept()
            await asyncio.wait_for(scenario(connect), PATIENCE)
        for writer in writers:
            writer.close()

    return lambda scenario: asyncio.run(run(scenario))


@pytest.mark.parametrize("sent", [b"", b"half a line", b"\nhalf a line"])
def test_a_silent_client_is_closed_and_one_between_requests_is_not(sent, serve, monkeypatch):
    async def scenario(connect):
        active, to_active = await connect(b"hello\n")
        await active.readline()
        monkeypatch.setattr(connection_module, "LINE_SECONDS", 0.05)
        silent, _ = await connect(sent)
        assert await silent.read() == b""
        to_active.write(b"again\n")
        assert await active.readline() == b"again\n"

    serve(scenario)


def test_another_user_is_turned_away_unheard(serve, monkeypatch):
    another = os.getuid() + 1
    monkeypatch.setattr(os, "getuid", lambda: another)

    async def scenario(connect):
        heard = b""
        with suppress(ConnectionError):
            heard = await (await connect(b"hello\n"))[0].read()
        assert heard == b""

    serve(scenario)


def test_too_many_connections_are_told_the_limit(serve, monkeypatch):
    monkeypatch.setattr(connection_module, "MOST_CONNECTIONS", 1)

    async def scenario(connect):
        first, _ = await connect(b"hello\n")
        assert await first.readline() == b"hello\n"
        assert b"-32003" in await (await connect())[0].read()

    serve(scenario)


def test_a_client_that_reads_late_holds_up_nobody_and_loses_nothing(serve, monkeypatch):
    monkeypatch.setattr(connection_module, "UNREAD_REPLY_BYTES", 1000)
    lines = (b"x" * 999 + b"\n") * 3000

    async def scenario(connect):
        late, to_late = await connect(lines)
        to_late.write_eof()
        await asyncio.sleep(0.2)
        assert await (await connect(b"hello\n"))[0].readline() == b"hello\n"
        assert await late.read() == lines

    serve(scenario)
