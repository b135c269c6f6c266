import pytest

from tests.mock_model import MockModel, verdicts
from tests.runs.making import as_people_did


@pytest.fixture
def model(monkeypatch):
    monkeypatch.setattr("calibration.judging.caller.FIRST_BACKOFF", 0.001)
    with MockModel(verdicts(as_people_did)) as mock:
        yield mock
