from playwright.sync_api import expect

from library.shop.purchases import owns, purchases
from tests.factories import make_member
from tests.shopping import make_ebook


def buy_for(page, edition, reason, words=""):
    """From the book's page to the order's, with `reason` among the quick choices."""
    page.goto(edition.book.get_absolute_url())
    page.get_by_role("button", name="Buy for").click()
    page.get_by_role("link", name="Check out").click()
    page.get_by_label(reason).check()
    page.get_by_label("Or in your own words").fill(words)
    page.get_by_role("button", name="Place").click()
    page.wait_for_url("/orders/*/")


def test_a_reader_buys_a_book_with_a_reason(page, sign_in, check_page, librarian):
    ebook, reader = make_ebook("Walden"), make_member()
    sign_in(reader.user)
    page.goto(ebook.book.get_absolute_url())
    page.get_by_role("button", name="Buy for").click()
    check_page()
    page.get_by_role("link", name="Check out").click()
    check_page()
    page.get_by_role("link", name="Back to the cart").click()
    page.get_by_role("button", name="Remove").click()
    expect(page.get_by_text("Your cart is empty")).to_be_visible()

    buy_for(page, ebook, "Motivation", "a fresh start")
    expect(page.get_by_text("Your reason: motivation, a fresh start")).to_be_visible()
    check_page()
    assert not owns(reader, ebook)

    sign_in(librarian)
    page.set_viewport_size({"width": 1280, "height": 900})
    page.goto(f"/admin/shop/order/{reader.orders.get().pk}/change/")
    page.get_by_role("link", name="Mark paid").click()
    page.get_by_role("button", name="Mark paid").click()
    expect(page.get_by_text("Marked as paid.")).to_be_visible()

    assert owns(reader, ebook)
    assert purchases().get().reason == "motivation, a fresh start"
