import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.extract.detail import read_detail
from crawler.extract.document import parse
from crawler.extract.markup import POSTING_FIELDS, read_posting
from crawler.extract.unaided import read_unaided
from crawler.recipe.compiling import compile_recipe

LINES = [
    "市交通委今天发布通告，三条公交线路将于下月调整。",
    "调整后，首班车提前到五点半，末班车推迟到二十三点。",
    "市民可以通过热线提出意见。",
]
TEXT = "".join(f"<p>{line}</p>" for line in LINES)
MENU = "<ul>" + "".join(f'<li><a href="/c/{n}">栏目名称{n}</a></li>' for n in range(12)) + "</ul>"
FOOT = "<div>主办单位：某市人民政府办公室，承办单位：某市信息中心。京ICP备00000000号 版权所有</div>"


def document(body, head="", url="https://example.org/a"):
    return parse(url, f"<html><head>{head}</head><body>{body}</body></html>".encode())


def article(body, head="<title>公交线路调整_要闻_某市政府网</title>", **options):
    return read_unaided(document(MENU + body + FOOT, head, **options), "body", {"title", "published_at", "body"})


def job(body):
    return read_unaided(document(body), "description", POSTING_FIELDS)


@pytest.mark.parametrize(
    "body",
    [
        f"<h1>公交线路调整</h1><div>2026-03-04 09:30 来源：本站</div><div class='text'>{TEXT}</div>",
        f"<div><h1>公交线路调整</h1><p>发布时间：2026-03-04 09:30 浏览：12</p>{TEXT}<p>责任编辑：某某</p></div>",
        f"<table><tr><td><b>公交线路调整</b><tr><td>2026-03-04 09:30<tr><td>{'<br>'.join(LINES)}</table>",
        f"<h1>某市政府网</h1><h2>公交线路调整</h2><i>2026-03-04 09:30</i></html><div>{TEXT}</div>",
        f"<div class='has-sidebar'><h1>公交线路调整</h1><i>2026-03-04 09:30</i><div>{TEXT}{MENU}"
        f"<div class='share'>分享到朋友圈</div></div><div id='comments'>{TEXT}{TEXT}</div></div>",
        "<h1>公交线路调整</h1><i>2026-03-04 09:30</i><div>"
        + "".join(f"<div>{line}</div>" for line in LINES)
        + "</div>",
    ],
)
def test_an_article_is_its_headline_date_and_text_and_nothing_else(body):
    assert article(body) == {"title": "公交线路调整", "published_at": "2026-03-04 09:30", "body": "\n".join(LINES)}


def test_where_the_tab_names_only_the_site_the_heading_above_the_text_is_the_headline():
    found = article(f"<div><h3>公交线路调整</h3><div class='text'>{TEXT}</div></div>", "<title>某市交通运输局</title>")
    assert found["title"] == "公交线路调整"


def test_a_date_that_the_text_mentions_is_not_the_date_of_publication():
    body = f"<h1>公交线路调整</h1><div class='text'><p>2025年1月2日，会议召开，讨论了调整方案。</p>{TEXT}</div>"
    assert "published_at" not in article(body)
    assert article(body, url="https://example.org/2026/0304/1.html")["published_at"] == "2026-03-04"


def test_a_thread_gives_its_opening_post_though_a_reply_is_longer():
    post = (
        "<div class='post' id='p{0}'><a href='/u/{0}'>user{0}</a> 发表于 2026-3-{0} 10:00<div class='t'>{1}</div></div>"
    )
    found = article(f"<h1>公交线路调整</h1><div>{post.format(4, LINES[0])}{post.format(5, TEXT)}</div>")
    assert (found["body"], found["published_at"]) == (LINES[0], "2026-3-4 10:00")


@pytest.mark.parametrize(
    ("title", "body"),
    [
        ("404 Not Found", "<h1>404 Not Found</h1><p>The requested URL was not found on this server, sorry.</p>"),
        ("安全验证", "<h1>安全验证</h1><p>您的访问过于频繁，请完成下方的验证，然后继续访问本站。</p>"),
        (
            "某市政府网",
            "<div class='tip'><h2>温馨提示</h2><p>很抱歉，您访问的页面不存在或已被删除，请返回首页。</p></div>",
        ),
        ("招聘", "<div id='app'></div><noscript>Please enable JavaScript to run this application.</noscript>"),
        ("", ""),
    ],
)
def test_an_error_a_challenge_or_an_empty_frame_gives_nothing(title, body):
    assert article(body, f"<title>{title}</title>") == {}


