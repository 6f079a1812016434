from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _

from library.catalog.models import Author, Book, Genre, Series


def books(request: HttpRequest) -> HttpResponse:
    return _list(request, _("All books"), Book.objects.listed().order_by("-rating_count", "pk"))


def author(request: HttpRequest, pk: int) -> HttpResponse:
    author = get_object_or_404(Author, pk=pk)
    return _list(request, author.name, Book.objects.listed().filter(authors=author).order_by("pk"))


def series(request: HttpRequest, pk: int) -> HttpResponse:
    series = get_object_or_404(Series, pk=pk)
    volumes = Book.objects.listed().filter(series=series).in_series_order()
    return _list(request, series.name, volumes)


def genre(request: HttpRequest, slug: str) -> HttpResponse:
    genre = get_object_or_404(Genre, slug=slug)
    return _list(request, genre.name, Book.objects.listed().filter(genres=genre).order_by("pk"))


def _list(request: HttpRequest, heading: str, books: QuerySet[Book]) -> HttpResponse:
    page = Paginator(books, 24).get_page(request.GET.get("page"))
    return render(request, "browse/list.html", {"heading": heading, "page": page})
