import pytest

from tests.support.computers import Computer, settle


@pytest.fixture
def make_computer(tmp_path):
    made = []

    def make():
        made.append(Computer(tmp_path / f"home-{len(made)}", tmp_path / "folder"))
        return made[-1]

    yield make
    for computer in made:
        computer.close()


@pytest.fixture
def pair(make_computer):
    one, other = make_computer(), make_computer()
    other.join(one.start())
    settle(one, other)
    return one, other
