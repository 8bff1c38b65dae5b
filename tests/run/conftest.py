import pytest

from tests.run import stand_in


@pytest.fixture
def stand_ins(monkeypatch):
    """Runs in this process use them. Returns the embedder."""
    return stand_in.install(monkeypatch.setattr)
