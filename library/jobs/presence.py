"""Knowing that a job on this machine is alive, without asking the database.

While a long write holds SQLite's one lock, no lease can be renewed. So a running job also locks a
file, which the system frees only when its process ends.
"""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings


@contextmanager
def shown(job_id: int) -> Iterator[None]:
    path = _path(job_id)
    path.parent.mkdir(exist_ok=True)
    with path.open("w") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        try:
            yield
        finally:
            path.unlink(missing_ok=True)


def is_shown(job_id: int) -> bool:
    try:
        with _path(job_id).open() as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    except FileNotFoundError:
        pass
    return False


def _path(job_id: int) -> Path:
    return Path(settings.DATA_DIR, "running", str(job_id))
