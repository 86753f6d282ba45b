import contextlib
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.discover import budget
from crawler.discover.details import detail_rules
from crawler.discover.kinds import guess_kind
from crawler.discover.samples import document_of
from crawler.discover.working_out import NothingFound
from crawler.extract.detail import read_detail
from crawler.faults import Fault
from crawler.recipe.compiling import compile_recipe
from records.errors import UserError
from records.kinds import get_kind
from tests.crawler.discover.pages import JOBS, TEXT, URL, each, job_page, page, reply, worked_out

NEWS_ROW = '<li><a href="/n/{id}.html">{news}</a><span>{date}</span></li>'
NEWS = f"<ul>{each(NEWS_ROW)}</ul>"
JOB_LISTS = {
    "table with headings": "<table><tr><th>单位<th>职位<th>地点<th>月薪<th>日期</tr>"
    + each('<tr><td><a href="/c/{id}">{company}</a><td><a href="/job/{id}">{title}</a><td>{city}<td>{pay}<td>{date}')
    + "</table>",
    "cards that are links": each(
        '<a class="card" href="/job/{id}"><div><h3>{title}</h3><b>{pay}</b></div><p>{city} · 本科</p>'
        "<p>{company}</p><time>{date}</time></a>"
    ),
    "hashed classes": each(
        '<div class="css-1x9k2p"><div class="Job_name__a1B2c"><a href="/job/{id}">{title}</a></div>'
        '<div class="css-77ab31"><span>{company}</span><span>{city}</span><span>{pay}</span><span>{date}</span></div>'
        '<a href="/job/{id}">查看详情</a></div>'
    ),
    "labels in one line": each(
        '<dl><dt><a href="/job/{id}">{title}</a></dt>'
        "<dd>招聘单位：{company} 工作地点：{city} 薪资：{pay} 发布时间：{date}</dd></dl>"
    ),
    "rows that open by script": "<table>"
    + each("""<tr onclick="window.open('/job/{id}')"><td>{title}<td>{company}<td>{city}<td>{pay}<td>{date}""")
    + "</table>",
    "only a button links": each(
        '<div class="job"><h4>{title}</h4><span>{company}</span><span>{city}</span><span>{pay}</span>'
        '<span>{date}</span><a href="/job/{id}">查看详情</a></div>'
    ),
    "inline script": "<div id=app></div><script>window.STATE = "
    + json.dumps({"menu": [{"name": "首页", "url": "/"}] * 9, "data": {"rows": [
        {"jobName": j["title"], "href": f"/job/{j['id']}", "companyName": j["company"], "cityCode": "010",
         "cityName": j["city"], "salaryDesc": j["pay"], "updateTime": "2026-04-01", "publishTime": j["date"]}
        for j in JOBS
    ]}})
    + "</script>",
}  # fmt: skip
NEWS_LISTS = {
    "plain": NEWS,
    "in groups of three": f"<ul>{each(NEWS_ROW, JOBS[:3])}</ul><hr><ul>{each(NEWS_ROW, JOBS[3:])}</ul>",
    "category first": each('<p><a href="/c/1/">[通知公告]</a> <a href="/n/{id}.html">{news}</a> ({date})</p>'),
    "date within the link": each('<li><a href="/n/{id}.html"><span>{date}</span>{news}</a></li>'),
    "flat": "<dl>" + each('<dt><a href="/n/{id}.html">{news}</a></dt><dd>{date}</dd>') + "</dl>",
    "cut titles": each('<li><a href="/n/{id}.html" title="{news}">{news:.8}...</a><i>{date}</i></li>'),
    "calendar leaves": each(
        '<li><div class="leaf"><b>{date[8]}{date[9]}</b><i>{date:.7}</i></div><a href="/n/{id}.html">{news}</a></li>'
    ),
    "with summaries": "<h1>通知公告和办事指南</h1>"
    + each('<article><h2><a href="/n/{id}.html">{news}</a></h2><time>{date}</time>' + TEXT + "</article>"),
    "a table for each row": each('<table><tr><td>·<td><a href="/n/{id}.html">{news}</a><td>{date}</table>'),
}


@pytest.mark.parametrize("shape", JOB_LISTS)
def test_the_rows_and_facts_of_a_job_list_are_found(shape):
    assert [
        [row.get(name) for name in ("url", "title", "company", "location", "salary", "published_at")]
        for row in worked_out(page(JOB_LISTS[shape]))[1]
    ] == [
        [f"https://example.org/job/{j['id']}", j["title"], j["company"], j["city"], j["pay"], j["date"]] for j in JOBS
    ]


@pytest.mark.parametrize("shape", NEWS_LISTS)
def test_the_rows_and_dates_of_a_news_list_are_found(shape):
    rows = worked_out(page(NEWS_LISTS[shape]), "article")[1]
    assert [(row["url"], row["title"], row["published_at"].strip("()")) for row in rows] == [
        (f"https://example.org/n/{job['id']}.html", job["news"], job["date"]) for job in JOBS
    ]


