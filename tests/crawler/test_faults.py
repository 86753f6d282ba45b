"""Sites that fail, stall, or turn the crawler away."""

import contextlib
import gzip
import socket
import threading
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from itertools import pairwise

import pytest

from crawler.crawling import crawl_now
from crawler.extract import fields
from crawler.fetch import fetchers, pace, transport
from crawler.models import Page
from crawler.runs import start_run
from crawler.sites import save_site
from crawler.workers import reader
from jobs.models import Job
from tests.support.boards import Board, crawl, titles
from tests.support.installation import free_port
from tests.support.web import Reply

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("impatient")]

CAPTCHA = "<title>安全验证</title><h1>请输入验证码</h1><form><input name=code></form>"
SIGN_IN = "<h1>校园论坛</h1><form><input name=id><input type=password name=pw></form>"


def then_well(board, *replies):
    waiting = list(replies)
    return lambda request: waiting.pop(0) if waiting else board.answer(request)


def failures(run):
    return {failure.url.rpartition("/")[2]: failure.reason for failure in run.failures.all()}


def test_errors_and_cut_replies_are_tried_again_within_the_run(board):
    board.routes["/list"] = then_well(board, Reply(status=503))
    board.routes["/job/1"] = then_well(board, Reply(status=500), Reply(status=429))
    board.routes["/job/2"] = then_well(board, Reply("<h1>半个标题</h1>" * 9, cut=True))
    run = crawl(board.recipe())
    assert (run.outcome, titles()) == ("complete", sorted(board.jobs.values()))
    assert run.tallies["retried"] == {"server_error": 2, "throttled": 1, "cut": 1}


def test_a_page_that_fails_throughout_one_crawl_is_fetched_by_the_next(web):
    board = Board(web, 25)
    board.routes["/job/1"] = Reply(status=500)
    run = crawl(board.recipe())
    assert (run.outcome, failures(run)) == ("complete", {"1": "server_error"})
    del board.routes["/job/1"]
    assert crawl(board.recipe()).new == 1


def test_pages_past_a_limit_fail_and_store_nothing(web, monkeypatch):
    monkeypatch.setattr(transport, "REQUEST_SECONDS", 0.5)
    monkeypatch.setattr(fetchers, "BACK_OFF", ())
    board = Board(web, 6)
    bomb = gzip.compress(b"<h1>big</h1>" + b" " * transport.MAX_BYTES, 1)
    board.routes |= {
        "/job/1": Reply(bomb, headers={"Content-Encoding": "gzip"}),
        "/job/2": Reply(status=302, headers={"Location": "/job/2"}),
        "/job/3": Reply("<h1>slow</h1>" * 500, drip=0.05),
        "/job/4": "<p>没有标题</p>",
        "/job/5": None,
    }
    run = crawl(board.recipe())
    assert (run.outcome, titles()) == ("complete", ["职位6"])
    assert failures(run) == {"1": "too_large", "2": "redirects", "3": "timeout", "4": "no_title", "5": "gone"}


def test_a_page_of_countless_tiny_elements_is_refused_unread(board):
    board.routes |= {
        "/job/1": "<h1>big</h1>" + "<br>" * 250_000,
        "/job/2": gzip.compress(b"<urlset>" + b"<a/>" * 1_000_000, 1),
        "/job/3": [{}] * 1_000_000,
    }
    assert failures(crawl(board.recipe())) == dict.fromkeys("123", "too_large")


def test_the_deadline_also_ends_headers_that_drip(board, monkeypatch):
    monkeypatch.setattr(transport, "REQUEST_SECONDS", 0.5)
    monkeypatch.setattr(fetchers, "BACK_OFF", ())
    stop = threading.Event()

    def drip(listener):
        with listener.accept()[0] as robots:
            robots.recv(9999)
            robots.sendall(b"HTTP/1.1 404 No\r\nContent-Length: 0\r\n\r\n")
            robots.recv(9999)
            robots.sendall(b"HTTP/1.1 200 OK\r\nX: ")
            while not stop.wait(0.05) and robots.send(b"x"):
                pass

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=quietly, args=[drip, listener], daemon=True).start()
        run = crawl(board.recipe(start=[f"http://127.0.0.1:{listener.getsockname()[1]}/"]))
        stop.set()
    assert (run.outcome, run.reason) == ("down", "timeout")


def quietly(function, *arguments):
    with contextlib.suppress(OSError):
        function(*arguments)


@pytest.mark.parametrize(
    ("header", "seconds"),
    [("7", 7), ("-5", 0), ("soon", 0), ("", 0), ("Sun, 06 Nov 1994 08:49:37 GMT", 0), (None, 7)],
)
def test_retry_after_is_a_number_or_a_date(header, seconds):
    header = format_datetime(datetime.now(UTC) + timedelta(seconds=7), usegmt=True) if header is None else header
    assert seconds - 2 < pace.retry_after(header) <= seconds


@pytest.mark.parametrize("form", ["seconds", "date"])
def test_retry_after_rests_the_whole_host(board, form):
    def throttle(request):
        del board.routes["/job/5"]
        date = format_datetime(datetime.now(UTC) + timedelta(seconds=2), usegmt=True)
        return Reply(status=429, headers={"Retry-After": "1" if form == "seconds" else date})

    board.routes["/job/5"] = throttle
    assert crawl(board.recipe(concurrency=1)).new == 5
    refused, following = next(pair for pair in pairwise(board.server.log) if pair[0].path == "/job/5")
    assert following.at - refused.at >= 0.95


