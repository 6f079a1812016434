import pytest

from library.lending.loans import borrow
from tests.factories import make_book, make_member, make_readers, titles
from tests.shopping import make_ebook

pytestmark = pytest.mark.django_db


def test_a_visitor_searches(client):
    book = make_book("The Hobbit", authors=["J.R.R. Tolkien"], genres=["Fantasy"], year=1937)
    make_readers(4, {book: 5})
    make_book("Emma")
    answer = client.get("/api/v1/books/?q=tolkein").json()
    assert (answer["count"], answer["did_you_mean"]) == (1, "tolkien")
    assert answer["facets"]["genre"] == {"fantasy": 1}
    (found,) = answer["results"]
    assert (found["title"], found["rating"], found["series"]) == ("The Hobbit", None, None)
    assert found["url"].endswith(book.get_absolute_url())


def test_filters_order_and_pages_are_those_of_the_site(client):
    for number in range(30):
        make_book(f"Tale {number}", year=1900 + number, language="fr" if number else "en")
    parameters = "?q=tale&language=fr&sort=year"
    first = client.get(f"/api/v1/books/{parameters}").json()
    second = client.get(first["next"]).json()
    assert [book["title"] for book in first["results"]] == titles(
        client.get(f"/books/{parameters}")
    )
    assert [book["year"] for book in second["results"]] == [1905, 1904, 1903, 1902, 1901]


def test_a_bad_filter_is_named(client):
    response = client.get("/api/v1/books/?rating=9")
    assert (response.status_code, list(response.json()["fields"])) == (400, ["rating"])


def test_a_book_tells_nothing_of_its_ratings_until_there_are_five(visitor):
    book = make_book(authors=["Zoe", "Abe"], genres=["Poetry"])
    make_readers(4, {book: 5})
    shown = visitor.read(f"books/{book.pk}/")
    assert (shown["rating"], shown["histogram"]) == (None, [])
    assert [author["name"] for author in shown["authors"]] == ["Zoe", "Abe"]
    make_readers(1, {book: 1})
    shown = visitor.read(f"books/{book.pk}/")
    assert (shown["rating"], [bar["count"] for bar in shown["histogram"]]) == (4.2, [4, 0, 0, 0, 1])


def test_an_edition_has_its_price_and_queue_but_not_its_file(visitor):
    edition = make_ebook(lendable_copies=2)
    borrow(make_member(), edition)
    shown = visitor.read(f"editions/{edition.pk}/")
    assert (shown["price"], shown["is_for_sale"]) == (799, True)
    assert shown["lending"] == {"copies": 2, "on_loan": 1, "queue_length": 0}
    assert "epub" not in str(shown)
    assert visitor.read(f"books/{edition.book_id}/")["editions"] == [shown]


def test_authors_series_and_genres_lead_to_their_listed_books(visitor):
    shared = {"authors": ["Ursula K. Le Guin"], "series": "Earthsea", "genres": ["Fantasy"]}
    make_book("Second", position=2, year=1960, **shared)
    make_book("First", position=1, year=1968, **shared)
    make_book("Withdrawn", position=3, withdrawn=True, **shared)
    make_book(authors=["Le Guin, Withdrawn"], withdrawn=True)
    (author,) = visitor.results("authors/?q=le guin")
    (series,) = visitor.results("series/?q=earth")
    by_author = visitor.results(f"authors/{author['id']}/books/")
    in_series = visitor.results(f"series/{series['id']}/books/")
    assert [book["title"] for book in by_author] == ["Second", "First"]
    assert [book["title"] for book in in_series] == ["First", "Second"]
    assert [genre["slug"] for genre in visitor.results("genres/")] == ["fantasy"]
