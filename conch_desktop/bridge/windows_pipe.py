"""The client's end of the named pipe on Windows. Any account can make a pipe of that name, so its maker is checked."""

import io
import sys

TYPE_CHECKING = False  # importing typing costs 10 ms
if TYPE_CHECKING:
    from typing import Any

if sys.platform == "win32":
    import _winapi
    import ctypes
    from ctypes import wintypes

    # The server may learn who its client is, and can't act as them.
    _ONLY_IDENTIFY = 0x00100000 | 0x00010000
    _QUERY_PROCESS, _QUERY_TOKEN, _TOKEN_USER, _TOKEN_USER_BYTES = 0x1000, 0x0008, 1, 256
    _kernel, _security = ctypes.WinDLL("kernel32", use_last_error=True), ctypes.WinDLL("advapi32", use_last_error=True)

    class Pipe(io.RawIOBase):
        """A read or a write that takes too long raises TimeoutError."""

        def __init__(self, address: str, timeout: float) -> None:
            """Raises OSError."""
            self._handle, self._milliseconds = 0, int(1000 * timeout)
            access, flags = _winapi.GENERIC_READ | _winapi.GENERIC_WRITE, _winapi.FILE_FLAG_OVERLAPPED | _ONLY_IDENTIFY
            self._handle = _winapi.CreateFile(
                address, access, 0, _winapi.NULL, _winapi.OPEN_EXISTING, flags, _winapi.NULL
            )
            if not is_this_users(self._handle, "GetNamedPipeServerProcessId"):
                self.close()
                raise PermissionError("it belongs to another user")

        def readable(self) -> bool:
            return True

        def writable(self) -> bool:
            return True

        def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
            try:
                operation = _winapi.ReadFile(self._handle, len(buffer), overlapped=True)[0]
                count = self._finish(operation)
            except BrokenPipeError:
                return 0
            buffer[:count] = operation.getbuffer() or b""
            return count

        def write(self, data: "Any") -> int:
            return self._finish(_winapi.WriteFile(self._handle, bytes(data), overlapped=True)[0])

        def close(self) -> None:
            if self._handle:
                _winapi.CloseHandle(self._handle)
            self._handle = 0
            super().close()

        def _finish(self, operation: "_winapi.Overlapped") -> int:
            if _winapi.WaitForSingleObject(operation.event, self._milliseconds) == _winapi.WAIT_TIMEOUT:
                operation.cancel()
                operation.GetOverlappedResult(True)
                raise TimeoutError
            return operation.GetOverlappedResult(True)[0]

    def is_this_users(pipe: int, function: str) -> bool:
        """Whether the process at one end of the pipe, which the named function finds, runs as this user."""
        process = wintypes.ULONG()
        if not getattr(_kernel, function)(wintypes.HANDLE(pipe), ctypes.byref(process)):
            return False
        try:
            return _user_of(process.value) == _user_of(_kernel.GetCurrentProcessId())
        except OSError:  # another user's process can't be opened
            return False

    def _user_of(process_id: int) -> bytes:
        """Its security identifier."""
        process, token = _winapi.OpenProcess(_QUERY_PROCESS, False, process_id), wintypes.HANDLE()
        found, size = ctypes.create_string_buffer(_TOKEN_USER_BYTES), wintypes.DWORD()
        try:
            if not _security.OpenProcessToken(wintypes.HANDLE(process), _QUERY_TOKEN, ctypes.byref(token)):
                raise ctypes.WinError(ctypes.get_last_error())
            if not _security.GetTokenInformation(token, _TOKEN_USER, found, len(found), ctypes.byref(size)):
                raise ctypes.WinError(ctypes.get_last_error())
        finally:
            _kernel.CloseHandle(token)
            _winapi.CloseHandle(process)
        identifier = ctypes.c_void_p.from_buffer(found)
        return ctypes.string_at(identifier, _security.GetLengthSid(identifier))
