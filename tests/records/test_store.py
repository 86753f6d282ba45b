from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from jobs.kind import KIND
from jobs.models import Job
from records.drafts import make_draft
from records.reprocess import reprocess
from records.store import store
from tests.support.prose import posting, prose
from tests.support.records import add

pytestmark = pytest.mark.django_db

MARCH = datetime(2024, 3, 15, 10, tzinfo=ZoneInfo("Asia/Shanghai"))


def test_an_address_seen_again_updates_its_record_and_keeps_the_fields_it_lacks():
    add("job", {"url": "https://a.example/1?utm_source=x", "title": "会计", "company": "甲公司"})
    add("job", {"url": "https://a.example/1#top", "title": "高级会计"})
    assert list(Job.objects.values_list("url", "title", "company")) == [("https://a.example/1", "高级会计", "甲公司")]


@pytest.mark.parametrize("repeated", [{}, {"published_at": "3天前"}])
def test_a_relative_date_does_not_drift_when_another_field_changes_or_in_reprocess(repeated):
    add("job", posting(1, published_at="3天前"), as_of=MARCH)
    for days in (5, 400):
        add("job", posting(1, heat=str(days), **repeated), as_of=MARCH + timedelta(days=days))
    reprocess(KIND)
    job = Job.objects.get()
    assert (job.heat, job.published_at, job.raw["published_at"]) == (400, MARCH - timedelta(days=3), "3天前")


def test_a_late_reply_is_dated_from_its_own_crawl():
    letter = {"url": "https://city.example/1", "title": "停车收费", "published_at": "1天前"}
    add("letter", letter, as_of=MARCH)
    (answered,) = add("letter", letter | {"replied_at": "1天前", "reply": "已转办"}, as_of=MARCH + timedelta(days=7))
    assert answered.replied_at - answered.published_at == timedelta(days=7)


def test_queries_do_not_grow_with_the_size_of_a_batch():
    def count_queries(numbers):
        rows = [posting(n, company=f"Firm{'abcdefghij'[n % 10]}", description=prose(n % 30)) for n in numbers]
        drafts = [make_draft(KIND, row, source="test", as_of=timezone.localtime()) for row in rows]
        with CaptureQueriesContext(connection) as queries:
            store(KIND, drafts)
        return len(queries)

    count_queries(range(30))
    # The inserts of records, fold keys and marks may each take a second statement.
    assert count_queries(range(30, 32)) + 3 >= count_queries(range(32, 400))


def test_characters_that_a_database_refuses_do_not_cost_the_record():
    (job,) = add("job", posting(1, title="会\0计", description="欢迎\ud83d"))
    assert (job.title, job.description) == ("会计", "欢迎?")
