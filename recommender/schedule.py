"""When the night runs."""

from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from library.jobs import queue
from library.jobs.models import Job
from recommender.models import NightlyRun

# By name: the night's libraries are large, and only the worker should load them.
NIGHT = "recommender.night.run_night"
KEY = "night"


def start_night() -> Job:
    """There is never more than one night waiting or running."""
    return queue.enqueue(NIGHT, key=KEY)


def start_night_if_due() -> Job | None:
    """Also catches up on a night that was missed while the machine was off."""
    now = timezone.localtime()
    due = now.replace(hour=settings.NIGHT_HOUR, minute=0, second=0, microsecond=0)
    if due > now:
        due -= timedelta(days=1)
    done = NightlyRun.objects.filter(status=NightlyRun.Status.PUBLISHED, started_at__gte=due)
    return None if done.exists() else start_night()
