"""Each built-in recipe crawls a small invented reply on loopback."""

import json
import re
from urllib.parse import urlsplit

import pytest

from crawler.recipe import builtin
from records.errors import UserError
from records.kinds import get_kind
from records.rows import rows_of
from tests.support.boards import crawl

TEXT = "Build.\nShip."
HTML = "<p>Build.</p><p>Ship.</p>"
JOB = {"title": "Fitter", "description": TEXT, "published_at": "2026-03-04"}
PAY = {"salary_currency": "USD", "salary_min": 90000, "salary_max": 120000, "salary_period": "year"}
POST = (
    "发信人: a (b), 信区: Job\n标 题: Fitter\n发信站: 某站 (Wed Mar  4 20:52:50 2026), 站内\n\nBuild.\nShip.\n--\n签名"
)
NEWS = {"title": "关于调整线路的通告", "published_at": "2026-03-04", "body": "三条线路下月调整，首班车提前。"}
ARTICLE = f"""<title>{NEWS["title"]}_中国政府网</title><meta name="firstpublishedtime" content="2026-03-04-09:30:00">
    </html><h1>{NEWS["title"]}</h1><div id="UCAP-CONTENT"><p>{NEWS["body"]}</p></div>"""


def paged(parameter, first, reply, empty):
    def answer(request):
        sent = json.loads(request.body) if request.body else request.params
        return reply if sent.get(parameter) == first else empty

    return answer


def nforum(prefix):
    row = f"""<table><tr><th class="title_9">主题<tr><td class="title_9"><a href="{prefix}/article/Job/1">Fitter</a>
        <span>[<a href="?p=2">2</a>]</span><td class="title_10">20:52:50&emsp;<td class="title_11">
        <td class="title_11">14<td class="title_10">21:00:00</table>"""
    post = f"<table><tr><td class='a-content'>{POST.replace(chr(10), '<br>')}<tr><td class='a-content'>Re</table>"
    return {f"{prefix}/board/Job": row, f"{prefix}/article/Job/1": post}, JOB | {"heat": 14}


