from datetime import timedelta

import pytest
from django.utils import timezone

from jobs.kind import KIND
from jobs.models import Job
from records.lifecycle import set_closed
from records.tasks import close_expired_records
from tests.support.prose import groups_of, posting
from tests.support.records import add

pytestmark = pytest.mark.django_db


def test_a_job_past_its_end_date_is_stored_closed_and_only_a_later_date_reopens_it():
    (job,) = add("job", posting(1, expires_at="2020-01-01"))
    assert job.closed_at == job.expires_at
    assert set_closed(KIND, [job.id], None) == 0
    assert add("job", posting(1, expires_at="2120-01-01"))[0].closed_at is None


def test_a_job_is_open_throughout_its_last_day():
    assert add("job", posting(1, expires_at=timezone.localdate().isoformat()))[0].closed_at is None


def test_the_periodic_task_closes_jobs_whose_end_date_has_since_passed():
    first, _ = add("job", posting(1, expires_at="2120-01-01"), posting(2, expires_at="2120-01-01"))
    yesterday = timezone.now() - timedelta(days=1)
    Job.objects.filter(id=first.id).update(expires_at=yesterday)
    close_expired_records()
    assert list(Job.objects.order_by("id").values_list("closed_at", flat=True)) == [yesterday, None]
    assert groups_of(Job) == [[1, 2]]


def test_an_edit_does_not_reopen_a_job_whose_page_went_away():
    (job,) = add("job", posting(1))
    set_closed(KIND, [job.id], timezone.now())
    assert add("job", posting(1, salary="8-9K"))[0].closed_at
    assert set_closed(KIND, [job.id], None) == 1
