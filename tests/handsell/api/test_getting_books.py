"""Buying, borrowing and reading."""

from library.shop.orders import mark_paid
from tests.epubs import epub, shelve
from tests.shopping import make_ebook


def test_a_cart_is_bought_once_at_the_price_that_was_seen(api, reader):
    edition = shelve(price=500)
    seen = api.put(f"me/cart/{edition.pk}/").json()
    edition.price = 600
    edition.save()
    assert "changed" in api.post("me/orders/", {"cart_key": seen["key"]}).json()["detail"]

    purpose = {"edition": edition.pk, "reasons": ["study"], "words": "for  Latin"}
    checkout = {"cart_key": api.read("me/cart/")["key"], "purposes": [purpose]}
    slip = checkout | {"purposes": [purpose | {"words": "a" * 201}]}
    assert list(api.post("me/orders/", slip).json()["fields"]) == ["purposes.0.words"]
    order = api.post("me/orders/", checkout).json()
    assert api.post("me/orders/", checkout).json() == order
    assert (order["total"], order["items"][0]["reason"]) == (600, "study, for Latin")

    path, download = f"me/orders/{order['id']}/", f"editions/{edition.pk}/download/"
    assert api.post(f"{path}pay/").json()["url"].endswith(f"/orders/{order['id']}/")
    assert api.get(download).status_code == 404
    mark_paid(reader.orders.get())
    file = api.get(download, headers={"Accept": "application/epub+zip"})
    assert b"".join(file.streaming_content).startswith(b"PK")
    assert api.post(f"{path}cancel/").status_code == 409
    api.delete(f"{path}reasons/")
    assert api.results("me/orders/?status=paid")[0]["items"][0]["reason"] == ""


def test_an_unpaid_order_is_cancelled(api):
    key = api.put(f"me/cart/{make_ebook().pk}/").json()["key"]
    order = api.post("me/orders/", {"cart_key": key}).json()["id"]
    assert api.post(f"me/orders/{order}/cancel/").json()["status"] == "cancelled"


def test_the_last_copy_passes_to_the_first_in_the_queue(api, stranger):
    wanted = {"edition": make_ebook(lendable_copies=1).pk}
    loan = api.post("me/loans/", wanted).json()
    assert stranger.post("me/loans/", wanted).json()["code"] == "refused"
    hold = stranger.post("me/holds/", wanted).json()
    assert (hold["place"], hold["is_ready"]) == (1, False)
    assert "Another reader" in api.post(f"me/loans/{loan['id']}/renew/").json()["detail"]
    api.delete(f"me/loans/{loan['id']}/")
    assert stranger.read(f"me/holds/{hold['id']}/")["is_ready"] is True
    stranger.delete(f"me/holds/{hold['id']}/")
    assert (api.results("me/loans/"), stranger.results("me/holds/")) == ([], [])


def test_a_loan_is_read_but_not_downloaded_and_keeps_its_place(api, client, stranger):
    edition = shelve(epub('<p><a href="2.xhtml">On</a></p>', "<p>Twice.</p>"), lendable_copies=1)
    path, place = f"editions/{edition.pk}/", f"me/bookmarks/{edition.pk}/"
    api.post("me/loans/", {"edition": edition.pk})
    assert api.read(f"{path}contents/")["chapters"] == 2
    assert f'href="/api/v1/{path}chapters/2/"' in api.read(f"{path}chapters/1/")["html"]
    assert api.get(f"{path}download/").status_code == 404
    assert stranger.get(f"{path}chapters/1/").status_code == 404
    assert api.put(place, {"chapter": 3, "offset": 0}).status_code == 404
    assert api.put(place, {"chapter": 2, "offset": 1}).json()["progress"] == 1
    assert client.get(f"/read/{edition.pk}/").url == f"/read/{edition.pk}/2/"
    api.post(f"{place}finish/")
    assert api.results("me/bookmarks/") == []
    assert api.read(f"me/books/{edition.book_id}/")["status"] == "read"
