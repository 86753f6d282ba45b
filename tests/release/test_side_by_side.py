"""People use the pages while another process crawls into the same SQLite file."""

import subprocess
import threading

import requests

from crawler.recipe.files import to_toml
from tests.support.boards import Board
from tests.support.installation import wait_for

PASSWORD = "a long password"


def test_read_marks_and_an_admins_edit_commit_while_a_crawl_writes(gleanery, web):
    board, edited = Board(web, 600, per_page=100), threading.Event()
    # The crawl cannot end before the edits have.
    board.routes["/job/1"] = lambda request: edited.wait(50) and board.answer(request)
    gleanery.env["DJANGO_SUPERUSER_PASSWORD"] = PASSWORD
    gleanery.run("createsuperuser", "--noinput", "--username", "admin", "--email", "admin@example.com")
    with gleanery.serving() as address, requests.Session() as browser:

        def post(path, **form):
            form["csrfmiddlewaretoken"] = browser.cookies["csrftoken"]
            assert browser.post(address + path, form, allow_redirects=False).status_code == 302

        def total(query):
            return browser.get(f"{address}/api/jobs?{query}").json()["total"]

        browser.get(f"{address}/login/")
        post("/login/", username="admin", password=PASSWORD)
        recipe = gleanery.write("board.toml", to_toml(board.recipe()))
        crawl = gleanery.start("crawl", recipe, stderr=subprocess.DEVNULL)
        try:
            wait_for(lambda: browser.get(f"{address}/api/jobs/20").ok)
            for number in range(1, 21):
                post(f"/jobs/{number}/mark/", read="on")
            post("/admin/jobs/job/1/change/", raw_title="改过的职位", extra="{}")
            edited.set()
            assert crawl.wait(120) == 0
        finally:
            crawl.kill()
        wait_for(lambda: total("q=改过的职位") == 1)
        assert (total("show=all"), total("show=unread")) == (600, 580)