def test_a_long_retry_after_blocks_this_run_and_keeps_the_next_away(board):
    board.routes["/list"] = Reply(status=429, headers={"Retry-After": "7200"})
    assert crawl(board.recipe()).reason == "resting"
    board.server.log.clear()
    assert crawl(board.recipe()).outcome == "blocked"
    assert board.server.log == []


def test_the_pace_slows_while_a_host_struggles_and_a_dead_one_is_given_up(web, monkeypatch):
    monkeypatch.setattr(fetchers, "HOPELESS_PAGES", 5)
    monkeypatch.setattr(fetchers, "HOPELESS_SECONDS", 0)
    board = Board(web, 40, per_page=40)
    board.routes["*"] = lambda request: Reply(status=500) if "job" in request.path else board.answer(request)
    run = crawl(board.recipe(concurrency=1))
    assert (run.outcome, run.site.health) == ("down", "down")
    assert board.server.log[-1].at - board.server.log[-2].at >= 0.15
    assert Page.objects.filter(state=Page.State.QUEUED).count() == 40


def test_a_site_that_cannot_be_reached_is_down(board):
    run = crawl(board.recipe(start=[f"http://127.0.0.1:{free_port()}/list"]))
    assert run.outcome == run.site.health == "down"


@pytest.mark.parametrize(
    ("page", "reason"), [(CAPTCHA, "captcha"), (SIGN_IN, "sign_in"), (Reply(status=403), "refused")]
)
@pytest.mark.parametrize("where", ["/list", "/job/"])
def test_a_wall_blocks_the_run_and_no_record_is_made_changed_or_closed(board, page, reason, where):
    recipe = board.recipe(exhaustive=True)
    crawl(recipe)
    before = list(Job.objects.values())
    board.jobs[6], board.unlisted = "新职位", {1}
    board.routes["*"] = lambda request: page if request.path.startswith(where) else board.answer(request)
    for _ in range(2):
        run = crawl(recipe, full=True)
        assert (run.outcome, run.reason, run.site.health) == ("blocked", reason, "blocked")
    assert list(Job.objects.values()) == before


def test_a_job_about_captchas_on_a_page_with_a_sign_in_box_is_no_wall(board):
    board.jobs[1] = "验证码"
    board.routes["/job/1"] = lambda request: board.answer(request) + "<input type=password>"
    assert crawl(board.recipe()).new == 5


def test_one_members_only_page_does_not_block_the_site(board):
    crawl(board.recipe())
    board.jobs[6], board.routes["/job/6"] = "内部", Reply(status=403)
    for _ in range(2):
        run = crawl(board.recipe())
        assert (run.outcome, run.site.health, failures(run)) == ("complete", "healthy", {"6": "refused"})


def test_a_slow_pattern_breaks_the_run_and_is_named(board, monkeypatch):
    monkeypatch.setattr(fields, "PATTERN_SECONDS", 0.1)
    board.jobs[1] = "a" * 60 + "!"
    run = crawl(board.recipe(detail={"fields": {"title": {"select": "h1", "regex": "((?:a|aa)+$|职位.)"}}}))
    assert (run.outcome, run.reason) == ("broken", "slow")
    assert "(?:a|aa)+" in run.problem


def test_a_slow_selector_breaks_its_run_and_the_worker_goes_on(web, monkeypatch):
    monkeypatch.setattr(reader, "SECONDS_A_PAGE", 0.2)
    slow, sound = Board(web, 1), Board(web, 3)
    slow.routes["/job/1"] = "<p>x</p>" * 450
    selector = "//p[count(//p[count(//p) > 0]) < 0]"
    sites = [slow.recipe(name="slow", detail={"fields": {"title": selector}}), sound.recipe()]
    runs = [start_run(save_site(recipe)) for recipe in sites]
    crawl_now(runs)
    assert (runs[0].reason, runs[1].new) == ("slow", 3)
    assert selector in runs[0].problem


def test_one_page_that_is_too_slow_to_read_does_not_keep_the_others_out(web):
    board = Board(web, count=3)
    board.routes["/job/3"] = f"<h1>职位3</h1><p>{'a' * 60}!</p>"
    recipe = board.recipe(concurrency=1)
    recipe["detail"]["fields"]["description"] = {"select": "p", "regex": "^((a|aa)+)$"}
    assert [crawl(recipe).new for _ in range(2)] == [0, 2]


@pytest.mark.parametrize("notice", ["<h1>系统繁忙，请稍后再试</h1>", {"code": 500, "msg": "系统异常"}])
def test_an_error_notice_with_status_200_is_neither_the_end_of_a_list_nor_a_record(web, notice):
    board = Board(web, 4, per_page=2)
    board.routes |= {"/list?page=2": notice, "/job/4": "<h1>系统繁忙</h1>"}
    run = crawl(board.recipe())
    assert (run.outcome, titles()) == ("down", ["职位3"])
    del board.routes["/list?page=2"], board.routes["/job/4"]
    assert crawl(board.recipe()).new == 3
