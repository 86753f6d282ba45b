"""Records after their first crawl: edits, closing, the archive, and pruning."""

from datetime import timedelta

import pytest
from django.utils import timezone

from crawler import pruning
from crawler.frontier import pages
from crawler.models import Copy, Failure, QueuedPages, Run, Site
from crawler.saved import folders, queued
from crawler.sites import save_site
from jobs.kind import KIND
from jobs.models import Job
from records.reprocess import reprocess
from tests.support.boards import Board, crawl, titles
from tests.support.web import Reply

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("impatient")]


def closed():
    return titles(closed_at__isnull=False)


def test_a_full_crawl_updates_edited_postings_and_asks_conditionally(board):
    def cached(request):
        return Reply(status=304) if request.headers["If-None-Match"] else Reply("<h1>不变</h1>", headers={"ETag": "v1"})

    board.routes["/job/1"] = cached
    crawl(board.recipe())
    board.jobs[2] = "改了"
    assert crawl(board.recipe()).updated == 0
    run = crawl(board.recipe(), full=True)
    assert (run.new, run.updated, run.failed) == (0, 1, 0)
    assert titles() == ["不变", "改了", "职位3", "职位4", "职位5"]
    assert [request.headers["If-None-Match"] for request in board.server.log if request.path == "/job/1"] == [
        None,
        "v1",
    ]


@pytest.mark.parametrize("status", [404, 410])
def test_a_job_closes_when_its_page_is_gone_and_opens_when_it_is_back(board, status):
    crawl(board.recipe())
    board.routes["/job/1"] = Reply(status=status)
    assert (crawl(board.recipe(), full=True).closed, closed()) == (1, ["职位1"])
    del board.routes["/job/1"]
    crawl(board.recipe())
    assert closed() == []


def test_a_notice_in_place_of_a_posting_does_not_overwrite_it(board):
    crawl(board.recipe())
    board.routes["/job/1"] = "<h1>该职位已下线</h1>"
    crawl(board.recipe(), full=True)
    assert titles() == sorted(board.jobs.values())


@pytest.mark.parametrize("details", [True, False])
def test_an_exhaustive_site_closes_a_job_that_two_full_crawls_miss(board, details):
    recipe = board.recipe(exhaustive=True)
    if not details:
        del recipe["detail"]
        recipe["list"]["fields"] = {"title": "a"}
    crawl(recipe)
    board.unlisted = {1}
    for full in (False, False, True):
        crawl(recipe, full=full)
    assert closed() == []
    crawl(recipe, full=True)
    assert closed() == ["职位1"]
    board.unlisted = set()
    crawl(recipe)
    assert closed() == []


def test_misses_count_only_in_a_row(board):
    recipe = board.recipe(exhaustive=True)
    for unlisted, full in [(set(), False), ({1}, True), (set(), False), ({1}, True)]:
        board.unlisted = unlisted
        crawl(recipe, full=full)
    assert closed() == []


@pytest.mark.parametrize(
    "cause", ["outage", "404 everywhere", "second page fails", "second page is odd", "budget", "scrolled off a feed"]
)
def test_no_job_closes_for_any_other_cause(web, cause):
    board = Board(web, 6, per_page=3)
    recipe = board.recipe(exhaustive=cause != "scrolled off a feed")
    crawl(recipe)
    match cause:
        case "outage":
            board.routes["/list"] = Reply(status=503)
        case "404 everywhere":
            board.routes["*"] = None
        case "second page fails":
            board.routes["/list?page=2"] = None
        case "second page is odd":
            board.routes["/list?page=2"] = "<p>欢迎</p>"
        case "budget":
            recipe["max_depth"] = 1
        case _:
            board.unlisted = {1, 2}
    for _ in range(3):
        crawl(recipe, full=True)
    assert closed() == []


def test_reprocess_applies_a_mended_selector_with_no_fetch(board):
    crawl(board.recipe(detail={"fields": {"title": "h1", "company": "p", "tags": "u"}}))
    Job.objects.filter(title="职位5").delete()
    board.asked()
    save_site(board.recipe())
    reprocess(KIND)
    job = Job.objects.get(title="职位1")
    assert (job.company, job.salary_min, job.tags) == ("公司1", 10_000, [])
    assert (board.asked(), Job.objects.count()) == ([], 4)


@pytest.mark.parametrize("details", [True, False])
@pytest.mark.parametrize("by_workers", [False, True])
def test_exported_pages_import_as_the_same_records(board, tmp_path, details, by_workers):
    recipe = board.recipe(cookies="id=s3cret")
    recipe["list"]["extra"] = {"栏目": "a"}
    if not details:
        del recipe["detail"]
        recipe["list"]["fields"] = {"title": "a"}
    crawl(recipe)
    records = Job.objects.order_by("url").values("url", "source", "title", "company", "salary_min", "extra")
    before = list(records.all())
    assert folders.export_pages(tmp_path) == (5 if details else 1)
    assert not any(b"s3cret" in file.read_bytes() for file in tmp_path.glob("*/*"))
    Job.objects.all().delete()
    Site.objects.all().delete()
    if by_workers:
        queued.queue_pages(KIND, [tmp_path], None, None)
        assert (queued.read_next(), queued.read_next(), QueuedPages.objects.count()) == (True, False, 0)
    else:
        assert folders.import_pages(KIND, [tmp_path], None, None, pytest.fail).new == 5
    assert list(records.all()) == before


def test_pruning_drops_what_is_old_or_replaced_and_keeps_the_records(board):
    board.routes["/job/5"] = None
    first = crawl(board.recipe())
    crawl(board.recipe(), full=True)
    pruning.prune()
    assert (Copy.objects.count(), Run.objects.count(), Failure.objects.count()) == (4, 2, 2)
    long_ago = timezone.now() - timedelta(days=1000)
    Run.objects.update(ended_at=long_ago)
    Copy.objects.update(fetched_at=long_ago)
    pruning.prune()
    assert (Copy.objects.count(), Failure.objects.count(), Job.objects.count()) == (0, 0, 4)
    assert Run.objects.get().id != first.id


def test_a_full_crawl_of_a_large_site_checks_known_ones_in_turn(board, monkeypatch):
    monkeypatch.setattr(pages, "RECHECK_SECONDS", 0.065)
    recipe = board.recipe(delay=0.02, concurrency=1)
    crawl(recipe)
    board.asked()
    crawl(recipe, full=True)
    assert board.asked() == ["/list", "/job/5", "/job/4", "/job/3"]
    crawl(recipe, full=True)
    assert board.asked() == ["/list", "/job/2", "/job/1", "/job/5"]