@pytest.mark.parametrize(
    ("main", "field"),
    [
        (each('<li><a href="/talk/{id}">{company}</a><span>{date} 14:00</span></li>'), "company"),
        (each("""<li><a href="javascript:void(0)" onclick="show({id})">{news}</a><i>{date}</i></li>"""), "news"),
        (
            "<table>" + "".join("<tr>" + each('<td><a href="/n/{id}">{news}</a>', JOBS[n : n + 2]) for n in (0, 2, 4)),
            "news",
        ),
        (
            f"<h1>欢迎加入我们的大家庭</h1><div>{TEXT * 5}</div>" + each('<p><a href="/job/{id}">{title}</a></p>'),
            "title",
        ),
    ],
    ids=["companies as titles", "no links", "a grid", "after an introduction"],
)
def test_every_title_of_a_less_usual_list_is_found(main, field):
    assert [row["title"] for row in worked_out(page(main))[1]] == [job[field] for job in JOBS]


def test_a_column_of_months_and_days_is_a_date_though_one_cell_could_be_a_range():
    rows = worked_out(page(each('<li><a href="/n/{id}">{news}</a><i>11-{date[8]}{date[9]}</i></li>')), "article")[1]
    assert rows[0]["published_at"] == "11-20"


def test_a_department_with_one_job_is_not_the_row():
    job = '<div class="job"><a href="/job/{id}">{title}</a><i>{city}</i></div>'
    assert worked_out(page(each(f'<div class="team"><h3>部门</h3>{job}</div>')))[0]["list"]["item"] == "div.job"


def test_jobs_in_departments_are_each_a_row():
    job = '<div class="job"><a href="/job/{id}">{title}</a><i>{city}</i></div>'
    teams = (
        f"<section><h3>部门</h3>{each(job, jobs)}</section>" for jobs in (JOBS[:1], JOBS[1:3], JOBS[3:4], JOBS[4:])
    )
    assert len(worked_out(page("".join(teams)))[1]) == len(JOBS)


def test_a_letter_is_read_from_its_labelled_cells():
    cells = {
        "sender": ("来信人", "王**"),
        "published_at": ("来信时间", "2026-03-01"),
        "question": ("来信内容", "我们小区停车很难，晚上回家经常没有车位，希望有关部门想想办法。"),
        "agency": ("答复单位", "市交通委"),
        "replied_at": ("答复时间", "2026-03-05"),
        "reply": ("答复内容", "您好，您的来信收悉。我们将研究增加车位的办法，感谢您的关注。"),
    }
    table = "".join(f"<tr><td>{label}<td>{text}" for label, text in cells.values())
    (row,) = worked_out(page(f"<h1>关于小区停车的建议</h1><table>{table}</table>", "关于小区停车的建议"), "letter")[1]
    assert {name: "".join(row[name]) for name in cells} == {name: text for name, (_, text) in cells.items()}


def test_a_page_that_takes_too_long_is_refused(monkeypatch):
    monkeypatch.setattr(budget, "SECONDS", -1e-9)
    with pytest.raises(UserError, match="too large"):
        worked_out(page(NEWS))


def test_selectors_outlive_a_small_redesign():
    row = '<li class="job odd"><a class="name" href="/job/{id}">{title}</a><em class="fr pay">{pay}</em></li>'
    rules = worked_out(page(f"<ul>{each(row)}</ul>"))[0]["list"]
    assert rules == {"item": "li.job", "link": "a.name::attr(href)", "fields": {"title": "a.name", "salary": "em.pay"}}


@pytest.mark.parametrize(
    ("pager", "start", "rules"),
    [
        ('<a href="p9.html">&gt;&gt;</a><a href="p2.html">&gt;</a>',
         [URL], {"next": "//a[normalize-space()='>']/@href"}),
        ('<a rel="next" href="?after=x">Older</a>', [URL], {"next": "a[rel~=next]::attr(href)"}),
        ('<a href="?start=80">上一页</a>', [URL], {"next": "//a[normalize-space()='上一页']/@href"}),
        ('<a href="?p=2">2</a><a href="?p=3">3</a>', [URL + "?p={page}"], {}),
        ('<a href="index_1.html">2</a>', [URL, "https://example.org/list/index_{page}.html"], {}),
        ('<a href="index2.html">2</a>', [URL, "https://example.org/list/index{page}.html"], {"first_page": 2}),
        ('<script>createPageHTML(9, 0, "index", "htm")</script>',
         [URL, "https://example.org/list/index_{page}.htm"], {}),
        ('<a href="javascript:go(2)">下一页</a>', [URL], {}),
    ],
)  # fmt: skip
def test_the_way_to_the_next_page_is_found(pager, start, rules):
    data, _ = worked_out(page(f"{NEWS}<div>{pager}</div>"), "article")
    assert data["start"] == start
    assert {key: rule for key, rule in data["list"].items() if key in ("next", "first_page")} == rules


