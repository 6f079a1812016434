"""Forgetting old activity, every night."""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from library.jobs.models import Job
from library.reading.models import BookView, Offer, Search
from recommender.models import NightlyRun

JOBS_KEPT = timedelta(days=30)
RUNS_KEPT = timedelta(days=365)
# Few enough that a reader's own write never waits long for SQLite's lock.
ROWS_AT_ONCE = 5_000


def prune() -> None:
    now = timezone.now()
    long_ago = now - timedelta(days=settings.ACTIVITY_DAYS)
    _delete(BookView.objects.filter(viewed_at__lt=long_ago))
    _delete(Search.objects.filter(searched_at__lt=long_ago))
    _delete(Offer.objects.filter(shown_at__lt=long_ago))
    _delete(Job.objects.filter(created_at__lt=now - JOBS_KEPT).exclude(status__in=Job.UNFINISHED))
    old_runs = NightlyRun.objects.filter(started_at__lt=now - RUNS_KEPT)
    _delete(old_runs.exclude(status=NightlyRun.Status.PUBLISHED))


def _delete(rows: QuerySet[Any]) -> None:
    while batch := list(rows.values_list("pk", flat=True)[:ROWS_AT_ONCE]):
        rows.filter(pk__in=batch).delete()
