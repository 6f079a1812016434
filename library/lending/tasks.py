from celery import shared_task

from library.lending import mail, queues
from library.lending.models import Hold


@shared_task
def pass_copies_on() -> None:
    """Moves the queues that nobody has looked at, and tries failed mail again."""
    queues.advance_overdue(Hold.objects.all())
    for hold in mail.unannounced():
        mail.announce(hold)
