from collections.abc import Iterator

import pytest

from calibration.judging import caller
from tests.mock_model import MockModel


@pytest.fixture(scope="package")
def _server() -> Iterator[MockModel]:
    with MockModel() as server:
        yield server


@pytest.fixture
def model(_server: MockModel, monkeypatch: pytest.MonkeyPatch) -> MockModel:
    monkeypatch.setattr(caller, "FIRST_BACKOFF", 0.001)
    _server.reset()
    return _server


@pytest.fixture(params=["openai", "anthropic"])
def provider(request: pytest.FixtureRequest) -> str:
    return request.param
