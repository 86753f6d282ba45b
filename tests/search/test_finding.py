from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from records import outbox
from records.kinds import get_kind
from search import finding
from search.clauses import Not, any_of, groups_above, in_groups
from search.selection import mentions, select
from search.suggesting import suggest
from tests.search.stock import JOBS, every_group, facet, jobs, paid, stock, titles
from tests.support.records import add

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("engine")]


def test_chinese_matches_as_a_substring_and_latin_as_whole_words():
    names = ["Java开发", "JavaScript开发", "C++工程师", "C#工程师", "C语言", "ASP.NET", "大数据仓库", "3年以上"]
    stock(*({"title": name} for name in names))
    expected = {
        "java": [0], "ＪＡＶＡ开": [0], "c++": [2], "C#": [3], "c": [4], "c语": [4], ".net": [5], "net": [],
        "仓": [6], "库": [6], "据仓": [6], "大数据仓库": [6], "大据": [], "3年": [7], "开发 -java": [1],
    }  # fmt: skip
    assert {q: sorted(names.index(title) for title in titles(q=q)) for q in expected} == expected


def test_a_phrase_does_not_run_from_one_tag_or_column_into_the_next():
    stock({"title": "Spark", "company": "Flink", "tags": ["Spark", "Flink"]}, {"description": "Spark Flink"})
    assert titles(q='"spark flink"') == ["职位"]


def test_a_field_query_searches_that_field_alone():
    stock({"title": "甲", "company": "深圳腾讯"}, {"title": "乙", "description": "对接腾讯"})
    assert titles(q="company:腾讯") == ["甲"]
    assert titles(q="腾讯 -公司:腾讯") == ["乙"]


def test_title_matches_come_first_however_old():
    old = timezone.now() - timedelta(days=300)
    stock(
        {"title": "推荐算法", "published_at": old},
        {"title": "算法", "description": "推荐", "published_at": old + timedelta(1)},
        {"title": "会计", "description": "推荐算法 " * 9},
    )
    assert titles(q="算法 推荐") == ["推荐算法", "算法", "会计"]
    assert titles(q="算法 推荐", sort="date") == ["算法", "推荐算法", "会计"]


def test_pay_is_compared_within_one_currency_and_what_is_left_out_is_counted():
    stock(paid(9_000, title="低"), paid(20_000.5, title="高"), paid(30_000, "USD", title="美"), {"title": "面议"})
    results = finding.search(jobs(pay_min=10_000))
    assert (results.total, results.currency, results.without_pay, results.other_currency) == (1, "CNY", 1, 1)
    assert titles(pay_min=10_000, currency="usd") == ["美"]
    assert titles(sort="pay") == ["高", "低", "面议", "美"]
    assert facet("pay", jobs(pay="8-10k")) == {"8-10k": 1, "20-30k": 1}


def test_days_are_those_of_the_configured_zone():
    now = timezone.localtime()
    stock(
        {"title": "春节", "published_at": datetime(2024, 2, 9, 16, 30, tzinfo=UTC)},
        {"published_at": now},
        {"published_at": now - timedelta(days=3)},
    )
    assert titles(date_from="2024-02-10", date_to="2024-02-10") == ["春节"]
    assert facet("date", jobs(date="1d")) == {"1d": 1, "3d": 1, "7d": 2, "30d": 2}
    assert finding.count(jobs(date="7d")) == 2


def test_closed_jobs_are_hidden_unless_asked_for():
    stock({"title": "开"}, {"title": "关", "closed_at": timezone.now()})
    assert [titles(closed=closed) for closed in ("", "only", "include")] == [["开"], ["关"], ["关", "开"]]


def test_copies_count_once_and_match_the_source_of_any():
    (first,) = stock({"source": "a"})
    stock({"source": "b", "group": first, "duplicate_of": first})
    assert [record.id for record in finding.search(jobs(source="b")).records] == [first]
    assert (finding.count(jobs()), facet("source", jobs())) == (1, {"a": 1, "b": 1})


def test_counts_are_exact_among_many_values_and_a_rare_choice_is_listed():
    # Each commit is a segment, and 乙 is too rare in the second for that one to offer it.
    stock(*[{"company": "乙"}] * 9, {"company": "丙"})
    stock({"company": "乙"}, *({"company": f"公司{number // 2}"} for number in range(700)))
    assert next(iter(facet("company", jobs()).items())) == ("乙", 10)
    assert facet("company", jobs(company=["丙", "无"])).items() >= {("丙", 1), ("无", 0)}


def test_with_demands_a_value_beside_those_chosen():
    stock({"title": "都有", "tags": ["双休", "餐补"]}, {"tags": ["双休"]}, {"tags": ["餐补"]})
    assert titles(tag="双休", **{"with": "tag:餐补"}) == ["都有"]


