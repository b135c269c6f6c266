import pytest

from tests.signin.ways import configured_provider


@pytest.fixture
def provider(db, settings, monkeypatch):
    with configured_provider(settings, monkeypatch) as mock:
        yield mock