def test_a_pdf_file_is_no_article():
    pdf = parse("https://example.org/2026/0304/a.pdf", b"%PDF-1.7\n" + b"1 0 obj, stream. " * 50)
    assert read_unaided(pdf, "body", {"title", "body"}) == {}


def test_a_title_selector_that_matches_nothing_leaves_the_page_without_a_title():
    recipe = compile_recipe(
        {"name": "n", "kind": "article", "start": "https://example.org/", "detail": {"fields": {"title": "h2.gone"}}}
    )
    row = read_detail(recipe, document(f"<h1>公交线路调整</h1><div>{TEXT}</div>", "<title>公交线路调整</title>"))
    assert row.fields | row.fallback == {"body": "\n".join(LINES)}


def test_json_ld_is_found_in_a_graph_with_raw_line_breaks_and_a_twice_escaped_text():
    script = """<script type="application/ld+json">{"@graph": [{"@type": "WebSite"}, {"@type": ["JobPosting"],
        "title": "R&amp;D
 lead", "datePosted": "2026-4-1", "validThrough": "2026-05-01", "hiringOrganization": "Acme",
        "description": "&amp;lt;p&amp;gt;One&amp;lt;/p&amp;gt;&amp;lt;p&amp;gt;Two&amp;lt;/p&amp;gt;",
        "jobLocation": [{"address": {"addressLocality": "Austin", "addressCountry": {"name": "US"}}}]}]};</script>"""
    assert job(script) == {
        "title": "R&D\n lead", "published_at": "2026-4-1", "expires_at": "2026-05-01", "company": "Acme",
        "description": "One\nTwo", "location": "Austin, US",
    }  # fmt: skip


def test_microdata_keeps_the_company_name_apart_from_the_title():
    assert job("""<div itemscope itemtype="http://schema.org/JobPosting">
        <p itemprop="hiringOrganization" itemscope><b itemprop="name">Acme</b></p><h1 itemprop="name">Fitter</h1>
        <meta itemprop="datePosted" content="2026-01-02">
        <div itemprop="description"><p>a &lt;b&gt;</p><p>c</p></div></div>
    """) == {"title": "Fitter", "company": "Acme", "published_at": "2026-01-02", "description": "a <b>\nc"}


@pytest.mark.parametrize(
    ("salary", "text"),
    [
        ({"currency": "CNY", "value": {"minValue": 8000, "maxValue": "12,000", "unitText": "MONTH"}},
         "CNY 8000-12000 per month"),
        ({"currency": "USD", "value": {"minValue": 50.0, "unitText": "HOUR"}}, "USD from 50 per hour"),
        ({"currency": "EUR", "maxValue": 9e4, "minValue": 0, "unitText": "Yearly"}, "EUR up to 90000 per year"),
        ({"currency": "GBP", "value": 12.5, "unitText": "HOUR"}, "GBP 12.5 per hour"),
        ({"currency": "", "value": {"unitText": ""}}, None),
        ({"currency": "USD", "value": {"value": 0}}, None),
        ("15-25K", "15-25K"),
    ],
)  # fmt: skip
def test_pay_is_handed_on_as_text(salary, text):
    assert read_posting({"baseSalary": salary}).get("salary") == text


NAMES = "title description baseSalary value minValue jobLocation address name skills experienceRequirements".split()
VALUES = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(NAMES), inner, max_size=4),
)


@given(st.dictionaries(st.sampled_from(NAMES), VALUES))
def test_a_posting_of_any_shape_gives_text_or_nothing(posting):
    found = job(f'<script type="application/ld+json">{json.dumps(posting | {"@type": "JobPosting"})}</script>')
    assert all(isinstance(value, str) for name, value in found.items() if name != "tags")


@given(
    st.lists(
        st.sampled_from(
            [
                *[
                    "<h1>",
                    "</h1>",
                    "<div>",
                    "</div>",
                    "<p>",
                    "<td>",
                    "<a>",
                    "</html>",
                    "<title>",
                    "</title>",
                    "2026-01-02",
                ],
                *LINES,
            ]
        )
    )
)
def test_any_soup_of_tags_gives_only_text_that_it_holds(pieces):
    found = read_unaided(parse("https://example.org/", "".join(pieces).encode()), "body", {"body"})
    assert set(found.get("body", "")) <= set("".join(pieces) + " \n")
