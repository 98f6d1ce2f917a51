"""Models take memory only while they are in use. One that was let go is loaded again when it is next wanted."""

import ctypes
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Generic, TypeVar
from weakref import WeakSet

Loaded = TypeVar("Loaded")

_all: "WeakSet[OnDemand[Any]]" = WeakSet()
_registering = threading.Lock()


class OnDemand(Generic[Loaded]):
    """The heavy part of a model. Any thread may use it."""

    def __init__(self, load: Callable[[], Loaded]) -> None:
        self._load, self._lock = load, threading.Lock()
        self._loaded: Loaded | None = None
        self._used_at = time.monotonic()
        with _registering:
            _all.add(self)

    @property
    def is_loaded(self) -> bool:
        return self._loaded is not None

    def get(self) -> Loaded:
        """Blocks while it loads, and raises whatever loading raises."""
        with self._lock:
            if (loaded := self._loaded) is None:
                loaded = self._loaded = self._load()
                _return_freed_memory()
            self._used_at = time.monotonic()
            return loaded

    def let_go_after(self, idle_seconds: float) -> bool:
        """True if it did. A run that has begun keeps its own reference."""
        if is_idle := self.is_loaded and time.monotonic() - self._used_at >= idle_seconds:
            self._loaded = None
        return is_idle


def let_go_of_idle_models(idle_seconds: float) -> None:
    with _registering:
        parts = list(_all)
    if sum(part.let_go_after(idle_seconds) for part in parts):
        _return_freed_memory()


def _return_freed_memory() -> None:
    if sys.platform == "linux":
        with suppress(AttributeError):  # only glibc keeps freed memory until it is asked for it
            ctypes.CDLL(None).malloc_trim(0)
