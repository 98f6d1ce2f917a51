"""The socket's methods: the name of each call of the assistants' API, and the parameters that it takes."""

from collections.abc import Awaitable, Callable, Coroutine, Mapping

from msgspec.structs import replace

from conch_desktop.rpc import protocol
from conch_desktop.service import parameters
from conch_desktop.service.assistant_api import AssistantApi
from conch_desktop.service.parameters import Parameters, read_parameters


class Methods:
    """Answers the lines that arrive on the socket. It has no way of its own to the owner's API."""

    def __init__(self, api: AssistantApi, with_passphrase: Mapping[str, protocol.Method] | None = None) -> None:
        """`with_passphrase` are the terminal's methods, which refuse anyone who hasn't given the passphrase."""
        self._api = api
        self._process = 0  # the one whose line is being answered
        self.table: dict[str, protocol.Method] = {
            "status": _method(api.status, parameters.Nothing),
            "said": _method(api.said, parameters.Said),
            "read": _method(api.read, parameters.Read),
            "remember": _method(api.remember, parameters.Remember),
            "suggest": _method(api.suggest, parameters.Remember),
            "recall": _method(self._searching(api.recall), parameters.Recall),
            "context": _method(self._searching(api.context), parameters.Context),
            "forget": _method(api.forget, parameters.Forget),
            "internal.hook": _method(self._searching(api.hook), parameters.HookCall),
            "internal.run-hook": _method(self._run_hook, parameters.HookCall),
            "internal.hook-printed": _method(api.hook_printed, parameters.HookPrinted),
            "internal.tool": _method(self._searching(api.tool), parameters.McpCall),
            "internal.assistants": _method(api.assistants, parameters.Nothing),
            "internal.waiting": _method(api.waiting, parameters.Nothing),
            "internal.review": _method(api.open_card, parameters.Review),
            "internal.show": _method(api.open_window, parameters.Show),
            "internal.quick": _method(api.open_quick_panel, parameters.Show),
            "internal.import": _method(api.open_import, parameters.Import),
            "internal.extra-files": _method(api.extra_files, parameters.Nothing),
            "internal.model": _method(api.reload_models, parameters.Nothing),
            "internal.export": _method(api.export, parameters.Export),
            "internal.backup": _method(api.backup, parameters.Nothing),
            "internal.doctor": _method(api.doctor, parameters.Doctor),
            "internal.circumstances": _method(api.circumstances, parameters.Nothing),
            "internal.sync-status": _method(api.sync_status, parameters.Nothing),
            "internal.sync-now": _method(api.sync_now, parameters.Nothing),
            "internal.sync-page": _method(api.open_sync_page, parameters.Nothing),
            **(with_passphrase or {}),
        }

    def answer(self, line: bytes, process: int) -> protocol.PendingReply:
        self._process = process
        self._api.begin_call()
        reply = protocol.answer(line, self.table)
        if not isinstance(reply, bytes):
            return self._answer_later(reply)
        self._api.end_call()
        return reply

    def _run_hook(self, call: parameters.HookCall) -> object:
        return self._searching(self._api.run_hook)(replace(call, pid=self._process or call.pid))

    def _searching(self, call: Callable[[Parameters], object]) -> Callable[[Parameters], object]:
        """The same call, after a wait if the model was let go."""

        async def later(ready: Awaitable[None], given: Parameters) -> object:
            await ready
            return await result if isinstance(result := call(given), Coroutine) else result

        return lambda given: later(ready, given) if (ready := self._api.wait_for_search()) else call(given)

    async def _answer_later(self, reply: Awaitable[bytes]) -> bytes:
        try:
            return await reply
        finally:
            self._api.end_call()


def _method(call: Callable[[Parameters], object], wanted: type[Parameters]) -> protocol.Method:
    return lambda untrusted: call(read_parameters(untrusted, wanted))
