from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from library.catalog.models import Book
from library.ebooks.models import Bookmark
from library.lending.models import Loan
from library.reading.ratings import rate
from library.reading.statuses import status_of
from library.shop.models import Order
from tests.epubs import COVER_ITEM, epub, jpeg, shelve
from tests.factories import html, make_book, make_member, text, titles
from tests.shopping import buy, order_of

BOOK = epub(
    "<p>1</p>", "<p>2</p>", "<p>3</p>", items=COVER_ITEM, files={"art/my cover.jpg": jpeg()}
)
PAGES = ["/read/{}/", "/read/{}/1/", "/read/{}/images/0/", "/read/{}/finished/", "/download/{}/"]
ACTIONS = ["/read/{}/1/place/", "/read/{}/finished/"]


def lend(reader, edition, days=1):
    Loan.objects.create(reader=reader, edition=edition, ends_at=timezone.now() + timedelta(days))


def rights(client, edition):
    pages = {"read": f"/read/{edition.pk}/1/", "download": f"/download/{edition.pk}/"}
    allowed = [name for name, page in pages.items() if client.get(page).status_code == 200]
    links = html(client.get(edition.book.get_absolute_url())).select("a[href]")
    offered = {link["href"].split("/")[1] for link in links if link["href"].startswith("/")}
    assert offered & set(pages) == set(allowed)
    return allowed


def test_who_may_read_and_download(client, reader):
    bought, lent, overdue, unpaid, refunded = (shelve(BOOK, price=500) for _ in range(5))
    free, withdrawn, pdf = shelve(BOOK), shelve(BOOK), shelve(b"%PDF", name="a.pdf")
    buy(reader, bought)
    lend(reader, lent)
    lend(reader, overdue, days=0)
    order_of(reader, unpaid)
    Order.objects.filter(pk=buy(reader, refunded).pk).update(status=Order.Status.REFUNDED)
    Book.objects.filter(editions__in=[withdrawn, bought]).update(withdrawn=True)

    assert rights(client, bought) == rights(Client(), free) == ["read", "download"]
    assert rights(client, lent) == ["read"]
    assert rights(client, pdf) == ["download"]
    for edition in (overdue, unpaid, refunded, withdrawn):
        assert rights(client, edition) == []
    assert rights(Client(), bought) == rights(Client(), lent) == []


def test_another_readers_file_is_refused_like_one_that_does_not_exist(client, reader):
    theirs = shelve(BOOK, price=500)
    buy(make_member(), theirs)
    lend(make_member(), theirs)
    for send, addresses in ((client.get, PAGES), (client.post, ACTIONS)):
        for address in addresses:
            answers = [send(address.format(pk)) for pk in (theirs.pk, theirs.pk + 1, 10**30)]
            assert len({text(answer) for answer in answers}) == 1
            assert {answer.status_code for answer in answers} == {404}
    for address in (page.format(pk) for page in PAGES for pk in (theirs.pk, theirs.pk + 1)):
        assert Client().get(address).url == f"/accounts/login/?next={address}"


def test_orders_and_loans_lead_to_the_book(client, reader):
    bought, lent = shelve(BOOK, make_book('Été "1"'), price=500), shelve(BOOK, lendable_copies=1)
    order = html(client.get(buy(reader, bought).get_absolute_url()))
    lend(reader, lent)

    download = client.get(order.select_one("a[href^='/download/']")["href"])
    assert download.getvalue() == BOOK
    assert download["Content-Disposition"] == "attachment; filename*=utf-8''%C3%A9t%C3%A9-1.epub"
    assert order.select(f"a[href='/read/{bought.pk}/']")
    assert html(client.get("/loans/")).select(f"a[href='/read/{lent.pk}/']")


def test_the_place_resumes_on_another_device(client, reader):
    edition = shelve(BOOK)
    client.post(f"/read/{edition.pk}/2/place/", {"offset": 0.5})
    client.get(f"/read/{edition.pk}/3/?note")
    phone = Client()
    phone.force_login(reader.user)

    home = phone.get("/")
    assert "50% read" in text(home, ".bookmarks")
    assert "You are reading" not in text(home)
    chapter = html(phone.get(html(home).select_one(".bookmarks a")["href"], follow=True)).article
    assert (chapter.get_text(), chapter["data-offset"]) == ("2", "0.5")
    assert status_of(reader, edition.book) == "reading"


@pytest.mark.parametrize(("chapter", "offset"), [(1, "nan"), (1, "2"), (0, "0"), (4, "0")])
def test_a_place_outside_the_book_is_refused(client, reader, chapter, offset):
    answer = client.post(f"/read/{shelve(BOOK).pk}/{chapter}/place/", {"offset": offset})
    assert answer.status_code in (400, 404)
    assert not Bookmark.objects.exists()


def test_an_ended_loan_keeps_its_place_but_leaves_the_home_page(client, reader):
    lend(reader, edition := shelve(BOOK, lendable_copies=1))
    client.get(f"/read/{edition.pk}/2/")
    Loan.objects.update(ends_at=timezone.now())
    assert "Continue reading" not in text(client.get("/"))
    turned = client.get(f"/read/{edition.pk}/3/", follow=True)
    assert turned.redirect_chain == [(edition.book.get_absolute_url(), 302)]
    assert "Your loan has ended" in text(turned)
    lend(reader, edition)
    assert client.get(f"/read/{edition.pk}/").url.endswith("/2/")


def test_finishing_asks_for_stars_and_offers_the_next_book(client, reader):
    first, _, second, _, third = (
        make_book(series="Tides", position=place) for place in (1, 1.5, 2, (2, 3), 3)
    )
    other = make_book()
    rate(reader, second, 4)
    edition = shelve(BOOK, first)
    action = html(client.get(f"/read/{edition.pk}/3/")).select_one("footer form")["action"]

    end = client.post(action, follow=True)

    assert len(html(end).select("[name=stars]")) == 5
    assert titles(end, "#sequel") == [third.title]
    assert other.title in titles(end)
    assert not Bookmark.objects.exists()
    client.get(f"/read/{edition.pk}/1/")
    assert status_of(reader, first) == "read"


def test_the_look_is_kept_without_javascript(client, db):
    page = f"/read/{shelve(BOOK).pk}/1/"
    choice = {"size": "4", "theme": "sepia", "lines": "book", "next": page}
    root = html(client.post("/read/look/", choice, follow=True)).html
    assert (root["data-size"], root["data-theme"]) == ("4", "sepia")
    client.cookies["reading-look"] = "theme=neon"
    assert html(client.get(page)).html["data-theme"] == "auto"


def test_a_lost_file_is_explained(client, db):
    edition = shelve(BOOK)
    edition.file.storage.delete(edition.file.name)
    assert "tell a librarian" in text(client.get(f"/read/{edition.pk}/"))
