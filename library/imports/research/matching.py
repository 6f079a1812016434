"""Which of a set's books the catalogue has already."""

from collections.abc import Callable, Mapping, Sequence

from library.catalog.keys import work_key
from library.catalog.models import Book, Edition
from library.imports.research.records import ListedBook
from library.imports.titles import same_title


def match_books(
    records: Sequence[ListedBook], known: Mapping[str, int], *, ids_are_works: bool
) -> dict[str, int]:
    """Book ids by source id: by ISBN or by title with first author, never by title alone."""
    by_isbn = dict(Edition.objects.exclude(isbn="").order_by("-pk").values_list("isbn", "book"))
    by_work = dict(Book.objects.exclude(work_key="").order_by("-pk").values_list("work_key", "pk"))

    def titled(record: ListedBook, title: str) -> int | None:
        return by_work.get(work_key(title, record.authors[0])) if title and record.authors else None

    # Surest first, so that a loose match cannot take a book from an exact one.
    ways: list[Callable[[ListedBook], int | None]] = [
        lambda record: by_isbn.get(record.isbn),
        lambda record: titled(record, record.title),
        lambda record: titled(record, record.work_title),
        lambda record: titled(record, _without_description(record)),
    ]
    matches = {r.source_id: known[r.source_id] for r in records if r.source_id in known}
    taken = set(known.values())
    for find in ways:
        for record in records:
            book_id = None if record.source_id in matches else find(record)
            if book_id and not (ids_are_works and book_id in taken):
                matches[record.source_id] = book_id
                taken.add(book_id)
    if not ids_are_works:
        _match_sister_editions(records, matches)
    return matches


def _without_description(record: ListedBook) -> str:
    """`Sapiens`, for `Sapiens: A Brief History of Humankind`."""
    main, colon, _ = record.title.partition(":")
    return main if colon and same_title(main, record.title, in_series=bool(record.series)) else ""


def _match_sister_editions(records: Sequence[ListedBook], matches: dict[str, int]) -> None:
    """Where one ISBN of a work found its book under another title, the others follow it."""
    works = {r.source_id: work_key(r.title, r.authors[0]) for r in records if r.authors}
    found = {work: matches[source_id] for source_id, work in works.items() if source_id in matches}
    for source_id, work in works.items():
        if work in found:
            matches.setdefault(source_id, found[work])
