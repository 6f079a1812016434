from library.catalog.models import Series
from library.catalog.positions import parse_position
from library.reading.ratings import rate
from tests.factories import html, make_book, make_member, text, titles


def volumes(*labels):
    books = {}
    for label in labels:
        start, end = parse_position(label)
        position = {"series_label": label, "series_start": start, "series_end": end}
        books[label] = make_book(f"Volume {label}".strip(), series="Saga", **position)
    return books


def series_page(client):
    return client.get(Series.objects.get().get_absolute_url())


def marked_read(response):
    cards = html(response).select(".book-card:has(.badge)")
    return [card.select_one(".book-title").get_text() for card in cards]


def test_volumes_stand_in_order_with_the_unnumbered_last(db, client):
    volumes("10", "2", "", "1,5", "1", "0.5", "1-3")
    response = series_page(client)
    in_order = ["0.5", "1", "1-3", "1,5", "2", "10", ""]
    assert titles(response) == [f"Volume {label}".strip() for label in in_order]
    assert "You have read" not in text(response)


def test_progress_counts_what_this_reader_rated_or_finished(client, reader):
    books = volumes("0.5", "1", "2", "3", "4", "1-4")
    assert text(series_page(client), ".series-progress").endswith("0 of 5. Start with: Volume 1")
    make_book("Volume 1, drawn", series="Saga", position=1)
    rate(reader, books["1"], 2)
    reader.readings.create(book=books["2"], status="read")
    reader.readings.create(book=books["3"], status="reading")
    rate(make_member(), books["4"], 5)
    response = series_page(client)
    assert text(response, ".series-progress") == "You have read 2 of 5. Next: Volume 3"
    assert marked_read(response) == ["Volume 1", "Volume 2"]


def test_a_box_set_covers_its_volumes(client, reader):
    rate(reader, volumes("1", "1.5", "2", "3", "4", "1-3")["1-3"], 4)
    response = series_page(client)
    assert text(response, ".series-progress") == "You have read 3 of 5. Next: Volume 4"
    assert marked_read(response) == ["Volume 1", "Volume 1-3", "Volume 2", "Volume 3"]
