from celery import shared_task

from library.merging import storage
from library.merging.models import SetAsideRow


@shared_task
def forget_orphans() -> None:
    storage.forget_orphans(SetAsideRow.objects.all())
