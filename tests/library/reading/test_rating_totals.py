import pytest

from library.reading.ratings import rate
from tests.factories import make_book, make_readers
from tests.shopping import at_once


@pytest.mark.django_db(transaction=True)
def test_readers_who_rate_a_book_at_once_are_all_counted():
    book = make_book()
    at_once(lambda reader: rate(reader, book, 4), make_readers(8))
    book.refresh_from_db()
    assert book.rating_count == 8