# For each recipe: what the user types, the site's routes, and the one record that they hold.
CASES = {
    "greenhouse": ("acme", {"/v1/boards/acme/jobs": {"jobs": [{
        "title": "Fitter", "absolute_url": "https://example.org/1", "location": {"name": "Ghent"},
        "company_name": "Acme", "first_published": "2026-03-04T09:00:00+08:00", "departments": [{"name": "Works"}],
        "content": "&lt;p&gt;Build.&lt;/p&gt;&lt;p&gt;Ship.&lt;/p&gt;"}]}},
        JOB | {"company": "Acme", "city": "Ghent", "tags": ["Works"], "url": "https://example.org/1"}),
    "lever": ("acme", {"/v0/postings/acme": paged("skip", "0", [{
        "text": "Fitter", "hostedUrl": "https://example.org/1", "createdAt": 1772600000000, "description": "<b>Hi</b>",
        "lists": [{"text": "Build.", "content": "<li>Ship.</li>"}], "categories": {"location": "Ghent"},
        "salaryRange": {"currency": "USD", "min": 90000, "max": 120000, "interval": "per-year-salary"}}], [])},
        JOB | PAY | {"company": "acme", "description": f"Hi\n{TEXT}"}),
    "ashby": ("acme", {"/posting-api/job-board/acme": {"jobs": [{"title": "Hidden", "isListed": False}, {
        "title": "Fitter", "jobUrl": "https://example.org/1", "publishedAt": "2026-03-04T01:00:00.5+00:00",
        "descriptionHtml": HTML, "compensation": {"scrapeableCompensationSalarySummary": "$90K - $120K"}}]}},
        JOB | PAY),
    "workable": ("acme", {
        "/api/v3/accounts/acme/jobs": paged("token", None, {"nextPage": "t", "results": [
            {"shortcode": "A1", "title": "Fitter", "published": "2026-03-04T00:00:00.000Z"}]}, {"results": []}),
        "/api/v2/accounts/acme/jobs/A1": {"description": "<p>Build.</p>", "requirements": "<p>Ship.</p>"}},
        JOB | {"url": "/acme/j/A1/"}),
    "workable-widget": ("acme", {"/api/v1/widget/accounts/acme": {"jobs": [
        {"title": "Fitter", "url": "https://example.org/1", "published_on": "2026-03-04", "description": HTML}]}}, JOB),
    "smartrecruiters": ("Acme", {
        "/v1/companies/Acme/postings": paged("offset", "0", {"content": [
            {"id": "7", "name": "Fitter", "releasedDate": "2026-03-04T01:00:00Z", "company": {"name": "Acme"}}]},
            {"content": []}),
        "/v1/companies/Acme/postings/7": {"postingUrl": "https://example.org/7", "jobAd": {"sections": {
            "jobDescription": {"title": "Build.", "text": "<p>Ship.</p>"}}}}},
        JOB | {"company": "Acme", "url": "https://example.org/7"}),
    "workday": ("https://acme.wd5.myworkdayjobs.com/en-US/Careers?q=a", {
        "/wday/cxs/acme/Careers/jobs": paged("offset", 0, {"jobPostings": [
            {"title": "Fitter", "externalPath": "/job/F_1", "postedOn": "Posted 30+ Days Ago"}]}, {"jobPostings": []}),
        "/wday/cxs/acme/Careers/job/F_1": {"jobPostingInfo": {"jobDescription": HTML, "startDate": "2026-03-04"}}},
        JOB | {"company": "acme", "url": "/Careers/job/F_1"}),
    "recruitee": ("acme", {"/api/offers/": {"offers": [{
        "title": "Fitter", "careers_url": "https://example.org/1", "published_at": "2026-03-04 01:00:00 UTC",
        "description": "Build.", "requirements": "Ship.",
        "salary": {"currency": "USD", "min": "90000", "max": "120000", "period": "year"}}]}}, JOB | PAY),
    "personio": ("acme", {"/xml": """<?xml version="1.0"?><workzag-jobs><position><id>7</id><jobDescriptions>
        <jobDescription><name>Build.</name><value><![CDATA[<p>Ship.</p>]]></value></jobDescription></jobDescriptions>
        <name>Fitter</name><yearsOfExperience>2-5</yearsOfExperience><createdAt>2026-03-04T01:00:00+00:00</createdAt>
        </position></workzag-jobs>"""}, JOB | {"url": "/job/7", "experience_min": 2}),
    "tencent": ("", {
        "/tencentcareer/api/post/Query": paged("pageIndex", "1", {"Data": {"Posts": [{
            "PostId": "7", "RecruitPostName": "Fitter", "LocationName": "深圳", "LastUpdateTime": "2026年03月04日",
            "PostURL": "https://example.org/7"}]}}, {"Data": {"Posts": None}}),
        "/tencentcareer/api/post/ByPostId": {"Data": {"Responsibility": "Build.", "Requirement": "Ship."}}},
        JOB | {"company": "腾讯", "city": "深圳", "url": "https://example.org/7"}),
    "teamtailor": ("acme", {"/1": "<p>.", "/jobs.json": {"version": "https://jsonfeed.org/version/1.1", "items": [{
        "url": "/1", "title": "Fitter", "date_published": "2026-03-04T09:00:00+08:00", "content_html": HTML,
        "_jobposting": {"hiringOrganization": {"name": "Acme"}}}]}}, JOB | {"company": "Acme"}),
    "feed": ("https://example.org/jobs.rss", {"/1": "<p>.", "/jobs.rss": f"""<rss><channel><item><title>Fitter</title>
        <link>/1</link><pubDate>Wed, 04 Mar 2026 01:00:00 GMT</pubDate><description><![CDATA[{HTML}]]></description>
        </item></channel></rss>"""}, JOB),
    "nforum": ("https://bbs.example.org/#!board/Job", *nforum("")),
    "byr": ("Job", *nforum("")),
    "newsmth": ("Job", *nforum("/nForum")),
    "discuz": ("https://example.org/bbs/forum-2-1.html", {
        "/bbs/forum.php?mod=viewthread&tid=7": """<span id="thread_subject">Fitter</span>
            <em id="authorposton1">发表于 <span title="2026-3-4 09:00:00">3 天前</span></em>
            <table><tr><td class="t_f">Build.<br>Ship.<tr><td class="t_f">Re</table><em id="authorposton2">今天</em>""",
        "/bbs/forum.php": """<table><tbody id="separatorline"></tbody><tbody id="normalthread_7"><tr><th>
            <a class="s xst" href="thread-7-1-3.html">Fitter</a><td class="num"><a>2</a><em>40</em></tbody></table>"""},
        JOB | {"heat": 40}),
    "discourse": ("https://example.org/c/jobs/12", {
        "/c/jobs/12.json": paged("page", "0", {"topic_list": {"topics": [
            {"id": 7, "title": "Fitter", "created_at": "2026-03-04T01:00:00.000Z"}]}}, {"topic_list": {"topics": []}}),
        "/t/7.json": {"post_stream": {"posts": [{"cooked": HTML}, {"cooked": "Re"}]}}}, JOB | {"url": "/t/7"}),
    "v2ex": ("jobs", {
        "/go/jobs": '<div class="cell">1</div><div class="cell"><a class="topic-link" href="/t/7#reply3">Fitter</a>',
        "/t/7": f"""<div class="header"><small><span title="2026-03-04 09:00:00 +08:00">3 天前</span></small></div>
            <div class="topic_content">{HTML}</div>"""}, JOB | {"url": "/t/7"}),
    "campus-bbs": ("https://bbs.example.org/bbsdoc?board=Job", {
        "/bbsdoc?board=Job": '<a href="?board=Job&start=1">上一页</a><table><tr><td>2<td>Mar 4 20:52'
                             '<td><a href="bbscon?file=M.1">○ Fitter</a></table>',
        "/bbsdoc": "<table></table>", "/bbscon": f"<textarea>{POST}</textarea>"}, JOB),
    "govcn-news": ("", {"/content_1.htm": ARTICLE, "/yaowen/liebiao/YAOWENLIEBIAO.json": [
        {"TITLE": NEWS["title"], "URL": "/content_1.htm", "DOCRELPUBTIME": "2026-03-04"}]}, NEWS),
    "govcn-column": ("30611", {
        "/column/30611/0.htm": '<a href="1.htm">下一页</a><a href="/column/9/0.htm">x</a>',
        "/column/30611/1.htm": '<a href="/content_1.htm">1</a>', "/content_1.htm": ARTICLE}, NEWS),
}  # fmt: skip


