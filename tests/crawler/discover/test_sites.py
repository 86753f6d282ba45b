import io
import json
import tomllib

import pytest
from django.core.management import CommandError, call_command

from crawler.discover.examples import learn
from crawler.discover.previewing import try_out
from crawler.discover.sites import explore, explore_afresh, first_address, recipe_for
from crawler.models import Site
from crawler.sites import save_site
from jobs.models import Job
from records.errors import UserError
from tests.crawler.discover.pages import JOBS, each, page
from tests.crawler.discover.site import ROW, board_routes
from tests.support.web import Reply

pytestmark = pytest.mark.django_db


def run(*words):
    out, err = io.StringIO(), io.StringIO()
    call_command(*words, stdout=out, stderr=err)
    return out.getvalue(), err.getvalue()


def test_an_address_alone_is_crawled_through_its_pages_into_typed_records(web):
    run("crawl", f"{web.serve(board_routes()).origin}/jobs", "--delay", "0")
    assert set(Job.objects.values_list("title", "company", "city", "salary_min", "education")) == {
        (job["title"], job["company"], job["city"], int(job["pay"][:2]) * 1000, "bachelor") for job in JOBS
    }
    assert "delay" not in Site.objects.get().data


def test_the_address_of_one_job_stores_that_job(web):
    url = f"{web.serve(board_routes()).origin}/job/1002"
    run("crawl", url, "--delay", "0")
    assert list(Job.objects.values_list("url", "title", "city")) == [(url, "会计", "杭州")]


def test_a_selector_in_the_wrong_language_for_the_reply_is_named(web):
    rules = {"item": "jobs[?id]", "link": "url"}
    save_site({"name": "api", "kind": "job", "start": [web.serve({"/": "<p>Moved"}).origin], "list": rules})
    with pytest.raises(CommandError, match=r"jobs\[\?id\]"):
        run("preview", "api")


def test_an_address_that_was_added_before_keeps_its_edited_recipe(web):
    url = f"{web.serve(board_routes()).origin}/jobs"
    save_site(recipe_for(url, None, 0) | {"name": "mine", "delay": 7})
    assert recipe_for(url, None, 0)["delay"] == 7


def test_a_preview_fetches_one_page_stores_nothing_and_prints_a_recipe_that_can_be_saved(web, tmp_path):
    server = web.serve(board_routes())
    shown = json.loads(run("preview", f"{server.origin}/jobs", "--json")[0])
    assert [record["title"] for record in shown["records"]] == [job["title"] for job in JOBS[:4]]
    assert (server.targets, Site.objects.count(), Job.objects.count()) == (["/jobs"], 0, 0)
    text = run("preview", f"{server.origin}/jobs")[0]
    assert tomllib.loads(text) == tomllib.loads(shown["recipe"])

    (tmp_path / "board.toml").write_text(f"delay = 0\n{text}", encoding="utf-8")
    assert "description: 负责日常" in run("preview", str(tmp_path / "board.toml"))[0]


def test_a_preview_of_a_page_without_records_shows_none_and_says_why(web):
    out, err = run("preview", web.serve({"/": "<div id=app></div><script src=a.js></script>"}).origin, "--json")
    assert json.loads(out)["records"] == []
    assert "render = true" in err


def test_a_page_that_robots_txt_forbids_is_not_fetched(web):
    server = web.serve(board_routes() | {"/robots.txt": "User-agent: *\nDisallow: /"})
    with pytest.raises(CommandError, match="robots"):
        run("preview", f"{server.origin}/jobs")
    assert not server.targets


def test_the_hosts_that_a_site_redirects_and_links_to_are_listed(web):
    pages = web.serve(board_routes())
    board = web.serve(board_routes(ROW.replace('"/job/', f'"{pages.origin}/job/')))
    short = web.serve({"/go": Reply(status=302, headers={"Location": f"{board.origin}/jobs"})})
    data = explore(f"{short.origin}/go", None, delay=0).data
    assert data["hosts"] == [server.origin.removeprefix("http://") for server in (board, pages)]
    assert "salary" in data["detail"]["fields"]


def test_where_the_records_are_behind_a_sign_in_the_list_alone_is_read(web):
    routes = {path: text for path, text in board_routes().items() if "/job/" not in path}
    found = explore(f"{web.serve(routes | {'*': '<title>请登录</title>'}).origin}/jobs", None, delay=0)
    assert "detail" not in found.data
    assert "sign-in" in found.notes[0]


