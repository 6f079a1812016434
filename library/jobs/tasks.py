from celery import shared_task

from library.jobs import queue, runner
from library.jobs.models import Job


@shared_task
def run_job(job_id: int) -> None:
    runner.run(job_id)


@shared_task
def sweep() -> None:
    """Picks up the jobs whose message was never sent, or whose worker died."""
    runner.release_abandoned()
    waiting = Job.objects.filter(status=Job.Status.WAITING).order_by("pk")
    for job_id in waiting.values_list("pk", flat=True)[:200]:
        queue.wake_worker(job_id)
