from dataclasses import dataclass

from library.imports.records import BookRecord


@dataclass(frozen=True, kw_only=True)
class ListedBook(BookRecord):
    """A book under the id by which its set's ratings refer to it."""

    source_id: str
    work_title: str = ""
    edition_year: int | None = None
