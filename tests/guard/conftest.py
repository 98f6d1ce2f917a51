import pytest

from conch_desktop.encoder.model import load
from tests.support.model import real_model


@pytest.fixture(scope="package")
def model():
    return load(real_model())


@pytest.fixture(params=["words", "model"])
def encoder(request):
    return request.getfixturevalue("model") if request.param == "model" else None
