"""Asking for a job."""

import logging
from collections.abc import Callable
from functools import partial
from typing import Any

from celery import current_app
from django.db import transaction
from kombu.exceptions import OperationalError

from library.jobs.models import Job

logger = logging.getLogger(__name__)

# A function, or its dotted name where importing it would be costly.
Function = Callable[..., Any] | str


def create(function: Function, *, key: str = "", **arguments: Any) -> Job:
    """A row for `function(job, **arguments)`, or the unfinished job that has the key."""
    name = function if isinstance(function, str) else f"{function.__module__}.{function.__name__}"
    fields = {"function": name, "arguments": arguments}
    if not key:
        return Job.objects.create(**fields)
    job, _ = Job.objects.get_or_create(key=key, status__in=Job.UNFINISHED, defaults=fields)
    return job


def enqueue(function: Function, *, key: str = "", **arguments: Any) -> Job:
    """Has a worker call `function(job, **arguments)`, which must be safe to run twice."""
    job = create(function, key=key, **arguments)
    transaction.on_commit(partial(wake_worker, job.pk))
    return job


def wake_worker(job_id: int) -> None:
    try:
        with current_app.connection_for_write() as broker:
            broker.ensure_connection(max_retries=0)
            current_app.send_task(
                "library.jobs.tasks.run_job", [job_id], connection=broker, retry=False
            )
    except (OperationalError, OSError):
        logger.warning("The broker is away: job %s waits for the next sweep", job_id)
