from datetime import timedelta

import pytest
from django.utils import timezone

from tests.shopping import make_ebook


@pytest.fixture
def ebook(db):
    return make_ebook("Walden", lendable_copies=1)


@pytest.fixture
def wait(monkeypatch):
    """Moves the clock on, and runs no job."""

    def wait(**time):
        later = timezone.now() + timedelta(**time)
        monkeypatch.setattr(timezone, "now", lambda: later)

    return wait
