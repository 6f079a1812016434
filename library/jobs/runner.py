"""Running a job, under a lease that shows it is still alive."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta

from django.db import DatabaseError, connection
from django.db.models import F
from django.utils import timezone
from django.utils.module_loading import import_string

from library.jobs.models import Job

LEASE = timedelta(seconds=60)
MAX_ATTEMPTS = 3


@contextmanager
def claim(job_id: int) -> Iterator[Job | None]:
    """The job, held for as long as the block runs, or None if it is not ours to run."""
    won = Job.objects.filter(pk=job_id, status=Job.Status.WAITING).update(
        status=Job.Status.RUNNING, attempts=F("attempts") + 1, lease_ends_at=timezone.now() + LEASE
    )
    if not won:
        yield None
        return
    job = Job.objects.get(pk=job_id)
    # A later attempt owns the row once this one has lost its lease.
    attempt = Job.objects.filter(pk=job_id, attempts=job.attempts)
    finished = threading.Event()
    threading.Thread(target=_renew_lease, args=(job_id, finished), daemon=True).start()
    try:
        yield job
    except BaseException as error:
        attempt.update(status=Job.Status.FAILED, error=str(error) or type(error).__name__)
        raise
    else:
        attempt.update(status=Job.Status.DONE, percent=100)
    finally:
        finished.set()


def run(job_id: int) -> None:
    with claim(job_id) as job:
        if job:
            import_string(job.function)(job, **job.arguments)


def release_abandoned() -> None:
    """Jobs whose worker died wait again, unless they seem to be what kills it."""
    abandoned = Job.objects.filter(status=Job.Status.RUNNING, lease_ends_at__lt=timezone.now())
    abandoned.filter(attempts__gte=MAX_ATTEMPTS).update(
        status=Job.Status.FAILED, error="The worker stopped each time it ran this job."
    )
    abandoned.update(status=Job.Status.WAITING)


def _renew_lease(job_id: int, finished: threading.Event) -> None:
    while not finished.wait(LEASE.total_seconds() / 6):
        # The job's own long write may hold SQLite's lock; the next turn tries again.
        with suppress(DatabaseError):
            Job.objects.filter(pk=job_id).update(lease_ends_at=timezone.now() + LEASE)
        connection.close()
