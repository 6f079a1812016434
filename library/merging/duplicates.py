"""Entries that look alike. Only a librarian can tell whether they are the same."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable

from anyascii import anyascii
from django.db.models import Count

from library.catalog.models import Author, Book, Edition

Group = tuple[int, ...]


def similar_books() -> list[Group]:
    """The same title and first author at the same place in a series, or the same ISBN."""
    titled = Book.objects.exclude(work_key="")
    keys = titled.values("work_key").annotate(n=Count("*")).filter(n__gt=1).values("work_key")
    namesakes = titled.filter(work_key__in=keys).values_list("pk", "work_key", "series_start")
    numbered = Edition.objects.exclude(isbn="")
    isbns = numbered.values("isbn").annotate(n=Count("*")).filter(n__gt=1).values("isbn")
    by_isbn = _groups(numbered.filter(isbn__in=isbns).values_list("book", "isbn"))
    places = {pk: place for pk, _, place in namesakes}
    by_title = [
        same
        for group in _groups((pk, key) for pk, key, _ in namesakes)
        for same in _same_volume(group, places)
    ]
    return sorted({*by_title, *by_isbn}, reverse=True)


def similar_authors() -> list[Group]:
    """The same name but for its order, accents, punctuation or middle initials."""
    authors = Author.objects.values_list("pk", "name", "key")
    by_key = _groups((pk, key) for pk, _, key in authors)
    by_words = _groups((pk, _full_words(name) or key) for pk, name, key in authors)
    return sorted({*by_key, *by_words}, reverse=True)


def _same_volume(group: Group, places: dict[int, float | None]) -> list[Group]:
    """The volumes of a series may all have one title."""
    if len({places[pk] for pk in group} - {None}) < 2:
        return [group]
    return _groups((pk, places[pk]) for pk in group)


def _full_words(name: str) -> tuple[str, ...]:
    """Nothing for a lone surname, which too many people share."""
    words = sorted(re.findall(r"[a-z]{2,}", anyascii(name).lower()))
    return tuple(words) if len(words) > 1 else ()


def _groups(keyed: Iterable[tuple[int, Hashable]]) -> list[Group]:
    groups = defaultdict(set)
    for pk, key in keyed:
        groups[key].add(pk)
    return [tuple(sorted(group)) for group in groups.values() if len(group) > 1]
