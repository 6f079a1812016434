import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.factories import make_book


@pytest.fixture
def book(db):
    return make_book("Dune")


@pytest.fixture
def queries_of(client):
    def count(url):
        # The first visit may write, such as a view in the reader's history.
        client.get(url)
        with CaptureQueriesContext(connection) as queries:
            assert client.get(url).status_code == 200
        return len(queries)

    return count
