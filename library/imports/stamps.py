"""An export's stamp, which lets an edited row change its edition's terms and a stale one not."""

import hashlib

from library.catalog.models import Edition
from library.imports.identities import own_id
from library.imports.records import BookRecord

TERMS = ("price", "currency", "free_to_read", "lendable_copies")


def stamp_of(edition: Edition) -> str:
    """Which edition of which library it is, and its terms at this moment."""
    return f"{_identity(edition)}/{_terms_digest(edition)}"


def has_edited_terms(record: BookRecord) -> bool:
    return bool(record.stamp) and record.stamp.partition("/")[2] != _terms_digest(record)


def is_stamp_of(edition: Edition, stamp: str) -> bool:
    """Whether or not its terms have changed since."""
    return stamp.partition("/")[0] == _identity(edition)


def _terms_digest(holder: Edition | BookRecord) -> str:
    return _digest([getattr(holder, name) for name in TERMS])


def _identity(edition: Edition) -> str:
    return _digest([own_id(edition.book), edition.pk])


def _digest(values: list[object]) -> str:
    return hashlib.sha256(repr(values).encode()).hexdigest()[:10]
