"""MARC 21 in its binary form, in MARC-8 or UTF-8."""

import re
from collections.abc import Iterator
from pathlib import Path

from pymarc import Record
from pymarc.exceptions import PymarcException

from library.imports.formats.marc_fields import book_from
from library.imports.records import BookRecord, Failure, UnreadableFileError

END_OF_RECORD = b"\x1d"
OTHER_SCRIPT = b"\x1b"
# In MARC-8 an accent comes before its letter, so these bytes can only be Latin-1 letters.
ACCENT_WITHOUT_LETTER = re.compile(rb"[\xe0-\xea\xed-\xf9][ ,.:;\x1e\x1f]")


def read_marc(path: Path) -> Iterator[BookRecord | Failure]:
    data = path.read_bytes()
    if END_OF_RECORD not in data:
        raise UnreadableFileError("The file holds no MARC 21 record.")
    # Split at the end marks, so that one wrong length does not lose the records after it.
    chunks = (chunk.lstrip(b"\xef\xbb\xbf\r\n\x00\x1a ") for chunk in data.split(END_OF_RECORD))
    for number, chunk in enumerate(filter(None, chunks), 1):
        try:
            yield book_from(_decode(chunk + END_OF_RECORD), number)
        except ValueError as error:
            yield Failure(number, str(error))


def _decode(chunk: bytes) -> Record:
    if chunk[:5] != b"%05d" % len(chunk):
        raise ValueError("The record is damaged: its length is not the one that it declares.")
    # Leaders often claim MARC-8 for UTF-8, and accented MARC-8 is never valid UTF-8.
    utf8 = not chunk.isascii() and chunk.decode(errors="ignore").encode() == chunk
    if not utf8 and OTHER_SCRIPT not in chunk and ACCENT_WITHOUT_LETTER.search(chunk):
        raise ValueError("The record is in neither MARC-8 nor UTF-8. Export it as UTF-8.")
    try:
        return Record(chunk, force_utf8=utf8, hide_utf8_warnings=True)
    except UnicodeDecodeError:
        raise ValueError("The record is not in the encoding that it declares.") from None
    except (PymarcException, ValueError, IndexError):
        raise ValueError("The record is damaged: its directory cannot be read.") from None
