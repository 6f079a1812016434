"""Finding or adding a record's edition. What the catalogue already says is never overwritten."""

import hashlib
from pathlib import Path
from typing import Any

from django.core.files import File
from django.utils.text import slugify

from library.catalog.models import Book, Edition, default_currency
from library.imports.counts import Outcome
from library.imports.records import BookRecord
from library.imports.works import blanks

PRINTED = {Edition.Format.PRINT, Edition.Format.HARDBACK, Edition.Format.PAPERBACK}
# Without an ISBN, a difference in any of these makes another edition.
DISTINGUISHING = ("language", "publisher", "year", "pages")


def save_edition(book: Book, record: BookRecord) -> tuple[Outcome, str]:
    values = _values(record)
    said = [name for name, value in values.items() if value not in (None, "")]
    if set(said) <= {"language"} and not (record.format or record.file or _terms(record)):
        return Outcome.UNCHANGED, ""
    edition = _find(book, record, values)
    if edition is None:
        note = _duplicate_note(record.isbn)
        edition = Edition(book=book, isbn=record.isbn, **_terms(record))
        _fill(edition, record, values)
        return Outcome.CREATED, note
    kept = ", ".join(name for name in said if _differs(getattr(edition, name), values[name]))
    note = f"The file differs in {kept}; the catalogue’s version was kept." if kept else ""
    return Outcome.UPDATED if _fill(edition, record, values) else Outcome.UNCHANGED, note


def _values(record: BookRecord) -> dict[str, Any]:
    return {
        "isbn": record.isbn,
        "language": record.language,
        "publisher": record.publisher,
        "year": record.edition_year,
        "pages": record.pages,
        "price": record.price,
    }


def _terms(record: BookRecord) -> dict[str, Any]:
    """Set on new editions only: `no` and `0` in the catalogue are decisions, not blanks."""
    terms = {
        "free_to_read": record.free_to_read,
        "lendable_copies": record.lendable_copies,
        "currency": record.currency,
    }
    return {name: value for name, value in terms.items() if value}


def _differs(ours: object, theirs: object) -> bool:
    return not {ours, theirs} & {None, ""} and str(ours).casefold() != str(theirs).casefold()


def _find(book: Book, record: BookRecord, values: dict[str, Any]) -> Edition | None:
    if record.file:
        for edition in book.editions.exclude(file=""):
            if _holds(edition, record.file):
                return edition
    if record.edition_number and book.editions.count() < record.edition_number and not record.isbn:
        return None
    fitting = [
        edition
        for edition in book.editions.filter(isbn=record.isbn).order_by("pk")
        if _formats_agree(edition.format, record.format)
        and not (record.file and edition.file)
        and (
            record.isbn or not any(_differs(getattr(edition, n), values[n]) for n in DISTINGUISHING)
        )
    ]
    return min(fitting, key=lambda edition: _distance(edition, record, values), default=None)


def _distance(
    edition: Edition, record: BookRecord, values: dict[str, Any]
) -> tuple[bool, int, int]:
    """An edition that needs no change comes first, so that a rerun changes nothing."""
    unlike = sum(getattr(edition, name) != value for name, value in values.items())
    return _gains_format(edition, record), len(blanks(edition, values)), unlike


def _formats_agree(ours: str, theirs: str) -> bool:
    both = {ours, theirs}
    return theirs in ("", ours) or (Edition.Format.PRINT in both and both <= PRINTED)


def _gains_format(edition: Edition, record: BookRecord) -> bool:
    return edition.format == Edition.Format.PRINT and record.format not in ("", edition.format)


def _holds(edition: Edition, path: Path) -> bool:
    if (
        not edition.file.storage.exists(edition.file.name)
        or edition.file.size != path.stat().st_size
    ):
        return False
    with edition.file.open("rb") as ours, path.open("rb") as theirs:
        return len({hashlib.file_digest(file, "sha256").digest() for file in (ours, theirs)}) == 1


def _fill(edition: Edition, record: BookRecord, values: dict[str, Any]) -> bool:
    added = blanks(edition, values)
    if "price" in added:
        added["currency"] = record.currency or default_currency()
    if _gains_format(edition, record):
        added["format"] = record.format
    for name, value in added.items():
        setattr(edition, name, value)
    if edition.pk is None or added:
        edition.save()
    if record.file and not edition.file:
        name = f"{slugify(record.title)[:60] or 'book'}{record.file.suffix.lower()}"
        with record.file.open("rb") as file:
            edition.file.save(name, File(file))
        return True
    return bool(added)


def _duplicate_note(isbn: str) -> str:
    twin = Edition.objects.filter(isbn=isbn).select_related("book").first() if isbn else None
    return f"Possible duplicate: {twin} has the same ISBN. Both were kept." if twin else ""
