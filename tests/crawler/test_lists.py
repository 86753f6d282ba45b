"""Which pages a crawl fetches, and where it ends."""

import gzip
import json
import time
from datetime import timedelta

import pytest
from django.utils import timezone

from crawler.crawling import crawl_now
from crawler.frontier import lists
from crawler.models import Page
from crawler.runs import start_run
from crawler.sites import save_site
from crawler.workers.worker import Worker
from jobs.models import Job
from letters.models import Letter
from news.models import Article
from tests.support.boards import Board, crawl, titles
from tests.support.web import Reply

pytestmark = pytest.mark.django_db


def test_a_board_is_stored_with_each_page_fetched_once(web):
    board = Board(web, 25)
    run = crawl(board.recipe())
    assert (run.outcome, run.pages, run.new, run.failed) == ("complete", 28, 25, 0)
    assert len(board.server.targets) == len(set(board.server.targets)) == 28
    job = Job.objects.get(title="职位7")
    assert (job.url, job.source, job.city, job.salary_min) == (f"{board.origin}/job/7", "board", "上海", 10_000)


def test_a_later_crawl_goes_past_pinned_rows_and_ends_at_the_first_page_with_nothing_new(web):
    board = Board(web, 40, per_page=3)
    board.pinned = [1, 2]
    crawl(board.recipe())
    board.jobs |= {41: "新1", 42: "新2", 43: "新3"}
    board.asked()
    assert crawl(board.recipe()).new == 3
    assert sorted(board.asked()) == ["/job/41", "/job/42", "/job/43", "/list", "/list?page=2"]


def test_what_an_unfinished_crawl_found_still_counts_as_new(web, impatient):
    board = Board(web, 3, per_page=2)
    crawl(board.recipe())
    board.jobs |= {number: f"新{number}" for number in range(4, 9)}
    board.routes["/list?page=2"] = Reply(status=500)
    assert crawl(board.recipe()).outcome == "down"
    del board.routes["/list?page=2"]
    assert crawl(board.recipe()).outcome == "complete"
    assert Job.objects.count() == 8


def test_a_last_page_that_links_to_itself_ends_the_list(board):
    board.routes["/list"] = board.listing(1) + '<a class=next href="/list">next</a>'
    assert crawl(board.recipe()).outcome == "complete"
    assert board.asked().count("/list") == 1


@pytest.mark.parametrize("beyond", ["the last page again", "an empty page", "404"])
def test_numbered_pages_end_however_the_site_answers_past_the_last(web, beyond):
    board = Board(web, 15)
    past = {"the last page again": board.listing(2), "an empty page": "<ul></ul>", "404": None}[beyond]
    board.routes["/list"] = lambda request: board.listing(page) if (page := int(request.params["page"])) < 3 else past
    run = crawl(board.recipe(start=[board.origin + "/list?page={page}"], list={"item": "li", "link": "a"}))
    assert (run.outcome, run.new, run.failed, run.pages) == ("complete", 15, 0, 18)


def test_each_keyword_has_its_own_list_and_may_find_nothing(web):
    found = {"数据": [[1, 2], [3]], "a&b": [[1, 2], [4]], "无": []}

    def search(request):
        pages = found[request.params["q"]][int(request.params["n"]) - 1 :]
        return {"rows": [{"id": number, "name": f"职位{number}"} for number in (pages[0] if pages else [])]}

    server = web.serve({"/search": search})
    rules = {"item": "rows", "link": {"select": "id", "template": "/job/{}"}, "fields": {"title": "name"}}
    run = crawl({
        "name": "api", "kind": "job", "start": [f"{server.origin}/search"], "delay": 0, "keywords": list(found),
        "list": rules | {"method": "POST", "form": {"q": "{keyword}", "n": "{page}"}},
    })  # fmt: skip
    assert run.outcome == "complete"
    assert titles() == ["职位1", "职位2", "职位3", "职位4"]
    assert {request.method for request in server.log if request.path == "/search"} == {"POST"}
    assert set(server.targets) == {"/search"}


def test_a_selector_that_matches_nothing_breaks_the_run_and_is_named(board):
    run = crawl(board.recipe(list={"item": "div.renamed", "link": "a"}))
    assert run.outcome == run.site.health == "broken"
    assert "div.renamed" in run.problem


def test_rows_that_the_words_rule_out_are_never_fetched_and_do_not_end_the_list(web):
    board = Board(web, 0, per_page=2)
    board.jobs = {1: "Java 开发", 2: "JAVA 外包", 3: "销售", 4: "前台"}
    recipe = board.recipe()
    recipe["list"] |= {"require": ["java"], "exclude": ["外包"]}
    run = crawl(recipe)
    assert [target for target in board.asked() if "job" in target] == ["/job/1"]
    assert run.tallies["skipped"] == {"unwanted": 3}
    crawl(board.recipe())
    assert Job.objects.count() == 4


def test_a_sitemap_index_leads_to_pages_read_by_their_markup(web):
    posting = {"@type": "JobPosting", "title": "会计", "hiringOrganization": {"name": "甲公司"}, "description": "记账"}
    server = web.serve({"/job": f'<script type="application/ld+json">{json.dumps(posting)}</script>'})
    server.routes["/index.xml"] = f"<sitemapindex><sitemap><loc>{server.origin}/a.gz</loc></sitemap></sitemapindex>"
    server.routes["/a.gz"] = gzip.compress(f"<urlset><url><loc>{server.origin}/job</loc></url></urlset>".encode())
    crawl({"name": "careers", "kind": "job", "start": [f"{server.origin}/index.xml"], "delay": 0})
    assert list(Job.objects.values_list("title", "company", "description")) == [("会计", "甲公司", "记账")]


