"""What spans every app: settings, URLs, the Celery app and the `handsell` command."""

from handsell.celery import app as celery_app

__all__ = ["celery_app"]
