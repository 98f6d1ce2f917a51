"""One answer given to many memories, a few at a time, so that assistants are still served and it can be stopped."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QObject, Signal

from conch_desktop.core.errors import ConchError
from conch_desktop.model.memory import Memory
from conch_desktop.ui.shell.actions import Reply

AT_ONCE = 25

Send = Callable[[Sequence[Memory], Reply], None]  # it replies with a Memory or a ConchError for each


class Batch(QObject):
    """`finished` gets the memories as they became, and the error that stopped it or made it skip one."""

    advanced = Signal(int, int)

    def __init__(
        self,
        send: Send,
        memories: Sequence[Memory],
        finished: Callable[[list[Memory], ConchError | None], None],
        at_once: int = AT_ONCE,
    ) -> None:
        super().__init__()
        self._send_some, self._memories, self._finished, self._at_once = send, memories, finished, at_once
        self._changed: list[Memory] = []
        self._error: ConchError | None = None
        self._sent = 0
        self._is_cancelled = False
        self._send()

    def cancel(self) -> None:
        self._is_cancelled = True

    def _send(self) -> None:
        some = self._memories[self._sent : self._sent + self._at_once]
        if self._is_cancelled or not some:
            self._finished(self._changed, self._error)
            return
        self._sent += len(some)
        self._send_some(some, Reply(self._take, lambda error: self._take([error])))

    def _take(self, results: list[Memory | ConchError]) -> None:
        for result in results:
            if isinstance(result, Memory):
                self._changed.append(result)
            else:
                self._error = result
                self._is_cancelled |= not result.concerns_one_memory
        self.advanced.emit(self._sent, len(self._memories))
        self._send()