def test_a_feed_entry_whose_page_is_on_another_host_is_stored_from_the_feed(web):
    elsewhere = web.serve({})
    item = f"<item><title>招会计</title><link>{elsewhere.origin}/1</link><description>会记账</description></item>"
    server = web.serve({"/feed": f"<rss><channel>{item}</channel></rss>"})
    run = crawl({"name": "feed", "kind": "job", "start": [f"{server.origin}/feed"], "delay": 0})
    assert (run.outcome, run.failed, elsewhere.log) == ("complete", 0, [])
    assert list(Job.objects.values_list("title", "description")) == [("招会计", "会记账")]


def test_link_patterns_find_articles_and_an_endless_calendar_ends(web):
    text = "本市今日发布通告，进一步规范道路停车秩序，方便市民出行。" * 4

    def answer(request):
        if request.path.startswith("/day/"):
            return f'<a href="/day/{int(request.path[5:]) + 1}">明天</a><a href="/news/1">头条</a>'
        return f"<h1>停车通告</h1><div><p>{text}</p></div>" if request.path == "/news/1" else None

    server = web.serve({"*": answer})
    follow = {"list": [r"/day/\d+"], "detail": [r"/news/\d+"]}
    run = crawl({"name": "n", "kind": "article", "start": [f"{server.origin}/day/1"], "delay": 0, "follow": follow})
    assert run.outcome == "complete"
    assert len(server.targets) == lists.MAX_BARREN_PATH + 3
    assert list(Article.objects.values_list("title", "body")) == [("停车通告", text)]


def test_a_run_ends_at_its_page_budget_and_the_next_goes_on(web):
    board = Board(web, 30)
    run = crawl(board.recipe(max_pages=20))
    assert (run.outcome, run.pages, len(board.asked())) == ("limited", 20, 20)
    assert crawl(board.recipe(max_pages=20)).outcome == "complete"
    assert Job.objects.count() == 30


def test_a_run_ends_at_its_depth_budget(web):
    run = crawl(Board(web, 50).recipe(max_depth=2))
    assert (run.outcome, run.new, run.detail) == ("limited", 20, "max_depth = 2")


def test_an_unanswered_letter_is_fetched_at_the_next_crawl_and_then_at_growing_intervals(web):
    server = web.serve({"/list": "<li><a href=/1>信</a>", "/1": "<h1>路灯不亮</h1><p>请修理。</p>"})
    recipe = {
        "name": "box", "kind": "letter", "start": [f"{server.origin}/list"], "delay": 0,
        "list": {"item": "li", "link": "a"}, "detail": {"fields": {"title": "h1", "question": "p", "reply": "q"}},
    }  # fmt: skip
    for _ in range(3):
        crawl(recipe)
    assert server.targets.count("/1") == 2
    assert Page.objects.get().due_at > timezone.now() + timedelta(hours=1)

    Page.objects.update(due_at=timezone.now())
    server.routes["/1"] += "<q>已转交。</q><q>已修好。</q>"
    assert crawl(recipe).updated == 1
    assert (Letter.objects.get().reply, Page.objects.get().due_at) == ("已转交。\n已修好。", None)


def test_each_reply_is_decoded_by_itself_and_no_text_is_lost(board):
    board.routes["/job/1"] = Reply("<h1>堃</h1>".encode("gbk"), headers={"Content-Type": "text/html; charset=gb2312"})
    board.routes["/job/2"] = "<html><body><h1>堃二</h1></body></html><p>见<道路交通安全法></p>"
    crawl(board.recipe())
    assert Job.objects.get(title="堃二").description == "见<道路交通安全法>"
    assert "堃" in titles()


def test_a_forced_encoding_overrules_a_wrong_label(board):
    board.routes["/job/1"] = Reply("<h1>招聘</h1>".encode("gbk"), headers={"Content-Type": "text/html; charset=utf-8"})
    crawl(board.recipe(encoding="gbk"))
    assert "招聘" in titles()


@pytest.mark.parametrize("flaw", [r"\ud83d", r"\ude00", "\n"])
def test_half_an_emoji_or_a_bare_line_break_in_json_costs_no_row(web, flaw):
    server = web.serve({"/": f'{{"rows": [{{"t": "会计", "d": "记账{flaw}"}}, {{"t": "出纳"}}]}}'})
    rules = {"item": "rows", "fields": {"title": "t", "description": "d"}}
    assert crawl({"name": "n", "kind": "job", "start": [server.origin], "delay": 0, "list": rules}).new == 2


def test_a_row_with_no_link_stays_one_record_as_it_ages(web):
    server = web.serve({})
    rules = {"item": "li", "fields": {"title": "b", "published_at": "i", "heat": "u"}}
    for hours, new in ((1, 1), (3, 0)):
        server.routes["/"] = f"<li><b>会计</b><i>{hours}小时前</i><u>浏览 {hours}0</u></li>"
        assert crawl({"name": "n", "kind": "job", "start": [server.origin], "delay": 0, "list": rules}).new == new


def test_a_worker_whose_turn_ends_keeps_the_replies_on_their_way(board):
    board.routes["*"] = lambda request: time.sleep(0.5 * ("job" in request.path)) or board.answer(request)
    run = start_run(save_site(board.recipe()))
    Worker([run.id]).work(lambda is_idle: len(board.server.targets) > 1)
    assert 0 < Job.objects.count() < 5
    crawl_now([run])
    assert (run.new, len(board.server.targets)) == (5, 6)
