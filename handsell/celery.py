import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "handsell.settings")

app = Celery("handsell")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
