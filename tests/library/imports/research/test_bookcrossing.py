import pytest

from accounts import gazetteer
from accounts.models import Reader
from library.catalog.models import Book
from library.reading.models import Rating, Reading

FILES = {
    "BX-Books.csv": r"""
"ISBN";"Book-Title";"Book-Author";"Year-Of-Publication";"Publisher"
"0449003787";"\"O\" Is for Outlaw";"SUE GRAFTON";"2,001";"Simon &amp; Schuster"
"080505955X";"O is for Outlaw (Kinsey Millhone (Hardcover))";"Sue Grafton";"0";NULL
"0156528207";"The Little Prince";"Antoine de Saint-ExupÃ©ry";"1968";"Harcourt"
"B000000001";"Tides (Vol. 1)";"Zoë Lind";"2000";"Quay"
"B000000002";"Tides (Vol. 2)";"Zoë Lind";"2000";"Quay"
""",
    "BX-Users.csv": r"""
"User-ID";"Location";"Age"
"1";"kuala lumpur, \"n/a\", malaysia";"24"
"2";"nowhere much, bavaria, germany";"244"
"3";NULL;"0"
"4";"london, england, united kingdom";NULL
""",
    "BX-Book-Ratings.csv": """
"User-ID";"ISBN";"Book-Rating"
"1";"0156528207";"0"
"1";"0449003787";"0"
"1";"080505955x";"7"
"2";"0449003787";"10"
"2";"9999999999";"8"
""",
}


@pytest.fixture
def folder(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text.lstrip(), encoding="latin-1")
    return tmp_path


def book(isbn):
    return Book.objects.get(sources__source_id=isbn)


def test_editions_of_one_work_share_a_book_and_volumes_do_not(run, folder):
    run("import_bookcrossing", folder)

    outlaw = book("0449003787")
    assert (outlaw.title, outlaw.byline) == ('"O" Is for Outlaw', "Sue Grafton")
    assert book("080505955X") == outlaw
    assert set(outlaw.editions.values_list("publisher", "year")) == {
        ("Simon & Schuster", 2001),
        ("", None),
    }
    assert book("0156528207").byline == "Antoine de Saint-Exupéry"
    assert str(book("B000000002")) == "Tides (Vol. 2) (Zoë Lind)"
    assert Book.objects.count() == 4


def test_zero_is_read_but_not_rated_and_nothing_has_an_order_or_date(run, folder):
    counts, _ = run("import_bookcrossing", folder)

    assert counts == {"created": 12, "unchanged": 1, "unmatched": 1}
    assert set(Rating.objects.values_list("reader__source_id", "stars", "position")) == {
        ("1", 3.5, None),
        ("2", 5, None),
    }
    reading = Reading.objects.get()
    assert (reading.book, reading.status, reading.changed_at) == (book("0156528207"), "read", None)
    assert run("import_bookcrossing", folder)[0] == {"unchanged": 13, "unmatched": 1}


def test_every_reader_arrives_with_what_is_believable(run, folder):
    run("import_bookcrossing", folder)

    assert [
        (
            reader.get_age_group_display(),
            reader.city and gazetteer.city(reader.city).name,
            gazetteer.country_name(reader.country),
        )
        for reader in Reader.objects.order_by("source_id")
    ] == [
        ("20 to 29", "Kuala Lumpur", "Malaysia"),
        (None, None, "Germany"),
        (None, None, ""),
        (None, "London", "United Kingdom"),
    ]


def test_a_corrected_age_is_taken_up(run, folder):
    run("import_bookcrossing", folder)
    users = folder / "BX-Users.csv"
    users.write_bytes(users.read_bytes().replace(b"244", b"84"))

    assert run("import_bookcrossing", folder)[0]["updated"] == 1
    assert Reader.objects.get(source_id="2").age_group == Reader.AgeGroup.FROM_60


def test_a_publishers_numbered_list_is_not_a_series(run, folder):
    with (folder / "BX-Books.csv").open("a") as file:
        file.write('"B1";"Salt (Book Club #8)";"Ana Roe";"2000";"Quay"\n')
        file.write('"B2";"Sand (Book Club #9)";"Bo Lind";"2000";"Quay"\n')
        file.write('"B3";"Foam (Seas, #2)";"Bo Lind";"2000";"Quay"\n')

    run("import_bookcrossing", folder)

    assert (book("B1").title, book("B1").series) == ("Salt", None)
    assert (book("B3").series.name, book("B3").series_start) == ("Seas", 2)