def test_a_list_pasted_at_a_later_page_is_followed_from_its_first():
    data, _ = worked_out(page(NEWS + '<a href="?page=4">下一页</a>'), "article", f"{URL}?page=3")
    assert data["start"] == [f"{URL}?page=1"]


@pytest.mark.parametrize(
    ("more", "url", "start", "rules"),
    [
        ({"links": {"next": "/api?page=2"}}, URL, URL, {"next": "links.next"}),
        ({"nextCursor": "x"}, URL, URL, {"token": "nextCursor", "form": {"cursor": "{token}"}}),
        ({"offset": 0, "total": 90}, URL, URL + "?offset={offset}", {}),
        ({}, URL + "?pageNo=0&size=9", URL + "?pageNo={page}&size=9", {"first_page": 0}),
    ],
)
def test_an_api_is_paged_by_what_its_reply_or_its_address_shows(more, url, start, rules):
    rows = [{"notice": "Terms"}, *({"name": job["title"], "url": f"/job/{job['id']}"} for job in JOBS)]
    data, read = worked_out(json.dumps({"facets": [{"name": "北京"}] * 40, "rows": rows} | more), url=url)
    assert data["start"] == [start]
    assert data["list"] == rules | {"item": "rows | [?name]", "link": "url", "fields": {"title": "name"}}
    assert len(read) == len(JOBS)


def test_a_reply_about_one_job_is_not_taken_for_its_similar_jobs():
    job = {"title": "Fitter", "location": "Ghent", "description": TEXT * 4}
    similar = [{"title": f"Welder {n}", "url": f"/{n}"} for n in range(9)]
    assert [row["title"] for row in worked_out(json.dumps({"job": job, "similarJobs": similar}))[1]] == ["Fitter"]


def test_an_article_with_lists_beside_it_is_one_record():
    text = page(f"<h1>关于调整线路的通告</h1><i>2026-03-04</i><div>{TEXT}</div>{NEWS}", "关于调整线路的通告_某某网")
    assert [(row["title"], row["published_at"]) for row in worked_out(text, "article")[1]] == [
        ("关于调整线路的通告", "2026-03-04")
    ]


@pytest.mark.parametrize(
    ("text", "error", "says"),
    [
        ('<div id="app"></div><script src="app.js"></script>', NothingFound, "render = true"),
        (page("<p>很抱歉，没有找到符合条件的职位，请换个关键词再试试。</p>"), NothingFound, "no results"),
        (page(""), NothingFound, "Nothing on this page repeats"),
        ('{"total": 0, "jobs": []}', NothingFound, "no list"),
        ("<rss><channel/></rss>", NothingFound, "no entries"),
        ("<title>安全验证</title><p>请拖动滑块完成验证</p>", Fault, "captcha"),
    ],
)
def test_a_page_without_records_says_why(text, error, says):
    with pytest.raises(error, match=says):
        worked_out(text)


def test_a_few_pages_show_where_each_fact_is_and_similar_jobs_do_not_mislead():
    pages = [document_of(reply(job_page(job))) for job in JOBS]
    rules = detail_rules(get_kind("job"), pages[:3], [{"title": job["title"]} for job in JOBS[:3]])
    recipe = compile_recipe({"name": "n", "kind": "job", "start": URL, "detail": {"fields": rules}})
    job, fields = JOBS[5], read_detail(recipe, pages[5]).fields
    assert fields.pop("description").count("\n") == 1
    assert fields == {
        "title": job["title"], "published_at": job["date"], "company": job["company"], "salary": job["pay"],
        "location": job["city"], "education": "本科", "experience": "3-5年", "expires_at": "2099-12-31",
    }  # fmt: skip


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        (page(JOB_LISTS["cards that are links"]), "job"),
        (page(NEWS), "article"),
        (page(each('<li><a href="/l/{id}">{news}</a><i>咨询</i><i>{date}</i></li>'), "市长信箱"), "letter"),
    ],
    ids=["job", "article", "letter"],
)
def test_the_kind_is_guessed(text, kind):
    assert guess_kind(document_of(reply(text))).name == kind


PIECES = [
    "<ul>", "</ul>", "<li>", "<tr>", "<td>", "<o:p>", "<div class='a:b 1'>", "</div>", "<h1>", "</html>", "2026-01-02",
    "<a href='/n/101'>关于调整线路的通告</a>", "<a href='/n/102'>it's \"新\"的通告和办法</a>", "<a>", TEXT,
    "地点：北京", "<a href='?p=2'>'下一页'</a>", "<a href='//['>2</a>",
]  # fmt: skip


@given(st.lists(st.sampled_from(PIECES), max_size=25))
def test_any_soup_of_tags_gives_a_recipe_that_runs_or_a_reason(pieces):
    with contextlib.suppress(NothingFound):
        assert worked_out("".join(pieces))[0]["start"]
