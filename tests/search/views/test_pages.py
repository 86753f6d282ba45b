import csv
import io

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from records import outbox
from records.kinds import get_kind
from records.lifecycle import set_closed
from tests.support.boards import Board, crawl
from tests.support.installation import free_port
from tests.support.readers import Reader, job, repost, texts
from tests.support.records import add

pytestmark = pytest.mark.django_db
TEXT = "负责推荐系统的算法研发，参与模型的训练、评估与上线，和产品同事一起持续改进线上效果。" * 3
LETTER = {
    "url": "https://letters.example/1", "title": "路灯不亮", "published_at": "2024-03-01", "sender": "王先生",
    "question": "请回电13812345678。", "agency": ["市政处", "街道办"], "replied_at": ["2024-03-04", "2024-03-11"],
    "reply": ["已转交。", "已经更换灯泡。"],
}  # fmt: skip


@pytest.fixture
def jobs():
    return add(
        "job",
        job("算法工程师", location="北京-海淀区", salary="20-30k", experience="3-5年", description=TEXT, heat="1200"),
        job("会计", location="上海", salary="6-8k", description="会用算法做账"),
        job("司机", location="上海", salary="面议", extra={"items": "C1 驾照"}),
    )


def test_a_result_shows_what_a_reader_scans_for(reader, jobs):
    for board in ("one", "two"):
        add("job", repost(jobs[0], f"{board}.example"), source=board)
    page = reader.look(q="算法")
    first, second = texts(page, ".result")
    for part in (
        "算法工程师",
        "20-30k",
        "北京 海淀区",
        "3–5 years",
        "collected today",
        "also on 2 sites",
        "heat 1,200",
    ):
        assert part in first
    assert second.startswith("会计")
    assert set(texts(page, ".snippet mark")) == {"算法"}


def test_a_choice_is_a_chip_that_removes_only_itself(reader, jobs):
    page = reader.look(city=["上海", "北京"], pay_min="7k", q="算法")
    assert texts(page, ".chip") == ["Remove City: 上海 ×", "Remove City: 北京 ×", "Remove Monthly pay: ≥ 7000 ×"]
    assert reader.titles("/jobs/" + page.css(".chip::attr(href)").get()) == ["算法工程师"]


def test_the_form_carries_filters_that_have_no_control(reader, jobs):
    hidden = reader.look(title="会计", show="unread", page="1").css("[type=hidden][form=filters]")
    assert {field.attrib["name"]: field.attrib["value"] for field in hidden} == {"title": "会计", "show": "unread"}


def test_a_pay_filter_says_how_many_state_no_pay(reader, jobs):
    assert texts(reader.look(pay_min=1), ".notes") == ["1 left out for stating no pay."]


def test_an_empty_result_says_what_to_loosen_and_what_that_gives(reader, jobs):
    page = reader.look(q="司机", city="北京", education="")
    assert texts(page, ".empty a") == ["Remove the filter “City” 1", "Search without “司机” 1"]
    assert reader.titles("/jobs/" + page.css(".empty a::attr(href)").get()) == ["司机"]


def test_when_no_one_filter_is_to_blame_the_words_are_offered_alone(reader, jobs):
    assert texts(reader.look(q="司机 飞行员", city="深圳"), ".empty a") == ["Search for “司机” alone 1"]


def test_an_empty_installation_says_so(reader):
    assert texts(reader.look("/articles/"), ".empty h2") == ["Nothing has been collected yet"]


def test_a_bad_parameter_is_named_and_can_be_dropped(reader, jobs):
    page = reader.look(q="会计", pay_min="lots", status=400)
    assert "pay_min" in texts(page, ".empty p")[0]
    assert reader.titles(page.css(".empty a::attr(href)").get()) == ["会计"]


def test_a_page_past_the_end_leads_to_the_last(reader, jobs):
    assert reader.get("/jobs/?page=9").url == "/jobs/?page=1"


def test_collected_markup_stays_text(reader):
    (record,) = add("job", job("x", company='"><i>co</i>', extra={"<i>": "<i>"}) | {"title": "机密<i>标题</i>"})
    for path in ("/jobs/?q=机密 <i>", f"/jobs/{record.id}/"):
        page = reader.look(path)
        assert "<i>标题</i>" in texts(page, "main")[0]
        assert not page.css("i")


