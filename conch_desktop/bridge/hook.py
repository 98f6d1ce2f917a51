"""The hook: it hands a client's payload to the app, and prints the app's reply.

It runs before and after every tool call, so on its usual way it imports only what is built into Python. Whatever
happens it exits 0, and soon: in most clients any other status blocks the person's work.
"""

import _socket
import _thread
import os
import sys
import time

DEADLINE_SECONDS = 1.5
# Only a write to a memory file waits this long. Clients wait five seconds.
WRITE_DEADLINE_SECONDS = 4.0
PAYLOAD_BYTES = 1_200_000  # this fits in one line on the socket, even if none of it was UTF-8
_PATIENCE_SECONDS = 1.0  # then it works out for itself whether the call is such a write
_GRACE_SECONDS = 0.5
_READ_BYTES = 64 * 1024 * 1024
_LONGEST_SOCKET_PATH = 100
_SECRET = ("KEY", "TOKEN", "SECRET", "AUTH", "PASS", "HEADER")  # no variable so named is sent
_RESULT = b'"result": "'


def run(home: str, client: str) -> None:
    began = time.monotonic()
    last_moment = [began + DEADLINE_SECONDS + _GRACE_SECONDS]
    _thread.start_new_thread(_exit_at, (last_moment,))
    try:
        data = sys.stdin.buffer.read(_READ_BYTES)
        variables = _variables_of(client)
        call, denial = _Call(home, client, data, variables), b""
        if not call.has_ended_by(began + _PATIENCE_SECONDS) or call.reply is None:
            if call.is_running and (b"tool" in data or b"Tool" in data):
                last_moment[0] = began + WRITE_DEADLINE_SECONDS + _GRACE_SECONDS
                denial = _denial_of_a_write(client, data, variables)
            call.has_ended_by(began + (WRITE_DEADLINE_SECONDS if denial else DEADLINE_SECONDS))
        reply = call.reply
        sys.stdout.buffer.write(denial if reply is None else reply)
        sys.stdout.buffer.flush()
        if reply:
            call.confirm()
    finally:
        os._exit(0)


class _Call:
    """One request to the app. It has a thread of its own, so that the hook can work while it waits."""

    def __init__(self, home: str, client: str, data: bytes, variables: dict[str, str]) -> None:
        self.reply: bytes | None = None
        self.is_running = True  # the app, as far as is known
        self._run = f'"run":"{os.urandom(8).hex()}"'
        named = ",".join(f'"{name}":{_quoted(value)}' for name, value in variables.items())
        about = f'{self._run},"client":{_quoted(client)},"variables":{{{named}}},"pid":{os.getpid()}'
        shortened = "true" if len(data) > PAYLOAD_BYTES else "false"
        params = f'"payload":{_on_one_line(data)},{about},"shortened":{shortened}'
        self._ended = _thread.allocate_lock()
        self._ended.acquire()
        _thread.start_new_thread(self._make, (home, _request('"id":1,"method":"internal.run-hook"', params)))

    def has_ended_by(self, moment: float) -> bool:
        if has_ended := self._ended.acquire(timeout=max(0, moment - time.monotonic())):
            self._ended.release()
        return has_ended

    def confirm(self) -> None:
        """Only now does the app count the reply as given."""
        self._send(_request('"method":"internal.hook-printed"', self._run))

    def _make(self, home: str, request: bytes) -> None:
        try:
            self._connect(home)
            self._send(request)
            line = b""
            while not line.endswith(b"\n") and (more := self._receive(65536)):
                line += more
            # The result is the reply in hex, so that reading it takes no JSON parser.
            if _RESULT in line and line.endswith(b"\n"):
                self.reply = bytes.fromhex(line.partition(_RESULT)[2].partition(b'"')[0].decode())
        except (FileNotFoundError, NotADirectoryError, ConnectionRefusedError, PermissionError):
            self.is_running = False
        except OSError:
            self.reply = None  # it closed the connection, perhaps because it is restarting
        finally:
            self._ended.release()

    def _connect(self, home: str) -> None:
        if sys.platform == "win32":
            from conch_desktop.bridge.client import open_pipe

            self._send, self._receive = open_pipe(home, WRITE_DEADLINE_SECONDS)
        else:
            address = os.path.join(home, "conch.sock")
            if len(os.fsencode(address)) > _LONGEST_SOCKET_PATH:
                address = os.path.realpath(address)
            if os.stat(address).st_uid != os.getuid():
                raise PermissionError
            connection = _socket.socket(_socket.AF_UNIX)
            connection.connect(address)
            self._send, self._receive = connection.sendall, connection.recv


def _variables_of(client: str) -> dict[str, str]:
    """Those whose names begin with the first word of its own."""
    prefix = client.partition("-")[0].upper() + "_"
    own = (name for name in os.environ if name.startswith(prefix) and name.isascii() and name.isidentifier())
    return {name: os.environ[name][:1000] for name in own if not any(word in name for word in _SECRET)}


def _request(method: str, params: str) -> bytes:
    return f'{{"jsonrpc":"2.0",{method},"params":{{{params}}}}}\n'.encode(errors="replace")


def _quoted(text: str) -> str:
    digits = text.encode("utf-16-be", errors="replace").hex()
    return '"' + "".join(f"\\u{digits[at : at + 4]}" for at in range(0, len(digits), 4)) + '"'


def _on_one_line(data: bytes) -> str:
    """JSON has line breaks only between its values."""
    text = data.decode(errors="replace").removeprefix("\ufeff")
    if len(data) <= PAYLOAD_BYTES:
        return text.replace("\n", " ")
    import json

    payload, room = json.loads(text), PAYLOAD_BYTES // 2
    while len(text.encode(errors="replace")) > PAYLOAD_BYTES and room > 1000:
        payload = _shortened(payload, room)
        text, room = json.dumps(payload, ensure_ascii=False), room // 2
    return text


def _shortened(value: object, room: int) -> object:
    """Keeps both ends of what is long, since that is where plants are usually put."""
    if isinstance(value, str) and len(value) > room:
        return f"{value[: room // 2]}\n…\n{value[-room // 2 :]}"
    if isinstance(value, list | dict):
        most = max(16, room // 200)
        items = list(value.items() if isinstance(value, dict) else enumerate(value))
        kept = items if len(items) <= 2 * most else items[:most] + items[-most:]
        shortened = {key: _shortened(item, room) for key, item in kept}
        return shortened if isinstance(value, dict) else list(shortened.values())
    return value


def _denial_of_a_write(client: str, data: bytes, variables: dict[str, str]) -> bytes:
    """Empty for any call but a write to a memory file. It takes the rest of Conch, so it is done only at need."""
    if sys.flags.no_site and not getattr(sys, "frozen", False):
        import site

        site.main()
        sys.path.append(os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__)))))
    from conch_desktop.assistants.hooks.unanswered import reply_without_the_app

    return reply_without_the_app(client, data, variables)


def _exit_at(moment: list[float]) -> None:
    while (left := moment[0] - time.monotonic()) > 0:
        time.sleep(left)
    os._exit(0)
