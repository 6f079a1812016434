from django.core.files.base import ContentFile

from tests.epubs import jpeg, shelve
from tests.factories import html, make_book, make_edition, text


def test_what_can_be_had_comes_before_a_classics_many_other_editions(db, client):
    book = make_book()
    for _ in range(9):
        make_edition(book, format="audio", price=None)
    shelve(book=book, lendable_copies=1)
    page = client.get(book.get_absolute_url())
    shown = [name.text for name in html(page).select("section > .editions strong")]
    assert shown == ["E-book", "Audiobook", "Audiobook", "Audiobook"]
    assert "6 more editions" in text(page)


def test_a_cover_whose_file_is_gone_is_not_found(db, client):
    book = make_book(cover=ContentFile(jpeg(), "a.jpg"))
    assert client.get(f"/covers/{book.pk}/").getvalue() == jpeg()
    book.cover.storage.delete(book.cover.name)
    assert client.get(f"/covers/{book.pk}/").status_code == 404
