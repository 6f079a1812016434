"""How large a book file, and each part of it, may be."""

MB = 2**20
FILE_MB = 100
UNPACKED_MB = 300
ENTRIES = 10_000
ALL_CHAPTERS_MB = 60
DOCUMENT_MB = 10
DOCUMENT_TAGS = 300_000
IMAGE_MB = 30
COVER_PIXELS = 40_000_000


class BadBookError(ValueError):
    """The file cannot be used. The message tells a librarian why."""
