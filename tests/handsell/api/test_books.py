import pytest

from tests.factories import make_book, make_readers, titles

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
    assert (response.status_code, list(response.json())) == (400, ["rating"])
