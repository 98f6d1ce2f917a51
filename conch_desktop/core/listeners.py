"""The one way to listen for changes."""

import logging
from collections.abc import Callable
from typing import Generic, TypeVar

Event = TypeVar("Event")
_log = logging.getLogger(__name__)


class Listeners(Generic[Event]):
    """Those who are told of each event, on the thread where it happens. One that fails stops nothing."""

    def __init__(self) -> None:
        self._listeners: list[Callable[[Event], object]] = []

    def add(self, listener: Callable[[Event], object]) -> None:
        if listener not in self._listeners:
            self._listeners.append(listener)

    def remove(self, listener: Callable[[Event], object]) -> None:
        if listener in self._listeners:
            self._listeners.remove(listener)

    def tell(self, event: Event) -> None:
        for listener in tuple(self._listeners):
            try:
                listener(event)
            except Exception:
                _log.exception("A listener failed")
