"""Celery: on Redis where there is one, and otherwise on a folder."""

from typing import Any

from celery.schedules import crontab
from django.core.exceptions import ImproperlyConfigured

from handsell.settings.environment import DATA_DIR, env

# The host means nothing to a folder, but Celery warns without one.
_FOLDER = "filesystem://localhost//"
CELERY_BROKER_URL = env.str("REDIS_URL", "") or _FOLDER
CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, Any]
if CELERY_BROKER_URL == _FOLDER:
    _queue = DATA_DIR / "queue"
    (_queue / "messages").mkdir(parents=True, exist_ok=True)
    CELERY_BROKER_TRANSPORT_OPTIONS = {
        "data_folder_in": str(_queue / "messages"),
        "data_folder_out": str(_queue / "messages"),
        "control_folder": str(_queue / "control"),
    }
else:
    CELERY_BROKER_TRANSPORT_OPTIONS = {"socket_connect_timeout": 1, "socket_timeout": 3}

JOB_LEASE_SECONDS = env.int("HANDSELL_JOB_LEASE_SECONDS", 60)
ACTIVITY_DAYS = env.int("HANDSELL_ACTIVITY_DAYS", 365)
NIGHT_HOUR = env.int("HANDSELL_NIGHT_HOUR", 3)
if min(JOB_LEASE_SECONDS, ACTIVITY_DAYS) < 1:
    raise ImproperlyConfigured("HANDSELL_JOB_LEASE_SECONDS and HANDSELL_ACTIVITY_DAYS start at 1")
if NIGHT_HOUR not in range(24):
    raise ImproperlyConfigured("HANDSELL_NIGHT_HOUR must be from 0 to 23")
SPREAD_NIGHT = env.bool("HANDSELL_SPREAD_NIGHT", False)
PULSE_FILE = env.str("HANDSELL_PULSE_FILE", "")

CELERY_TASK_IGNORE_RESULT = True
# Threads, so that a short job need not wait for the night.
CELERY_WORKER_POOL = "threads"
CELERY_WORKER_CONCURRENCY = 3
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TIMEZONE = env.str("HANDSELL_TIME_ZONE", "UTC")
CELERY_BEAT_SCHEDULE_FILENAME = str(DATA_DIR / "schedule")
CELERY_BEAT_SCHEDULE = {
    "sweep": {
        "task": "library.jobs.tasks.sweep",
        "schedule": JOB_LEASE_SECONDS / 4,
        "options": {"expires": 15},
    },
    "expired": {"task": "handsell.security.tasks.forget_expired", "schedule": crontab(minute="20")},
    "imports": {"task": "library.imports.tasks.tidy", "schedule": crontab(minute="40")},
    "merges": {"task": "library.merging.tasks.forget_orphans", "schedule": crontab(minute="*/10")},
    "holds": {"task": "library.lending.tasks.pass_copies_on", "schedule": crontab(minute="*/5")},
    # It only asks whether a night is due, so one that met an outage is made up for.
    "night": {"task": "recommender.tasks.start_night", "schedule": crontab(minute="*/15")},
    "prune": {"task": "handsell.tasks.prune", "schedule": crontab(hour=NIGHT_HOUR, minute=50)},
    "sentiment": {
        "task": "recommender.tasks.judge_new_reviews",
        "schedule": 30,
        "options": {"expires": 30},
    },
}
