from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from crawler.crawling import crawl_now
from crawler.models import Run, Site
from crawler.runs import start_run, stop_run
from crawler.schedule import start_due_runs
from crawler.sites import save_site
from tests.support.boards import crawl


@pytest.fixture
def clock(monkeypatch):
    def set_to(*parts):
        monkeypatch.setattr(timezone, "now", lambda: datetime(*parts, tzinfo=UTC))

    return set_to


def test_a_time_in_shanghai_gives_one_run_at_that_time_in_utc(board, clock):
    clock(2030, 5, 1, 0, 0)
    save_site(board.recipe(schedule="50 9 * * *"))
    for hour, minute, runs in [(1, 49, 0), (1, 50, 1), (1, 50, 1), (9, 50, 1)]:
        clock(2030, 5, 1, hour, minute)
        start_due_runs()
        assert Run.objects.count() == runs
        for run in Run.objects.all():
            stop_run(run.id)
    assert Site.objects.get().next_run_at == datetime(2030, 5, 2, 1, 50, tzinfo=UTC)


def test_a_machine_that_slept_makes_up_a_missed_crawl_once_and_a_disabled_site_never(board):
    for name in ("on", "off"):
        save_site(board.recipe(name=name, schedule="0 0 1 1 *"))
    Site.objects.update(next_run_at=timezone.now() - timedelta(days=900))
    Site.objects.filter(name="off").update(enabled=False)
    for _ in range(2):
        start_due_runs()
        stop_run(Run.objects.first().id)
    assert [run.site.name for run in Run.objects.all()] == ["on"]


def test_a_tick_and_crawl_now_during_a_run_start_no_other(board):
    site = save_site(board.recipe(schedule="* * * * *"))
    run = start_run(site)
    Site.objects.update(next_run_at=timezone.now())
    start_due_runs()
    assert start_run(site) == run
    crawl_now([run, run])
    assert (Run.objects.count(), run.new, len(board.server.targets)) == (1, 5, 6)


@pytest.mark.parametrize(("exhaustive", "days", "full"), [(False, 2, False), (False, 8, True), (True, 2, True)])
def test_the_schedule_makes_a_full_crawl_now_and_then(board, exhaustive, days, full):
    crawl(board.recipe(schedule="* * * * *", exhaustive=exhaustive))
    Site.objects.update(next_run_at=timezone.now(), full_at=timezone.now() - timedelta(days=days))
    start_due_runs()
    assert Run.objects.get(ended_at=None).full == full
