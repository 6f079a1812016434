from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.access import current_reader
from library.browse.progress import read_among
from library.catalog.models import Author, Book, Series
from library.merging.redirects import redirect_to_successor

PAGE_SIZE = 48
SERIES_SHOWN = 20


def author(request: HttpRequest, pk: int) -> HttpResponse:
    author = Author.objects.filter(pk=pk).first()
    if author is None:
        return redirect_to_successor(Author, pk)
    books = Book.objects.listed().filter(authors=author)
    series = Series.objects.filter(books__in=books).annotate(volumes=Count("books"))
    context = {
        "author": author,
        "page": Paginator(books.oldest_first(), PAGE_SIZE).get_page(request.GET.get("page")),
        "series": series.order_by("-volumes", "key")[:SERIES_SHOWN],
        "read_ids": read_among(current_reader(request), books),
    }
    return render(request, "browse/author.html", context)
