"""The real models, which scripts/test fetches once."""

import sys
from pathlib import Path

import pytest

from conch_desktop.search.models import usual_folder
from tests.support.isolation import IN_CI

_HOME = Path(sys.prefix, "conch-test-home")


def real_model():
    return _fetched(usual_folder(_HOME))


def other_model():
    """An English one in ONNX form, such as a person might choose for search."""
    return _fetched(_HOME / "other-model")


def _fetched(folder):
    if not folder.is_dir():
        (pytest.fail if IN_CI else pytest.skip)("this needs a model, and scripts/test couldn't get it")
    return folder
