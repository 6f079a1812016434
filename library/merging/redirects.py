"""The old address of a merged book or author."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect

from library.catalog.models import Author, Book
from library.merging.storage import successor


def redirect_to_successor(model: type[Book] | type[Author], pk: int) -> HttpResponse:
    """Not permanently, since a merge can be undone."""
    return redirect(get_object_or_404(model, pk=successor(model, pk)))
