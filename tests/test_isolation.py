import os
import subprocess

import pytest

from conch_desktop.core.home import find_home
from tests.support.isolation import REAL_HOME, LeftTheSandbox


def test_nothing_of_the_real_session_is_in_the_environment():
    assert os.environ["HOME"] != REAL_HOME
    assert find_home().startswith(os.environ["HOME"])
    assert not {"DISPLAY", "DBUS_SESSION_BUS_ADDRESS", "CONCH_HOME", "XDG_DATA_HOME"} & os.environ.keys()


def test_a_real_assistants_file_cannot_be_opened():
    with pytest.raises(LeftTheSandbox):
        os.open(os.path.join(REAL_HOME, ".codex", "no-such-file"), os.O_RDONLY)


@pytest.mark.parametrize("env", [{}, {"HOME": REAL_HOME}])
def test_no_process_starts_with_the_real_home(env):
    with pytest.raises(LeftTheSandbox):
        subprocess.run(["true"], env=env)
