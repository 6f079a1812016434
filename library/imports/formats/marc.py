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
# In MARC-8 an accent comes before its letter, and some of Latin-1's letters mean nothing.
NOT_MARC8 = re.compile(rb"[\xe0-\xea\xed-\xf9][ ,.:;\x1e\x1f]|[\xc9-\xdf\xfc\xfd\xff]")
# `Misérables` in Latin-1 is `Misřables` in MARC-8: a vowel has become an accent on a consonant.
LIKE_LATIN1 = re.compile(
    rb"(?i)[b-df-hj-np-tv-xz][\xe0-\xea\xed-\xef\xf3-\xfb]+[b-df-hj-np-tv-xz]"
    rb"|[\xe7\xed\xf1][aou]|\xe9[aeo]|\xe3o|[\xeb\xef]|[\xc0-\xc5][a-z]{2}"
)
# Common in MARC-8, and hardly ever seen in Latin-1.
LIKE_MARC8 = re.compile(rb"(?i)[\xe1\xe2\xe5\xe6\xe8][aeiouyz]|\xe7z|\xf0[cs]|\xb1|\xeb.\xec")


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
    if not utf8 and OTHER_SCRIPT not in chunk and _is_latin1(chunk):
        raise ValueError("The record is in neither MARC-8 nor UTF-8. Export it as UTF-8.")
    try:
        return Record(chunk, force_utf8=utf8, hide_utf8_warnings=True)
    except UnicodeDecodeError:
        raise ValueError("The record is not in the encoding that it declares.") from None
    except (PymarcException, ValueError, IndexError):
        raise ValueError("The record is damaged: its directory cannot be read.") from None


def _is_latin1(chunk: bytes) -> bool:
    return bool(
        NOT_MARC8.search(chunk) or (LIKE_LATIN1.search(chunk) and not LIKE_MARC8.search(chunk))
    )
