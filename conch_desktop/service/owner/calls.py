"""How a call of the owner's API gets to the service thread."""

from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from functools import partial, wraps
from typing import Any, Concatenate, ParamSpec, TypeVar, overload

from conch_desktop.service.host import Host
from conch_desktop.service.service import Service


class Calls:
    """A group of calls. Each public method has `@call`, unless it only reads files."""

    def __init__(self, host: Host) -> None:
        self._host = host

    @property
    def _service(self) -> Service:
        return self._host.opened()


Group = TypeVar("Group", bound=Calls)
Result = TypeVar("Result")
Given = ParamSpec("Given")


@overload
def call(
    method: Callable[Concatenate[Group, Given], Coroutine[Any, Any, Result]],
) -> Callable[Concatenate[Group, Given], Future[Result]]: ...
@overload
def call(
    method: Callable[Concatenate[Group, Given], Result],
) -> Callable[Concatenate[Group, Given], Future[Result]]: ...
def call(method: Callable[..., object]) -> Callable[..., Future[Any]]:
    """Has the method run on the service thread, and return a future of its result."""

    @wraps(method)
    def submit(group: Calls, /, *arguments: object, **named: object) -> Future[Any]:
        return group._host.submit(partial(method, group, *arguments, **named))

    return submit
