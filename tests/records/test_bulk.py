from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.db import IntegrityError, connection, transaction

from jobs.models import Job
from records import bulk
from records.models import Outbox
from tests.records.tables.support import load

pytestmark = pytest.mark.django_db

NOW = datetime(2024, 3, 15, 10, 0, 0, 250, tzinfo=UTC)


def mark(times):
    bulk.insert(Outbox, [{"kind": "job", "group": group, "marked_at": time} for group, time in enumerate(times)])


@pytest.mark.parametrize("count", [1, 299, 300, 301, 600, 907])
def test_rows_are_stored_in_order_however_they_divide_among_statements(count):
    times = [NOW + timedelta(hours=hours) for hours in range(count)]
    mark(times)
    stored = Outbox.objects.order_by("id")
    assert list(stored.values_list("group", "marked_at")) == list(enumerate(times))
    assert bulk.values(stored, ["group", "marked_at"]) == list(stored.values("group", "marked_at"))


def test_the_two_passes_of_an_hour_that_repeats_stay_an_hour_apart():
    mark(datetime(2024, 11, 3, 1, 30, fold=fold, tzinfo=ZoneInfo("America/New_York")) for fold in (0, 1))
    first, second = Outbox.objects.order_by("id").values_list("marked_at", flat=True)
    assert second - first == timedelta(hours=1)


def test_a_row_that_cannot_be_stored_leaves_none_of_its_transaction():
    with pytest.raises(IntegrityError), transaction.atomic():
        mark([NOW] * 100 + [None] + [NOW] * 400)
    assert not Outbox.objects.exists()


def test_json_columns_are_checked_again_after_an_import():
    if connection.vendor != "sqlite":
        pytest.skip("only SQLite's checks are ever set aside")
    load("职位,公司\n会计,甲公司\n")
    with pytest.raises(IntegrityError), transaction.atomic():
        bulk.execute(Job, "SET tags = %s", [["not JSON"]])


def test_a_query_reads_only_the_start_of_a_long_text():
    load("职位,公司,职位描述\n会计,甲乙丙公司,记账与报税\n出纳,丁公司,\n")
    rows = bulk.query(Job, ("company", "description"), "ORDER BY id", (), longest={"description": 2})
    assert rows == [{"company": "甲乙丙公司", "description": "记账"}, {"company": "丁公司", "description": None}]
