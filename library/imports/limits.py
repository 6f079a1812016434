"""How large a file, and each value in it, may be."""

from datetime import date, timedelta

from django.utils import timezone

from library.imports.records import BookRecord, HistoryRecord, UnreadableFileError
from library.reading.models import Review

CATALOGUE_MB = 100
HISTORY_MB = 10
HISTORY_UNPACKED_MB = 30
HISTORY_ROWS = 20_000
MAX_NAMES = 100


def check_size(size: int, megabytes: int) -> None:
    if size > megabytes * 2**20:
        raise UnreadableFileError(f"The file is larger than {megabytes} MB, which is the limit.")


def check_book(record: BookRecord) -> None:
    _check_work(record)
    _check_lengths("publisher", 240, record.publisher)
    _check_lengths("description", 100_000, record.description)
    _check_lengths("genre", 80, *record.genres)
    _check_lengths("language", 8, record.language, record.work_language)
    _check_lengths("source", 30, *(source for source, _ in record.sources))
    _check_lengths("source id", 200, *(source_id for _, source_id in record.sources))
    numbers = [
        ("price", record.price, 10**9),
        ("number of pages", record.pages, 10**6),
        ("number of copies", record.lendable_copies, 32_767),
        ("year", record.year, 9_999),
        ("year", record.edition_year, 9_999),
    ]
    for name, number, most in numbers:
        if number and abs(number) > most:
            raise ValueError(f"The {name} is too large.")


def check_history(record: HistoryRecord) -> None:
    _check_work(record)
    _check_lengths("review", Review.MAX_LENGTH, record.review)
    _check_lengths("shelf", 240, *record.shelves)
    for day in filter(None, (record.added_on, record.finished_on)):
        if not date(1900, 1, 1) <= day <= timezone.localdate() + timedelta(days=1):
            raise ValueError(f"The date {day} is in the future or before 1900.")


def _check_work(record: BookRecord | HistoryRecord) -> None:
    if not record.title.strip():
        raise ValueError("It has no title.")
    _check_lengths("title", 500, record.title)
    _check_lengths("author", 240, *record.authors)
    _check_lengths("series", 240, record.series)
    _check_lengths("position in the series", 60, record.position)


def _check_lengths(name: str, most: int, *texts: str) -> None:
    if len(texts) > MAX_NAMES:
        raise ValueError(f"It has more than {MAX_NAMES} entries for {name}.")
    if any(len(text) > most for text in texts):
        raise ValueError(f"The {name} is longer than {most:,} characters.")