def test_every_built_in_recipe_has_a_case():
    # The Beijing letters are tested with their app.
    assert CASES.keys() == builtin.catalogue().keys() - {"beijing-letters"}


@pytest.mark.django_db
@pytest.mark.parametrize("name", CASES)
def test_a_built_in_recipe_crawls_its_site(name, web):
    typed, routes, expected = CASES[name]
    server, data = web.serve(routes), builtin.catalogue()[name].fill(typed)
    real = re.escape(urlsplit(data["start"][0]).netloc)
    data = json.loads(re.sub(f"https?://{real}", server.origin, json.dumps(data))) | {"delay": 0, "hosts": []}
    run = crawl(data)
    kind = get_kind(data["kind"])
    (row,) = rows_of(kind, kind.model.objects.all())
    row |= {"published_at": row["published_at"][:10], "url": row["url"].removeprefix(server.origin)}
    assert {field: row[field] for field in expected} == expected
    assert (run.outcome, run.failed) == ("complete", 0)


@pytest.mark.parametrize(
    ("url", "page", "name", "start"),
    [
        ("https://job-boards.greenhouse.io/acme/jobs/1", "", "greenhouse-acme", "/boards/acme/jobs"),
        ("https://boards.greenhouse.io/embed/job_board?for=acme", "", "greenhouse-acme", "/boards/acme/jobs"),
        ("https://jobs.eu.lever.co/acme", "", "lever-acme", "//api.eu.lever.co/v0/postings/acme?"),
        ("https://jobs.lever.co/acme?team=x", "", "lever-acme", "//api.lever.co/v0/postings/acme?"),
        ("https://apply.workable.com/acme/", "", "workable-acme", "/v3/accounts/acme/jobs"),
        ("https://acme.jobs.personio.com/", "", "personio-acme", "personio.com/xml"),
        ("https://bbs.byr.cn/#!board/JobInfo", "", "byr-JobInfo", "//bbs.byr.cn/board/JobInfo?p={page}"),
        ("https://www.newsmth.net/nForum/#!board/Intern", "", "newsmth-Intern", "/nForum/board/Intern?p={page}"),
        ("https://a.org/forum.php?mod=forumdisplay&fid=5", "", "a.org-5", "fid=5&"),
        ("https://a.org/", '<meta name="generator" content="Discourse 3">', "a.org", "//a.org/latest.json"),
    ],
)
def test_an_address_is_recognised(url, page, name, start):
    data = builtin.recognise(url, page)
    assert data["name"] == name
    assert start in data["start"][0]


@pytest.mark.parametrize(
    "url", ["https://a.org/board/Job", "https://a.org/c/jobs", "https://acme.recruitee.com.example.org/"]
)
def test_an_address_that_only_looks_alike_is_not(url):
    assert builtin.recognise(url, "<html>") is None


@pytest.mark.parametrize("typed", ["greenhouse", "greenhouse:a/../b", "recruitee:example.org#", "workday:acme"])
def test_a_blank_that_cannot_be_filled_is_refused_with_an_example(typed):
    with pytest.raises(UserError, match="such as"):
        builtin.named(typed)
