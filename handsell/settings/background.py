"""Celery: on Redis where there is one, and otherwise on a folder."""

from typing import Any

from celery.schedules import crontab

from handsell.settings.environment import DATA_DIR, env

CELERY_BROKER_URL = env.str("REDIS_URL", "") or "filesystem://"
CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, Any]
if CELERY_BROKER_URL == "filesystem://":
    _queue = DATA_DIR / "queue"
    (_queue / "messages").mkdir(parents=True, exist_ok=True)
    CELERY_BROKER_TRANSPORT_OPTIONS = {
        "data_folder_in": str(_queue / "messages"),
        "data_folder_out": str(_queue / "messages"),
        "control_folder": str(_queue / "control"),
    }
else:
    CELERY_BROKER_TRANSPORT_OPTIONS = {"socket_connect_timeout": 1}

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
NIGHT_HOUR = 3
CELERY_BEAT_SCHEDULE = {
    "sweep": {"task": "library.jobs.tasks.sweep", "schedule": 15, "options": {"expires": 15}},
    "expired": {"task": "handsell.security.tasks.forget_expired", "schedule": crontab(minute="20")},
    "imports": {"task": "library.imports.tasks.tidy", "schedule": crontab(minute="40")},
    "merges": {"task": "library.merging.tasks.forget_orphans", "schedule": crontab(minute="*/10")},
    "holds": {"task": "library.lending.tasks.pass_copies_on", "schedule": crontab(minute="*/5")},
    "night": {
        "task": "recommender.tasks.start_night",
        "schedule": crontab(hour=NIGHT_HOUR, minute=0),
    },
    "sentiment": {
        "task": "recommender.tasks.judge_new_reviews",
        "schedule": 30,
        "options": {"expires": 30},
    },
}
