"""Starting the app or the demo, and saying in a sentence why not."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from conch_desktop.core.home import find_home


def start_app(*, background: bool, home: str | None = None, serves: bool = False) -> None:
    with _starting():
        from conch_desktop.app.run import run

        run(os.path.abspath(home) if home else find_home(), background=background, serves=serves)


def start_demo() -> None:
    with _starting():
        from conch_desktop.app.demo import play

        play()


@contextmanager
def _starting() -> Iterator[None]:
    from conch_desktop.app.startup import CannotStart

    try:
        yield
    except CannotStart as error:
        sys.exit(str(error))
    except ImportError as error:
        sys.exit(f"Conch can't load a library that it needs ({error}); the README says how to install them.")
