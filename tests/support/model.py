"""The real search model, which scripts/test fetches once."""

import sys
from pathlib import Path

import pytest

from conch_desktop.search.models import usual_folder
from tests.support.isolation import IN_CI


def real_model():
    folder = usual_folder(Path(sys.prefix, "conch-test-home"))
    if not folder.is_dir():
        (pytest.fail if IN_CI else pytest.skip)("search by meaning wasn't tested: scripts/test couldn't get the model")
    return folder