def test_standing_lists_narrow_a_search():
    stock({"title": "外包测试"}, {"title": "会计", "company": "甲销售"}, {"title": "销售"})
    assert finding.count(jobs().narrowed(Not(mentions(["外包"])), Not(mentions(["销售"], "company")))) == 1
    assert finding.count(jobs().narrowed(Not(mentions([])))) == 3


def test_ten_thousand_and_fifty_matches_are_all_counted_paged_and_exported():
    ids = stock(*({"city": "北京" if number % 2 else "上海"} for number in range(10_050)))
    assert finding.search(jobs(q="职位")).total == 10_050
    for page in (1, 333, 334, 335, 336, 1_000_000):
        assert finding.search(jobs(q="职位", page=page)).groups == ids[::-1][30 * (page - 1) : 30 * page]
    assert every_group() == ids
    assert finding.newest_group(JOBS) == ids[-1]

    read = {*ids[:10_000:2], *range(ids[-1] + 1, ids[-1] + 95_001)}
    unread = jobs().narrowed(groups_above(ids[49]), Not(in_groups(read)))
    assert (finding.count(unread), facet("city", unread)) == (5_025, {"北京": 5_000, "上海": 25})
    assert finding.count(jobs().narrowed(in_groups(read))) == 5_000


@pytest.mark.parametrize("stride", [1, 2, 3, 4, 5])
def test_a_walk_in_steps_of_any_length_meets_each_match_once(monkeypatch, stride):
    monkeypatch.setattr(finding, "longest_stride", lambda: stride)
    ids = stock(*({"city": "北京" if number % 2 else "上海"} for number in range(8)))
    assert finding.matching_groups(jobs(city="上海")) == ids[::2]


def test_empty_marks_and_a_watermark_of_nought_keep_their_meaning():
    stock({}, {})
    no_marks, from_the_start = in_groups([]), groups_above(0)
    clauses = [no_marks, Not(no_marks), from_the_start, Not(from_the_start), any_of(no_marks, Not(no_marks))]
    assert [finding.count(jobs().narrowed(clause)) for clause in clauses] == [0, 2, 2, 0, 2]


def test_odd_input_finds_nothing_rather_than_failing():
    stock({"company": "长" * 20_000, "description": "x" * 40_000})
    assert finding.count(jobs(company="长" * 20_000)) == 1
    long = "".join(map(chr, range(0x4E00, 0x4E00 + 1000)))
    for odd in ({"city": "\0"}, {"city": "\udc80"}, {"q": long}, {"pay_min": "1e300"}, {"date_to": "1-1-1"}):
        assert finding.search(jobs(**odd)).total == 0
    assert finding.groups_after(jobs(), 10**30, 10) == []


def test_private_numbers_in_letters_cannot_be_found():
    add("letter", {"title": "请回电13812345678", "question": "身份证110105199003074477", "reply": "已联系13987654321"})
    letters = get_kind("letter")
    found = [
        q
        for q in ("回电", "13812345678", "110105199003074477", "13987654321")
        if finding.count(select(letters, {"q": q}))
    ]
    assert found == ["回电"]
    assert [suggestion.text for suggestion in suggest(letters, "138")] == ["请回电138****5678"]
    assert suggest(letters, "1381") == []


def test_letters_are_counted_by_whether_they_were_answered():
    add(
        "letter",
        {"title": "甲", "published_at": "2020-01-01", "replied_at": "2020-01-04", "reply": "好"},
        {"title": "乙"},
    )
    outbox.drain()
    assert facet("answered", select(get_kind("letter"), {"answered": "no"})) == {"yes": 1, "no": 1}
    assert finding.count(select(get_kind("letter"), {"wait_min": 3, "wait_max": 3})) == 1


def test_suggestions_hold_what_was_typed():
    stock(
        *[{"title": "高级Java开发", "tags": ["Java", "双休"]}] * 2,
        {"company": "深圳腾讯"},
        {"title": "Java 关", "closed_at": timezone.now()},
    )
    assert [(s.text, s.facet, s.count) for s in suggest(JOBS, "ja")] == [
        ("高级Java开发", "title", 2),
        ("Java", "tag", 2),
    ]
    assert [s.text for s in suggest(JOBS, "腾")] == ["深圳腾讯"]
    assert suggest(JOBS, "*") == []


def test_the_last_collected_come_first_whatever_their_dates():
    days = {"甲": 2, "乙": 3, "丙": 1}
    stock(*({"title": name, "published_at": datetime(2024, 3, day, tzinfo=UTC)} for name, day in days.items()))
    assert titles(sort="added") == ["丙", "乙", "甲"]
