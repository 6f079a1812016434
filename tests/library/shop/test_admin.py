import pytest
from django.contrib.auth.models import Permission
from django.test import Client

from accounts.models import User
from library.shop import ledger, orders
from library.shop.purchases import owns, purchases
from tests.factories import html, make_book, make_edition, text
from tests.shopping import buy, make_ebook, order_of

ORDERS, COPIES = "/admin/shop/order/", "/admin/shop/copytohandover/"
CONFIRMED = {"_form_submitted": "on"}


def rows(response):
    return len(html(response).select("#result_list input.action-select"))


def test_a_librarian_takes_the_money_and_a_refund_takes_the_ebook_back(desk, reader):
    ebook = make_ebook()
    order = order_of(reader, ebook)
    assert "Have you taken the money?" in text(desk.get(f"{ORDERS}{order.pk}/mark_paid/"), "body")
    assert not owns(reader, ebook)

    desk.post(f"{ORDERS}{order.pk}/mark_paid/", CONFIRMED)
    desk.post(f"{ORDERS}{order.pk}/mark_paid/", CONFIRMED)
    assert owns(reader, ebook)

    desk.post(f"{ORDERS}{order.pk}/refund/", CONFIRMED)
    desk.post(f"{ORDERS}{order.pk}/refund/", CONFIRMED)
    assert not owns(reader, ebook)
    assert not purchases().exists()
    assert [payment.amount for payment in order.payments.all()] == [799, -799]
    assert "Refunded." in text(desk.get(f"{ORDERS}{order.pk}/history/"), "body")


def test_a_cancelled_order_cannot_be_marked_paid(desk, reader):
    cancelled, wanted = order_of(reader, make_ebook()), order_of(reader, make_ebook())
    desk.post(f"{ORDERS}{cancelled.pk}/cancel/", CONFIRMED)
    chosen = {"action": "mark_selected_paid", "_selected_action": [cancelled.pk, wanted.pk]}
    assert "is not awaiting payment" in text(desk.post(ORDERS, chosen, follow=True), "body")
    assert [order.status for order in reader.orders.all()] == ["paid", "cancelled"]


def test_only_paid_real_print_copies_wait_to_be_handed_over(client, desk, reader):
    order = buy(reader, make_edition(make_book("Walden"), price=900), make_ebook())
    order_of(reader, make_edition(price=900))
    order_of(reader, make_edition(price=900, is_sample=True))
    orders.refund(buy(reader, make_edition(price=900)))
    assert rows(desk.get(COPIES)) == rows(desk.get(COPIES, {"q": "walden"})) == 1

    desk.post(COPIES, {"action": "hand_over", "_selected_action": order.items.first().pk})
    assert rows(desk.get(COPIES)) == 0
    assert "Collected" in text(client.get(order.get_absolute_url()))


def test_money_that_bought_nothing_is_pointed_out(desk, reader):
    buy(reader, make_ebook())
    assert "bought nothing" not in text(desk.get(ORDERS), "body")
    ledger.record_payment(order_of(reader, make_ebook()), 1, "USD")
    page = desk.get(ORDERS, {"attention": "return"})
    assert "bought nothing" in text(page, "body")
    assert rows(page) == 1


def test_a_librarian_sees_orders_but_never_a_reason(desk, reader):
    order = buy(reader, make_edition(make_book("Walden"), price=900), reason="bereavement")
    item = order.items.get()
    for address in (f"{ORDERS}{order.pk}/change/", COPIES, f"{COPIES}{item.pk}/change/"):
        page = desk.get(address).content.decode()
        assert "Walden" in page
        assert "bereavement" not in page
    assert rows(desk.get(ORDERS, {"q": "ana"})) == rows(desk.get(ORDERS, {"q": order.pk})) == 1
    assert rows(desk.get(ORDERS, {"q": "bereavement"})) == 0
    assert desk.get(ORDERS, {"items__reason__contains": "b"}).status_code == 400
    assert desk.get(COPIES, {"reason__contains": "b"}).status_code == 400


@pytest.mark.parametrize("is_staff", [False, True])
def test_only_those_who_may_change_orders_can_mark_them_paid(reader, is_staff):
    order, client = order_of(reader, make_ebook()), Client()
    user = User.objects.create_user("onlooker", is_staff=is_staff)
    user.user_permissions.add(Permission.objects.get(codename="view_order"))
    client.force_login(user)
    client.post(f"{ORDERS}{order.pk}/mark_paid/", CONFIRMED)
    client.post(ORDERS, {"action": "mark_selected_paid", "_selected_action": order.pk})
    assert reader.orders.get().status == "pending"
