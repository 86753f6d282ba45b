"""What SQLite takes as it comes, and PostgreSQL would refuse or change. They run on both."""

import pytest

from jobs.models import Job
from tests.support.boards import Board, crawl
from tests.support.records import add
from tests.support.web import Reply

pytestmark = pytest.mark.django_db

LONG = "长" * 3000


def test_further_fields_keep_their_order():
    (job,) = add("job", {"title": "职位", "extra": {"融资情况": "A轮", "规模": "50人", "a": "1"}})
    assert list(job.extra) == ["融资情况", "规模", "a"]


@pytest.mark.parametrize("text", ["a\x00b", LONG, "9" * 30], ids=["nul", "long", "huge"])
def test_any_field_of_a_job_may_hold_it(text):
    fields = ("title", "company", "salary", "location", "education", "experience", "tags", "description", "heat")
    row = dict.fromkeys(fields, text) | {"url": f"https://jobs.example/{text}", "extra": {text: text}}
    add("job", row, {"title": "职位", "location": f"北京-{text}区", "salary": f"{text}-{text}K·{text}薪"})
    assert Job.objects.count() == 2


def test_a_nul_from_a_site_fails_no_run(web):
    board = Board(web)
    board.routes["/robots.txt"] = "User-agent: *\nAllow: /\n".encode("utf-16")
    board.routes["/list"] = {"rows": [{"title": f"a\x00{n}", "link": f"/job/{n}"} for n in (1, 2, 3, "\x00")]}
    headers = {"ETag": "a\x00", "Content-Type": "text/html\x00", "Set-Cookie": "a=b\x00"}
    board.routes["/job/1"] = Reply("<h1>职位\x00</h1>", headers=headers)
    board.routes["/job/2"] = Reply(status=302, headers={"Location": "nowhere\x00:"})
    run = crawl(board.recipe(list={"item": "rows", "link": "link", "fields": {"title": "title"}}))
    assert (run.outcome, run.detail) == ("complete", "")
    assert Job.objects.filter(title__startswith="职位").count() == 2


@pytest.mark.parametrize(
    "path", ["/jobs/?q=%00&city=%00", "/api/jobs?source=%00", f"/jobs/{10**30}/", "/admin/jobs/job/?q=%00"]
)
def test_an_odd_address_is_no_server_error(admin_client, path):
    assert admin_client.get(path).status_code < 500


def test_an_odd_name_fails_to_sign_in_like_any_other(client):
    for name in ("a\x00", LONG):
        assert client.post("/admin/login/", {"username": name, "password": "x", "other": "\x00"}).status_code == 200
