from django.db import models

from library.catalog.models import Book


class SearchEntry(models.Model):
    """A book as the index reads it. The fields from `title` on hold terms between spaces."""

    book = models.OneToOneField(Book, models.CASCADE, primary_key=True, related_name="+")
    # New on every write, so that a process can tell which of its entries are out of date.
    stamp = models.BigIntegerField()
    # A packed `Heading`.
    heading = models.TextField()
    title = models.TextField()
    authors = models.TextField()
    series = models.TextField()
    subjects = models.TextField()
    description = models.TextField()
    trigrams = models.TextField()
    genre = models.TextField()
    language = models.TextField()
    decade = models.TextField()

    def __str__(self) -> str:
        return self.title


class LatestWrite(models.Model):
    """One row, or a few after concurrent writes. While these stay the same, so do the entries."""

    stamp = models.BigIntegerField(primary_key=True)

    def __str__(self) -> str:
        return str(self.stamp)
