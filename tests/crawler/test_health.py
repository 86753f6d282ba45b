from datetime import timedelta

import pytest
from django.utils import timezone

from crawler import health
from crawler.models import Site
from records.models.mail import MailServer
from tests.support.boards import Board, crawl
from tests.support.web import Reply

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("impatient")]


def add_jobs(board, count):
    board.jobs |= {number: f"职位{number}" for number in range(len(board.jobs) + 1, len(board.jobs) + count + 1)}


def test_a_site_with_nothing_new_for_a_week_is_quiet(board):
    assert crawl(board.recipe()).site.health == "healthy"
    Site.objects.update(fresh_at=timezone.now() - timedelta(days=8))
    assert crawl(board.recipe()).site.health == "quiet"


def test_pay_that_stops_being_filled_breaks_the_site_until_it_is_back(web):
    board = Board(web, 12)
    crawl(board.recipe())
    board.pay = ""
    for count in (4, 4, 4, 0):
        add_jobs(board, count)
        site = crawl(board.recipe()).site
    assert (site.health, site.detail) == ("broken", "salary 100% → 0%")
    board.pay = "8-9k"
    add_jobs(board, 10)
    assert crawl(board.recipe()).site.health == "healthy"


def test_new_pages_that_all_fail_break_the_site_even_one_a_run(board):
    crawl(board.recipe())
    board.routes["*"] = lambda request: "<h2>改版了</h2>" if "job" in request.path else board.answer(request)
    for _ in range(3):
        add_jobs(board, 1)
        site = crawl(board.recipe()).site
    assert (site.health, site.reason) == ("broken", "no_title")


def test_a_title_selector_that_fits_no_page_breaks_the_run(web):
    run = crawl(Board(web, 12).recipe(detail={"fields": {"title": "h1.gone"}}))
    assert run.outcome == "broken"
    assert "h1.gone" in run.problem


def test_admins_are_told_once_for_each_time_that_a_site_breaks(web, board, settings, admin_user, mailoutbox):
    hook = web.serve({"/hook": Reply()})
    MailServer.objects.create(address="from@example.com", host="127.0.0.1")
    settings.ALERT_URLS = [f"{hook.origin.replace('http', 'json')}/hook"]
    for is_down, told in [(False, 0), (True, 1), (True, 1), (False, 1), (True, 2)]:
        board.routes["/list"] = Reply(status=500) if is_down else board.answer
        crawl(board.recipe())
        health.alert_admins()
        assert len(mailoutbox) == len(hook.log) == told
    assert mailoutbox[0].to == [admin_user.email]
    assert mailoutbox[0].subject.startswith("Gleanery cannot read board · ")
    assert b"500" in hook.log[0].body


def test_an_alert_that_could_not_be_sent_is_sent_later(web, board, settings):
    hook = web.serve({"/hook": Reply(status=500)})
    settings.ALERT_URLS = [f"{hook.origin.replace('http', 'json')}/hook"]
    crawl(board.recipe(list={"item": "table", "link": "a"}))
    health.alert_admins()
    hook.routes["/hook"] = Reply()
    health.alert_admins()
    health.alert_admins()
    assert len(hook.log) == 2


def test_readers_see_a_banner_without_the_sites_address(board, client, settings):
    settings.PUBLIC = True
    crawl(board.recipe())
    assert "cannot be read" not in client.get("/jobs/").text
    board.routes["/list"] = Reply(status=403)
    crawl(board.recipe())
    page = client.get("/letters/").text
    assert "1 source cannot be read" in page
    assert "The site refused the crawler" in page
    assert board.origin not in page
    settings.PUBLIC = False
    assert "cannot be read" not in client.get("/jobs/", follow=True).text


def test_readers_are_told_when_the_scheduler_is_not_running(board, admin_client):
    crawl(board.recipe(schedule="0 * * * *"))
    Site.objects.update(next_run_at=timezone.now() - timedelta(hours=1))
    assert "Scheduled crawls are overdue" in admin_client.get("/jobs/").text
