"""Publishing a version in one step, and opening the one that serves."""

import logging
import tempfile
import zlib
from contextlib import suppress
from functools import lru_cache
from uuid import uuid4

import numpy as np
from django.core.files import File
from django.core.files.storage import default_storage
from django.utils import timezone

from accounts.models import Reader
from recommender.loading.tables import table
from recommender.models import NightlyRun
from recommender.packing import pack, unpack
from recommender.version import Version

logger = logging.getLogger(__name__)

UNUSABLE = (OSError, ValueError, TypeError, ImportError)


def publish(run: NightlyRun, version: Version) -> None:
    """Nothing serves the file until the last line, so a failure leaves the old version in place."""
    with tempfile.TemporaryFile() as file:
        pack(version, file)
        file.flush()
        run.checksum = zlib.crc32(np.memmap(file, mode="r").data)
        run.file.save(f"{uuid4().hex}.model", File(file), save=False)
    run.status, run.finished_at = NightlyRun.Status.PUBLISHED, timezone.now()
    run.save()


def current_version() -> Version | None:
    """Looks at every request, so that each process picks up a new version without a restart."""
    published = NightlyRun.objects.filter(status=NightlyRun.Status.PUBLISHED)
    for pk, name, checksum in published.values_list("pk", "file", "checksum"):
        try:
            return _open(name, checksum)
        except UNUSABLE as error:
            logger.error("The model of run %s cannot be used: %s", pk, error)
            published.filter(pk=pk).update(
                status=NightlyRun.Status.DAMAGED, message=f"The model cannot be used: {error}"
            )
    return None


def prune() -> None:
    """Retires old versions, and deletes every file that no published run needs."""
    published = NightlyRun.objects.filter(status=NightlyRun.Status.PUBLISHED)
    # The one before the newest stands by in case the newest is damaged.
    runs = list(published[:2])
    kept = {run.pk: run.file.name for run in [*runs[:1], *filter(_may_stand_by, runs[1:])]}
    published.exclude(pk__in=kept).update(status=NightlyRun.Status.RETIRED)
    with suppress(FileNotFoundError):
        for name in default_storage.listdir("models")[1]:
            if f"models/{name}" not in kept.values():
                default_storage.delete(f"models/{name}")


def _may_stand_by(run: NightlyRun) -> bool:
    """Not if it has learnt from a reader who has since been deleted."""
    try:
        cohorts = _read(run.file.name, run.checksum).cohorts
    except UNUSABLE:
        return False
    readers = table(Reader.objects.all(), "pk")
    return all(np.isin(cohort.readers.ids, readers).all() for cohort in cohorts)


def _read(name: str, checksum: int) -> Version:
    # Mapped, not read, so that every process on the machine shares one copy.
    content = np.asarray(np.memmap(default_storage.path(name), mode="r"))
    if zlib.crc32(content.data) != checksum:
        raise ValueError("its file has changed since it was written")
    version: Version = unpack(content)
    return version


_open = lru_cache(maxsize=1)(_read)
