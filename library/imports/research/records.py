from dataclasses import dataclass

from library.imports.limits import check_book
from library.imports.records import BookRecord


@dataclass(frozen=True, kw_only=True)
class ListedBook(BookRecord):
    """A book under the id by which its set's ratings refer to it."""

    source_id: str

    def __post_init__(self) -> None:
        # Books are stored together, so one that the database would refuse has to fail here.
        check_book(self)