def test_a_record_shows_its_source_further_fields_and_copies(reader, jobs):
    add("job", repost(jobs[0]), source="other board")
    page = reader.look(f"/jobs/{jobs[0].id}/")
    assert page.css(".actions a::attr(href)").get() == jobs[0].url
    assert texts(page, ".copies .facts") == ["other board Same title and nearly the same text"]
    assert texts(reader.look(f"/jobs/{jobs[2].id}/"), "section dl") == ["itemsC1 驾照"]
    reader.look("/jobs/999/", status=404)


def test_only_an_admin_is_led_to_the_admin_and_the_fetched_page(reader, web):
    crawl(Board(web, count=1).recipe())
    admin = Reader("admin", is_staff=True, is_superuser=True)
    links = admin.look("/jobs/1/").css(".record a[href^='/admin/']::attr(href)").getall()
    assert [admin.get(link).status_code for link in links] == [200, 200]
    assert not reader.look("/jobs/1/").css("a[href^='/admin/']")


def test_a_letter_reads_as_a_question_with_replies_and_days_waited(reader):
    (letter,) = add("letter", LETTER)
    assert texts(reader.look(f"/letters/{letter.id}/"), ".reply") == [
        "Reply from 市政处 2024-03-04 after 3 days 已转交。",
        "Reply from 街道办 2024-03-11 after 10 days 已经更换灯泡。",
    ]
    page = reader.look("/letters/", q="灯泡")
    assert (texts(page, ".headline > .badge"), texts(page, ".snippet mark")) == (["Answered in 3 days"], ["灯泡"])


@pytest.mark.parametrize("path", ["/letters/1/", "/api/letters", "/api/letters/1", "/letters/download.csv"])
def test_numbers_in_letters_are_masked_unless_an_admin_asks(reader, path):
    add("letter", LETTER)
    admin = Reader("admin", is_staff=True, is_superuser=True)
    assert b"138****5678" in admin.get(path).getvalue()
    assert b"13812345678" in admin.get(path, {"unmasked": 1}).getvalue()
    assert reader.get(path, {"unmasked": 1}).status_code in (400, 403)
    assert b"13812345678" not in admin.get("/letters/").content


def test_a_download_holds_just_what_the_page_counts(reader, jobs):
    reader.mark(jobs[2], hidden=True)
    link = reader.look(city="上海").css("a[href*='download.csv']::attr(href)").get()
    rows = csv.DictReader(io.StringIO(reader.get(link).getvalue().decode("utf-8-sig")))
    assert [row["title"] for row in rows] == ["会计"]
    assert reader.get("/jobs/download.doc").status_code == 400


def test_closed_jobs_are_offered_when_nothing_open_matches(reader, jobs):
    set_closed(get_kind("job"), [jobs[1].id], timezone.now())
    outbox.drain()
    assert "Show both open and closed 1" in texts(reader.look(q="会计"), ".empty a")
    assert texts(reader.look(q="会计", closed="include"), ".result h2") == ["会计 Closed"]


def test_search_says_it_is_unavailable_while_the_engine_is_down(reader, jobs, settings):
    settings.ELASTICSEARCH_URL = f"http://127.0.0.1:{free_port()}"
    assert texts(reader.look(status=503), "h1") == ["Search is unavailable"]
    assert reader.get("/api/jobs").status_code == 503
    assert texts(reader.look(f"/jobs/{jobs[1].id}/"), "h1") == ["会计"]


@pytest.mark.parametrize(("path", "queries"), [("/jobs/", 12), ("/jobs/?show=unread&q=职位", 12), ("/api/jobs", 3)])
def test_query_counts_do_not_grow_with_the_results(reader, path, queries):
    counts = []
    for numbers in (range(2), range(2, 40)):
        records = add("job", *(job(f"职位{number}", description=TEXT) for number in numbers))
        add("job", *map(repost, records), source="other")
        reader.mark(records[0], starred=True)
        reader.save(f"q=职位&pay_min={numbers[0]}")
        reader.get(path)
        with CaptureQueriesContext(connection) as made:
            reader.get(path)
        counts.append(len(made))
    assert counts == [queries, queries]
