from datetime import timedelta

import pytest
from django.utils import timezone

from library.jobs import queue, runner, tasks
from library.jobs.models import Job

calls = []


def note(job, word):
    calls.append(word)
    if word == "fail":
        raise ValueError("as asked")


@pytest.fixture(autouse=True)
def _no_calls_yet(db):
    calls.clear()


def test_a_message_that_arrives_twice_runs_the_job_once():
    job = queue.enqueue(note, word="once")
    tasks.run_job(job.pk)
    tasks.run_job(job.pk)
    assert calls == ["once"]
    assert Job.objects.get().status == "done"


def test_a_failure_is_recorded_and_frees_the_key():
    job = queue.enqueue(note, key="only", word="fail")
    with pytest.raises(ValueError, match="as asked"):
        tasks.run_job(job.pk)
    job.refresh_from_db()
    assert (job.status, job.error) == ("failed", "as asked")
    assert queue.enqueue(note, key="only", word="again") != job


@pytest.mark.parametrize(
    ("seconds_left", "attempts", "status"),
    [(30, 1, "running"), (-1, 1, "waiting"), (-1, runner.MAX_ATTEMPTS, "failed")],
)
def test_the_sweep_takes_back_a_job_whose_lease_ran_out(seconds_left, attempts, status):
    queue.enqueue(note, word="slow")
    ends = timezone.now() + timedelta(seconds=seconds_left)
    Job.objects.update(status="running", attempts=attempts, lease_ends_at=ends)
    tasks.sweep()
    assert Job.objects.get().status == status
