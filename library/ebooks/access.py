"""Who may open or download a file. Every page, link and feed asks `open_to`."""

from typing import Any

from django.db.models import Q, QuerySet

from accounts.models import Reader
from library.lending.availability import ebooks
from library.lending.models import Loan
from library.shop.purchases import owned_items


def open_to(reader: Reader | None) -> QuerySet[Any]:
    """The editions that are free, bought or on loan, each with `may_download` and `may_read`.

    A loan cannot be downloaded, since a copy would outlast it. Only an EPUB reads in the browser.
    """
    to_keep = Q(free_to_read=True, book__withdrawn=False)
    on_loan = Q()
    if reader:
        to_keep |= Q(pk__in=owned_items(reader).values("edition"))
        on_loan = Q(pk__in=Loan.objects.active().filter(reader=reader).values("edition"))
    editions = ebooks().filter(to_keep | on_loan).select_related("book")
    return editions.annotate(may_download=to_keep, may_read=Q(file__iendswith=".epub"))
