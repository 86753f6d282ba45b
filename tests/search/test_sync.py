import io
import threading

import pytest
from django.core.management import call_command
from django.db import connection, transaction

from jobs.models import Job
from records import outbox
from records.models import Outbox
from search import drift, finding, sync, tasks
from search.errors import Unavailable
from tests.search.stock import JOBS, every_group, jobs, stock, titles

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("engine")]


def test_a_save_and_a_delete_reach_the_index_at_the_next_tick():
    kept, gone = stock({"title": "会计"}, {"title": "出纳"})
    job = Job.objects.get(id=kept)
    job.title = "审计"
    job.save()
    Job.objects.filter(id=gone).delete()
    assert Outbox.objects.count() >= 2
    tasks.drain_outbox()
    assert (titles(q="审计"), every_group(), Outbox.objects.count()) == (["审计"], [kept], 0)


def test_a_change_that_is_rolled_back_never_reaches_the_index():
    stock({"title": "会计"})
    with transaction.atomic():
        Job.objects.get().delete()
        transaction.set_rollback(True)
    outbox.drain()
    assert titles() == ["会计"]


@pytest.mark.parametrize("step", ["with_tokens", "_remove_marks"])
def test_a_drain_that_is_cut_short_loses_and_doubles_nothing(monkeypatch, step):
    ids = stock({}) + stock({}, {}, drain=False)

    def interrupt(*args):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(sync, step, interrupt)
        outbox.drain()
    outbox.drain()
    assert every_group() == ids


def test_a_record_edited_into_nonsense_does_not_hold_up_the_others(caplog):
    bad, good = stock({"tags": 5}, {})
    assert (every_group(), Outbox.objects.count()) == ([good], 0)
    assert f"id {bad} cannot be indexed" in caplog.text


@pytest.mark.parametrize("version", ["search.fields.VERSION", "unicodedata.unidata_version"])
def test_an_index_made_for_another_version_is_rebuilt_by_itself(monkeypatch, version):
    ids = stock({}, {})
    monkeypatch.setattr(version, "other")
    monkeypatch.setattr(sync, "BUILT_ON_DEMAND", 1)
    with pytest.raises(Unavailable, match="being rebuilt"):
        finding.count(jobs())
    tasks.drain_outbox()
    assert every_group() == ids


@pytest.mark.django_db(transaction=True)
def test_search_keeps_answering_while_a_rebuild_and_a_crawl_run(monkeypatch):
    ids, totals = stock(*[{}] * 600), []

    def crawl():
        Job.objects.filter(id=ids.pop(0)).delete()
        ids.extend(stock({}, {}, drain=False))
        outbox.drain(wait=False)
        totals.append(finding.count(jobs()))
        connection.close()

    def meanwhile(count):
        if len(totals) < 2:
            other = threading.Thread(target=crawl)
            other.start()
            other.join()

    sync.rebuild(JOBS, meanwhile)
    assert totals == [600, 600]
    assert every_group() == ids == list(Job.objects.order_by("id").values_list("id", flat=True))


def test_drift_is_found_and_mended(monkeypatch):
    monkeypatch.setattr(drift, "COMPARED_AT_ONCE", 2)
    ids = stock(*[{}] * 9)
    ids += stock({}, drain=False)
    Outbox.objects.all().delete()
    Job.objects.filter(id=ids[0]).update(description="改过")
    with connection.cursor() as cursor:
        cursor.execute("DELETE FROM jobs_job WHERE id BETWEEN %s AND %s", [ids[2], ids[7]])
    tasks.mend_drift()
    assert Outbox.objects.count() == 8
    outbox.drain()
    assert (every_group(), every_group(jobs(q="改过"))) == (ids[:2] + ids[8:], ids[:1])
    assert drift.mend(JOBS) == 0


def test_the_reindex_command_says_what_it_did():
    stock({}, {})
    Job.objects.update(title="改过")
    said = io.StringIO()
    call_command("reindex", "jobs", stderr=said)
    call_command("reindex", "jobs", "--mend", stderr=said)
    assert (said.getvalue(), titles(q="改过")) == ("jobs: 2 indexed\njobs: 0 mended\n", ["改过"] * 2)
