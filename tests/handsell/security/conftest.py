from types import SimpleNamespace

import pytest


@pytest.fixture
def one_minute(monkeypatch):
    """Limits count by the clock's minute, which must not turn during a test."""
    monkeypatch.setattr("accounts.refusals.time", SimpleNamespace(time=lambda: 0))
