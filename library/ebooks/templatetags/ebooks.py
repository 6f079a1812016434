from typing import Any

from django import template

from accounts.models import Reader
from library.catalog.models import Book, Edition
from library.ebooks.access import open_to
from library.ebooks.bookmarks import in_progress
from library.ebooks.models import Bookmark
from library.shop.models import Order

register = template.Library()

ON_HOME_PAGE = 3


@register.inclusion_tag("ebooks/open_links.html", takes_context=True)
def open_links(context: template.Context, edition: Edition) -> dict[str, Any]:
    if not edition.file:
        return {}
    return {"edition": open_to(context.get("reader") or None).filter(pk=edition.pk).first()}


@register.simple_tag
def open_in_order(reader: Reader, order: Order) -> list[Edition]:
    """One query for a whole receipt."""
    return list(open_to(reader).filter(order_items__order=order))


@register.simple_tag
def latest_bookmarks(reader: Reader) -> list[Bookmark]:
    return list(in_progress(reader)[:ON_HOME_PAGE])


@register.filter
def apart_from(books: list[Book], bookmarks: list[Bookmark]) -> list[Book]:
    marked = {bookmark.edition.book_id for bookmark in bookmarks}
    return [book for book in books if book.pk not in marked]
