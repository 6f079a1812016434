from library.reading.ratings import rate
from tests.factories import make_book, text, titles


def test_an_authors_books_stand_earliest_first_with_what_was_read(client, reader):
    late = make_book("Late", authors=["Ana Roe"], year=2010, series="Saga", position=2)
    make_book("Undated", authors=["Bo Lind", "Ana Roe"])
    make_book("Early", authors=["Ana Roe"], year=1990, series="Saga", position=1)
    make_book("Withdrawn", authors=["Ana Roe"], withdrawn=True)
    rate(reader, late, 4), rate(reader, make_book("Another’s"), 4)

    response = client.get(late.authors.get().get_absolute_url())
    assert titles(response) == ["Early", "Late", "Undated"]
    assert text(response, ".list-heading").endswith(
        "3 books, earliest first. You have read 1. Saga"
    )
