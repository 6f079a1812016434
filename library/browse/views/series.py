from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from accounts.access import current_reader
from library.browse.progress import read_among, series_progress
from library.catalog.models import Author, Book, Series

PAGE_SIZE = 60
AUTHORS_SHOWN = 3


def series(request: HttpRequest, pk: int) -> HttpResponse:
    series = get_object_or_404(Series, pk=pk)
    books = Book.objects.filter(series=series)
    volumes = list(books.listed().in_series_order().defer("description"))
    authors = Author.objects.filter(credits__book__in=books.listed(), credits__position=0)
    context = {
        "series": series,
        "authors": authors.annotate(volumes=Count("credits")).order_by("-volumes", "pk")[
            :AUTHORS_SHOWN
        ],
        "page": Paginator(volumes, PAGE_SIZE).get_page(request.GET.get("page")),
        "progress": series_progress(volumes, read_among(current_reader(request), books)),
    }
    return render(request, "browse/series.html", context)
