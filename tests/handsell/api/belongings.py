"""A reader who has used every part of the library."""

from django.core.files.uploadedfile import SimpleUploadedFile

from accounts.profile import answer_tipi
from library.ebooks.bookmarks import save_place
from library.imports.models import WaitingRow
from library.imports.records import HistoryRecord
from library.imports.uploads import receive
from library.lending.holds import place_hold
from library.lending.loans import borrow
from library.reading import history, ratings, reviews, shelves
from library.shop.cart import add_to_cart
from recommender.steering import steer
from tests.epubs import shelve
from tests.factories import make_book
from tests.shopping import make_ebook, order_of


def give_one_of_everything(reader):
    """Gives each thing under the API address of its list."""
    book = make_book(series="Tales", position=1, genres=["Fantasy"], language="en")
    ebook = shelve(book=book, lendable_copies=1, price=500)
    shelf = shelves.create_shelf(reader, book.title, is_public=True)
    shelves.shelve(shelf, book)
    ratings.rate(reader, book, 5)
    reviews.write_review(reader, book, "Fine.")
    history.record_view(reader, book)
    history.record_search(reader, book.title, found_nothing=False)
    answer_tipi(reader, [4] * 10)
    save_place(reader, ebook, 1, 0.5, 0.5)
    order = order_of(reader, make_ebook(), reason="study")
    add_to_cart(reader, make_ebook())
    missing = WaitingRow.fields_of(HistoryRecord(title="Missing", status="read"))
    return {
        "book": book,
        "me/shelves": shelf,
        "me/steers": steer(reader, "dismiss", make_book()),
        "me/history/books": reader.book_views.latest("pk"),
        "me/history/searches": reader.searches.latest("pk"),
        "me/orders": order,
        "me/loans": borrow(reader, ebook),
        "me/holds": place_hold(reader, make_ebook(lendable_copies=1)),
        "me/imports": receive(SimpleUploadedFile("books.csv", b"Title\n"), reader),
        "me/waiting-books": reader.waiting_rows.create(key=book.title, **missing),
    }
