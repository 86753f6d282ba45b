import re

import pytest
from django.contrib.auth.models import User

from config import first_account
from crawler.models import Site
from jobs.models import Job
from letters.models import Letter
from news.models import Article
from tests.support.boards import Board
from tests.support.records import add

ACCOUNT = {"username": "owner", "password1": "a long phrase", "password2": "a long phrase"}


def test_the_link_creates_one_admin_and_no_other_link_does(client, db):
    assert client.post("/welcome/new.guess/", ACCOUNT).status_code == 403
    assert "welcome/" not in client.get("/").text
    link = first_account.link_path()
    assert "Try the demo" in client.post(link, ACCOUNT, follow=True).text
    client.logout()
    client.post(link, ACCOUNT | {"username": "second"})
    assert list(User.objects.values_list("username", "is_superuser")) == [("owner", True)]


def test_the_demo_fills_every_kind_is_marked_and_leaves_nothing_behind(admin_client):
    add("job", {"title": "自己的职位"})
    assert "are invented" in admin_client.post("/demo/", follow=True).text
    assert (Letter.objects.count(), Article.objects.exclude(body=None).count()) == (80, 24)
    assert Job.objects.exclude(duplicate_of=None).count() >= 30
    admin_client.post("/demo/", {"remove": ""})
    assert (Job.objects.count(), Letter.objects.count(), Article.objects.count(), Site.objects.count()) == (1, 0, 0, 0)
    assert admin_client.get("/api/jobs").json()["total"] == 1


def test_a_reader_cannot_run_the_demo(client, django_user_model):
    client.force_login(django_user_model.objects.create_user("reader"))
    assert client.post("/demo/").status_code == 403


@pytest.mark.browser
def test_from_the_first_start_to_a_record(gleanery, web, page):
    from playwright.sync_api import expect

    board = Board(web, 12)
    with gleanery.serving() as address:
        page.goto(re.search(r"http://\S+/welcome/\S+", gleanery.log.read_text())[0])
        for name, text in ACCOUNT.items():
            page.fill(f"[name={name}]", text)
        page.get_by_role("button", name="Create the account").click()
        expect(page.get_by_role("link", name="Add a site")).to_be_visible()

        page.goto(f"{address}/admin/crawler/site/add/?by-hand")
        for label, text in {
            "Name:": "校园招聘", "Start addresses:": f"{board.origin}/list", "Row:": "li", "Link:": "a::attr(href)",
            "Next page:": "a.next", "Fields on the page:": "title = h1\nlocation = .place\ndescription = p",
        }.items():  # fmt: skip
            page.get_by_label(label, exact=True).fill(text)
        page.get_by_text("Pace and bounds").click()
        page.get_by_label("Delay:").fill("0.1")
        page.get_by_role("button", name="Save and crawl now").click()
        expect(page.locator("#run .state")).to_have_text("Complete", timeout=60_000)

        page.get_by_role("link", name="See the records").click()
        page.fill("[name=q]", "职责")
        page.keyboard.press("Enter")
        expect(page).to_have_url(re.compile("q="))
        results = page.get_by_role("link", name=re.compile(r"^职位\d"))
        expect(results).to_have_count(12)
        page.get_by_role("checkbox", name=re.compile("^上海")).check()
        expect(results).to_have_count(6)
        page.get_by_role("link", name="职位7").click()
        expect(page.get_by_role("heading", level=1)).to_have_text("职位7")
        expect(page.locator(f"a[href='{board.origin}/job/7']").first).to_be_visible()
