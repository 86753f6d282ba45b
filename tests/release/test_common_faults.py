"""Faults that users of similar tools report, each followed from its cause to what the user sees."""

import csv
import io
import time
from datetime import timedelta
from itertools import pairwise

import pytest
from django.core.management import call_command
from django.utils import timezone

from crawler import health, proxies, schedule, tasks
from crawler.fetch import fetchers
from crawler.models import Run, Site
from crawler.runs import start_run
from crawler.sites import save_site
from crawler.workers.worker import Worker
from jobs.kind import KIND
from jobs.models import Job
from news.models import Article
from records import outbox
from records.lifecycle import set_closed
from records.tasks import close_expired_records
from tests.records.tables.support import values
from tests.search.stock import stock
from tests.support.boards import crawl
from tests.support.prose import posting
from tests.support.proxies import http_proxy
from tests.support.readers import job, texts
from tests.support.records import add
from tests.support.web import Reply

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("impatient")]


def test_a_stray_end_of_the_page_before_an_article_loses_no_text(web):
    text = "本市今日发布通告，依照<道路交通安全法>规范道路停车秩序，方便市民出行。" * 4
    server = web.serve(
        {"/": "<a href=/1>a</a>", "/1": f"<html><nav>首页</nav></html><h1>停车通告</h1><div><p>{text}</div>"}
    )
    crawl({"name": "n", "kind": "article", "start": [server.origin], "delay": 0, "follow": {"detail": ["/1$"]}})
    assert list(Article.objects.values_list("title", "body")) == [("停车通告", text)]


def test_a_robots_txt_that_never_finishes_allows_nothing(board, monkeypatch):
    monkeypatch.setattr("crawler.fetch.robots.SECONDS", 0.2)
    board.routes["/robots.txt"] = Reply("User-agent: *\nAllow: /", drip=0.1)
    assert (crawl(board.recipe()).reason, board.asked()) == ("robots_down", [])


def test_a_negative_retry_after_gets_the_usual_back_off(board, monkeypatch):
    monkeypatch.setattr(fetchers, "BACK_OFF_THROTTLED", (0.4,))
    refusals = [Reply(status=429, headers={"Retry-After": "-5"})]
    board.routes["/list"] = lambda request: refusals.pop() if refusals else board.answer(request)
    assert crawl(board.recipe()).new == 5
    ((refused, again),) = pairwise(request for request in board.server.log if request.path == "/list")
    assert again.at - refused.at >= 0.35


def test_a_proxys_password_is_in_no_export(web, board, tmp_path):
    port = http_proxy(web, board.server, account="me:s3c@ret").server_port
    proxies.add_proxies(f"http://me:s3c@ret@127.0.0.1:{port}")
    assert crawl(board.recipe(proxy=True)).new == 5
    call_command("export", "jobs", "--output", tmp_path / "jobs.jsonl", stderr=io.StringIO())
    call_command("export", "pages", "--output", tmp_path / "pages", stderr=io.StringIO())
    files = [path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()]
    assert len(files) > 5 and not any(b"s3c" in file for file in files)


def test_neither_two_days_down_nor_scrolling_off_a_feed_closes_a_job(web, monkeypatch):
    def feed(newest):
        items = (f"<item><title>职位{n}</title><link>/job/{n}</link></item>" for n in range(newest, newest - 20, -1))
        return f"<rss><channel>{''.join(items)}</channel></rss>"

    server, start = web.serve({"/robots.txt": "", "*": "<p>职责</p>"}), timezone.now()
    for day, answer in enumerate([feed(20), Reply(status=503), Reply(status=503), feed(25), feed(25)]):
        monkeypatch.setattr(timezone, "now", lambda day=day: start + timedelta(days=day))
        server.routes["/feed"] = answer
        crawl({"name": "n", "kind": "job", "start": [f"{server.origin}/feed"], "delay": 0}, full=True)
        close_expired_records()
    assert list(Job.objects.values_list("closed_at", flat=True)) == [None] * 25


@pytest.mark.parametrize("odd", ["Competitive", "急聘"])
def test_one_row_with_no_sum_for_pay_leaves_the_others_alone(odd):
    rows = [["职位", "薪资"], ["会计", "8-10k"], ["出纳", odd], ["司机", "6-8千"]]
    assert values(rows, "title", "monthly_pay") == [("会计", 9000), ("出纳", None), ("司机", 7000)]


def test_a_pay_filter_counts_the_jobs_whose_pay_is_open_to_negotiation(reader):
    add("job", job("会计", salary="8-10k"), job("出纳", salary="面议"), job("司机", salary="面议"))
    assert reader.titles(pay_min=5000) == ["会计"]
    assert texts(reader.look(pay_min=5000), ".notes") == ["2 left out for stating no pay."]


@pytest.mark.parametrize("remove", [Job.delete, lambda shown: set_closed(KIND, [shown.id], timezone.now())])
def test_search_shows_another_copy_once_the_shown_one_is_gone(reader, remove):
    shown, copy = add("job", posting(1), posting(2))
    remove(shown)
    outbox.drain()
    assert [record["id"] for record in reader.get("/api/jobs").json()["results"]] == [copy.id]


def test_the_download_and_the_last_page_reach_past_ten_thousand(reader):
    stock(*[{}] * 10_050)
    assert reader.get("/api/jobs?q=职位").json()["total"] == 10_050
    assert [len(reader.titles(q="职位", page=page)) for page in (334, 335)] == [30, 30]
    rows = csv.DictReader(io.StringIO(reader.get("/jobs/download.csv?q=职位").getvalue().decode("utf-8-sig")))
    assert len({row["id"] for row in rows}) == 10_050


def test_ticks_and_repeated_messages_during_a_run_double_no_run_row_or_alert(web, board, settings):
    hook = web.serve({"/hook": "ok"})
    settings.HAS_BROKER, settings.ALERT_URLS = True, [f"json://127.0.0.1:{hook.server_port}/hook"]
    board.per_page, board.routes["/list?page=2"] = 3, Reply(status=500)
    run = start_run(save_site(board.recipe(schedule="0 0 1 1 *", concurrency=1)))
    board.routes["*"] = lambda request: time.sleep(0.3 * ("job" in request.path)) or board.answer(request)
    Worker([run.id]).work(lambda is_idle: len(board.server.targets) > 1)
    assert Run.objects.get().ended_at is None
    Site.objects.update(next_run_at=timezone.now())
    schedule.start_due_runs()
    start_run(run.site)
    for _ in range(2):
        tasks.crawl()
        health.alert_admins()
    assert (Run.objects.count(), Job.objects.count(), len(hook.log)) == (1, 3, 1)
