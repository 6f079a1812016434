"""CSV that a spreadsheet cannot mistake for formulas."""

import csv
from collections.abc import Iterable, Sequence
from typing import Protocol

# With the quote itself among them, `as_written` can undo exactly what `as_text` did.
NEEDS_QUOTE = ("=", "+", "-", "@", "\t", "\r", "\n", "'")


class Writable(Protocol):
    def write(self, text: str, /) -> object: ...


def as_text(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(NEEDS_QUOTE) else cell


def as_written(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and cell[1:].startswith(NEEDS_QUOTE) else cell


def write_csv(file: Writable, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(header)
    writer.writerows([as_text(cell) for cell in row] for row in rows)