@pytest.mark.parametrize(
    "pointer", ['<iframe src="/jobs"></iframe>', '<link rel="alternate" type="application/rss+xml" href="/feed">']
)
def test_a_page_without_records_leads_on_to_its_frame_or_its_feed(web, pointer):
    feed = "<rss><channel>" + each("<item><title>{title}</title><link>/job/{id}</link></item>") + "</channel></rss>"
    found = explore(web.serve(board_routes() | {"/": pointer, "/feed": feed}).origin, None, delay=0)
    assert found.data["start"][0].endswith(("/jobs", "/feed"))
    assert "salary" in found.data["detail"]["fields"]


def test_of_a_sitemap_only_the_jobs_are_followed(web):
    sitemap = "<urlset><url><loc>/about/us</loc></url>" + each("<url><loc>/job/{id}</loc></url>") + "</urlset>"
    data = explore(web.serve(board_routes() | {"/": sitemap}).origin, None, delay=0).data
    assert (data["kind"], data["follow"]) == ("job", {"detail": ["/job/."]})


def test_known_software_is_recognised_by_its_page(web):
    topics = {"topic_list": {"topics": [{"id": 7, "title": "Fitter"}]}}
    server = web.serve({"/": '<meta name="generator" content="Discourse 3">', "/latest.json": topics})
    assert explore(server.origin, None, delay=0).data["list"]["item"] == "topic_list.topics"


def test_worked_out_afresh_a_site_keeps_how_it_is_asked(web):
    routes = board_routes()
    server = web.serve(routes | {"/find": lambda request: routes["/jobs"] if request.params["q"] == "go" else None})
    asking = {"method": "POST", "form": {"q": "{keyword}", "n": "{page}"}, "exclude": ["外包"]}
    old = {"name": "old", "kind": "job", "start": [f"{server.origin}/find"], "keywords": ["go"], "delay": 0}
    broken = old | {"list": asking | {"item": "div.gone", "link": "a"}}
    data = explore_afresh(broken, first_address(broken)).data
    assert data.items() >= old.items()
    assert data["list"] == asking | {"item": "li.job", "link": "a::attr(href)", "fields": {"title": "a"}}


@pytest.mark.parametrize(
    ("name", "example", "expected"),
    [
        ("编号", "J1000", "J1001"),
        ("tags", "3-5年", ["3-5年"]),
        ("company", "星河科技", "远山科技有限公司"),
        ("published_at", "2099-12-31", "2099-12-31"),
        (
            "description",
            "认真、好学",
            "负责日常的设计、开发与维护，和同事一起把事情做好。\n我们希望你认真、好学，并且愿意分享自己的经验。",
        ),
    ],
)
def test_an_example_from_one_record_teaches_the_field_for_the_next(web, name, example, expected):
    found = explore(f"{web.serve(board_routes()).origin}/jobs", None, delay=0)
    second = try_out(learn(found.data | {"detail": {}}, found.sample, name, example), found.sample)[0].records[1]
    assert (second.written | second.record["extra"])[name] == expected


def test_a_title_from_another_list_makes_that_the_list_and_an_absent_value_is_refused(web):
    found = explore(web.serve({"/": page(each(ROW))}).origin, None, one_page=True)
    data = learn(found.data, found.sample, "title", "本周最多人读过的文章第3篇")
    assert len(try_out(data, found.sample)[0].records) == 10
    with pytest.raises(UserError, match="“无此文字”"):
        learn(found.data, found.sample, "company", "无此文字")


def test_a_feed_whose_pages_are_refused_is_collected_from_its_entries(web):
    items = "".join(
        f"<item><title>会计{n}</title><link>/job/{n}</link><description>记账</description></item>" for n in "12"
    )
    server = web.serve({"/feed": f"<?xml version='1.0'?><rss><channel>{items}</channel></rss>", "/robots.txt": ""})
    server.routes["*"] = Reply(status=403)
    run("crawl", f"{server.origin}/feed", "--kind", "job", "--delay", "0")
    assert set(Job.objects.values_list("title", "description")) == {("会计1", "记账"), ("会计2", "记账")}
