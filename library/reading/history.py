"""The books that a reader looked at and the words that they searched for."""

from django.db import transaction
from django.utils import timezone

from accounts.models import Reader
from library.catalog.models import Book
from library.reading.models import BookView, Search


def record_view(reader: Reader | None, book: Book) -> None:
    if reader and reader.keeps_history:
        BookView.objects.update_or_create(
            reader=reader, book=book, defaults={"viewed_at": timezone.now()}
        )


def record_search(reader: Reader | None, text: str, *, found_nothing: bool) -> None:
    words = " ".join(text.replace("\0", " ").lower().split())[:200]
    if reader and reader.keeps_history and words:
        Search.objects.update_or_create(
            reader=reader,
            text=words,
            defaults={"searched_at": timezone.now(), "found_nothing": found_nothing},
        )


@transaction.atomic
def clear_history(reader: Reader) -> None:
    reader.book_views.all().delete()
    reader.searches.all().delete()
    reader.offers.all().delete()


@transaction.atomic
def keep_history(reader: Reader, keeps: bool) -> None:
    """Switching it off also clears it."""
    reader.keeps_history = keeps
    reader.save(update_fields=["keeps_history"])
    if not keeps:
        clear_history(reader)
