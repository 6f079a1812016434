"""What every format's reader gives, whatever the file looked like."""

from dataclasses import dataclass, field
from datetime import date
from pathlib import Path


class UnreadableFileError(ValueError):
    """Nothing can be taken from the file. The message tells its owner why."""


@dataclass(frozen=True)
class Failure:
    """One record that could not be read. Its neighbours are not affected."""

    row: int
    cause: str
    title: str = ""


@dataclass(frozen=True, kw_only=True)
class BookRecord:
    """One edition, with what the file says of its work."""

    title: str
    row: int = 1
    authors: tuple[str, ...] = ()
    series: str = ""
    position: str = ""
    year: int | None = None
    description: str = ""
    genres: tuple[str, ...] = ()
    subjects: tuple[str, ...] = ()
    source: str = ""
    source_id: str = ""
    isbn: str = ""
    format: str = ""
    language: str = ""
    publisher: str = ""
    pages: int | None = None
    price: int | None = None
    currency: str = ""
    cover: bytes | None = field(default=None, repr=False)
    file: Path | None = None


@dataclass(frozen=True, kw_only=True)
class HistoryRecord:
    """What one reader did with one book."""

    title: str
    row: int = 1
    authors: tuple[str, ...] = ()
    series: str = ""
    position: str = ""
    isbn: str = ""
    shelf: str = ""
    stars: float | None = None
    review: str = ""
    spoiler: bool = False
    added_on: date | None = None
    finished_on: date | None = None
