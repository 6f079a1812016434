import os
import warnings

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "handsell.settings")
# Before numpy loads: our matrices are small, and waking threads for them costs more than it saves.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

# Its danger is pickled messages, and ours are JSON.
warnings.filterwarnings("ignore", "You're running the worker with superuser privileges")

app = Celery("handsell")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
