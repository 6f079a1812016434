"""Rating a book, and wanting it, in one click."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST
from django_htmx.http import trigger_client_event

from accounts.access import reader_required
from accounts.models import Reader
from accounts.pages import is_htmx, return_url
from accounts.refusals import cleaned
from library.catalog.models import Book
from library.reading import ratings, statuses
from library.reading.forms import StarsForm
from library.reading.statuses import Status


@require_POST
@reader_required
def rate(request: HttpRequest, reader: Reader, pk: int) -> HttpResponse:
    book = get_object_or_404(Book, pk=pk)
    rating = ratings.rate(reader, book, cleaned(StarsForm(request.POST))["stars"])
    # The radio buttons stay in the page, so that quick arrow keys keep their focus and place.
    return _rated(request, book, "reading/stars_note.html", rating.stars)


@require_POST
@reader_required
def unrate(request: HttpRequest, reader: Reader, pk: int) -> HttpResponse:
    book = get_object_or_404(Book, pk=pk)
    ratings.unrate(reader, book)
    return _rated(request, book, "reading/stars.html", None)


def _rated(request: HttpRequest, book: Book, template: str, stars: float | None) -> HttpResponse:
    if not is_htmx(request):
        return redirect(return_url(request, book.get_absolute_url()))
    response = render(request, template, {"book": book, "current": stars, "takes_focus": True})
    # Stars can move a book between shelves, so its shelf controls fetch themselves again.
    return trigger_client_event(response, f"rated-{book.pk}")


@reader_required
def want(request: HttpRequest, reader: Reader, pk: int) -> HttpResponse:
    book = get_object_or_404(Book, pk=pk)
    if request.method == "POST":
        if "undo" not in request.POST:
            statuses.set_status(reader, book, Status.WANT)
        elif statuses.status_of(reader, book) == Status.WANT:
            statuses.clear_status(reader, book)
    if not is_htmx(request):
        return redirect(return_url(request, book.get_absolute_url()))
    is_wanted = statuses.status_of(reader, book) == Status.WANT
    return render(request, "reading/want.html", {"book": book, "is_wanted": is_wanted})
