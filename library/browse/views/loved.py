"""The last step of onboarding: pick a few books that you loved."""

from django.db.models import F, Q, Window
from django.db.models.functions import RowNumber
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.access import reader_required
from accounts.models import Reader
from library.catalog.models import Book
from library.reading.ratings import rate

CHOICES = 30
LOVED_STARS = 5


@reader_required
def loved(request: HttpRequest, reader: Reader) -> HttpResponse:
    if request.method == "POST":
        picks = [pk for pk in request.POST.getlist("book") if pk.isdecimal() and len(pk) < 10]
        for book in Book.objects.listed().filter(pk__in=picks[:CHOICES]):
            rate(reader, book, LOVED_STARS)
        return redirect("recommender:for_you")
    return render(request, "browse/loved.html", {"books": _best_known()})


def _best_known() -> list[Book]:
    """The most rated first volumes, no more than three of a genre."""
    place = Window(RowNumber(), partition_by=F("main_genre"), order_by=["-rating_count", "pk"])
    starts = Book.objects.listed().filter(Q(series_start=None) | Q(series_end=1))
    return list(
        starts.annotate(place=place).filter(place__lte=3).order_by("-rating_count")[:CHOICES]
    )
