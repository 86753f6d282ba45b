from datetime import date

import pytest

from records.errors import UserError
from records.tables.importing import Unclear
from tests.records.tables.support import HEADER, ROWS, TEXT, TITLES, read, values

PAY = "salary_currency", "salary_period", "salary_min", "salary_max"
NEEDS = "education", "experience_min", "experience_max"


@pytest.mark.parametrize(
    "header",
    [
        "岗位名称,企业名称,薪酬范围,所在城市,详情页链接",
        "jobName,companyFullName,provideSalary,workCity,jobHref",
        "JOB_TITLE,Company Name,Salary (est.),job-location,URL",
        "字段1,字段2,字段3,字段4,字段5",
        "zwmc,gsmc,zwyx,gzdd,zwlj",
        "职位,职位,地址,学历,地址",
    ],
)
def test_columns_are_known_by_header_or_else_by_content(header):
    wanted = "title", "salary_min", "city", "url"
    assert values([header.split(","), *ROWS], *wanted) == values([HEADER, *ROWS], *wanted)


def test_two_columns_with_one_name_are_each_judged_by_content():
    rows = [["地址", "岗位", "地址"], *([row[4], row[0], row[3]] for row in ROWS)]
    assert values(rows, "url", "city")[0] == ("https://jobs.example.com/1", "北京")


def test_unknown_columns_are_kept_and_not_taken_for_fields():
    extra = {"关键词": "工程师", "公司规模": "50-150人", "年龄要求": "不限", "公司介绍": TEXT, "成立时间": "2010-01-01"}
    rows = [["序号", *extra, "岗位名称"], *([n, *extra.values(), title] for n, title in enumerate(TITLES, 1))]
    found = values(rows, "title", "extra", "description", "salary_min", "published_at", *NEEDS)
    assert found[1] == ("会计", extra, *[None] * 6)


def test_printed_lists_and_placeholders_are_read_as_a_person_would():
    rows = [
        ["职位", "学历", "公司", "薪资", "标签", "备注"],
        ["['会计']", "['本科']", "nan", "-1", "['双休', '五险一金']", "..."],
        ["[急聘]出纳", "[]", "NULL", "N/A", "", '="007"'],
    ]
    assert values(rows, "title", "education", "company", "salary_text", "tags", "extra") == [
        ("会计", "bachelor", None, None, ["双休", "五险一金"], {}),
        ("[急聘]出纳", None, None, None, [], {"备注": "007"}),
    ]


@pytest.mark.parametrize(
    ("cells", "pay"),
    [
        ({"最低薪资": "8000", "最高薪资": "1.2E+04"}, ("CNY", "month", 8000, 12000)),
        ({"薪资下限(K)": "8", "薪资上限(K)": "12.0"}, ("CNY", "month", 8000, 12000)),
        ({"最低年薪（万）": "6", "最高年薪（万）": "9"}, ("CNY", "year", 60000, 90000)),
        ({"salaryMin": "8k", "salaryMax": "12k"}, ("CNY", "month", 8000, 12000)),
        ({"min_salary": "8000", "max_salary": "0"}, ("CNY", "month", 8000, None)),
        ({"min_amount": "40", "max_amount": "55", "interval": "hourly", "currency": "USD"}, ("USD", "hour", 40, 55)),
        ({"日薪": "200-300"}, ("CNY", "day", 200, 300)),
        ({"薪资": "2-3万", "最低薪资": "2", "最高薪资": "3"}, ("CNY", "month", 20000, 30000)),
        ({"最低薪资": "8", "最高薪资": "12"}, (None, None, None, None)),
    ],
)
def test_pay_in_several_columns_is_put_together(cells, pay):
    assert values([["title", *cells], ["会计", *cells.values()]], *PAY) == [pay]


@pytest.mark.parametrize("header", ["学历经验", "要求", "info"])
@pytest.mark.parametrize("cell", ["1-3年本科", "经验1-3年 / 本科", "1-3年经验|本科|招2人"])
def test_education_and_experience_in_one_cell_are_both_read(header, cell):
    assert values([["职位", header], ["会计", cell]], *NEEDS) == [("bachelor", 1, 3)]


def test_a_cell_of_many_facts_fills_the_fields_that_have_no_column():
    cell = "上海-浦东新区 | 3-4年经验 | 大专 | 招2人 | 03-01发布"
    (job,), _ = read([["职位", "招聘信息"], ["会计", cell]])
    assert (job["city"], job["education"], job["experience_min"]) == ("上海", "college", 3)
    assert (job["published_at"].date(), job["extra"]) == (date(2024, 3, 1), {"招聘信息": cell})


def test_a_place_and_a_description_may_each_take_two_columns():
    more = "任职要求：" + "熟悉会计准则，能独立完成月度结账；" * 4
    rows = [["职位", "区域", "城市", "岗位职责", "任职要求"], ["会计", "朝阳区", "长春", f"<p>{TEXT}</p>", more]]
    assert values(rows, "city", "district", "description") == [("长春", "朝阳区", f"{TEXT}\n{more}")]


def test_relative_dates_count_from_the_rows_crawl_time_else_from_the_given_one():
    rows = [["职位", "发布时间", "采集时间"], ["会计", "昨天", "2023-06-02 08:00:00"], ["出纳", "昨天", ""]]
    assert [day.date() for day in values(rows, "published_at")] == [date(2023, 6, 1), date(2024, 3, 14)]


@pytest.mark.parametrize(("other", "month"), [("25/03/2023", 4), ("03/25/2023", 3), ("05/06/2023", None)])
def test_the_order_of_day_and_month_comes_from_the_column_or_stays_unknown(other, month):
    day = values([["title", "date"], ["会计", "03/04/2023"], ["出纳", other]], "published_at")[0]
    assert (day and day.month) == month


def test_a_table_without_a_header_needs_a_map_and_then_loses_no_row():
    with pytest.raises(Unclear, match="no header"):
        read(ROWS)
    for choose in ("1=title", "title,company,,location", "title=1"):
        assert values(ROWS, "title", "salary_min", choose=choose)[0] == ("数据工程师", 15000)


def test_a_map_overrides_and_names_its_mistakes():
    assert values([HEADER, *ROWS], "company", "extra", choose="公司名称=extra,3=skip")[1] == (
        None,
        {"公司名称": ROWS[1][1]},
    )
    for choose, message in [("9=title", "no column '9'"), ("1=name", "no field 'name'"), ("title,title", "More than")]:
        with pytest.raises(UserError, match=message):
            read([HEADER, *ROWS], choose=choose)


def test_a_table_with_no_title_is_unclear():
    with pytest.raises(Unclear, match="title"):
        read([["甲", "乙"], ["1", "2"]])


@pytest.mark.parametrize("link", ["https://x.example.com/search?q=all", "https://x.example.com/company/{}/"])
def test_links_to_a_search_or_a_company_are_not_the_address(link):
    records, _ = read([["职位", "url"], *([title, link.format(n)] for n, title in enumerate(TITLES))])
    assert {record["url"] for record in records} == {None}
    assert len({record["key"] for record in records}) == 3
    assert records[0]["extra"] == {"url": link.format(0)}


def test_a_few_rows_under_one_link_stay_apart_wherever_they_are():
    rows = [[f"岗位{n}", f"公司{n}", f"https://x.example.com/{n}"] for n in range(1500)]
    rows[1400][2] = rows[1450][2] = "https://x.example.com/careers"
    rows[3][2], rows[4][2] = "https://x.example.com/jobs#3", "https://x.example.com/jobs#4"
    found = values([["职位", "公司", "链接"], *rows], "key", "url")
    assert len({key for key, _ in found}) == 1500
    assert sum(url is None for _, url in found) == 3


def test_an_edited_row_keeps_its_address():
    edits = [["高级数据工程师", *ROWS[0][1:]], [*ROWS[1][:2], "7-9千", *ROWS[1][3:]]]
    assert values([HEADER, *ROWS, *edits], "url") == [row[4] for row in (*ROWS, *edits)]


@pytest.mark.parametrize(
    "header",
    ["信件标题,来信人,来信时间,来信内容,答复单位,答复时间,答复内容", "title,user,date,content,dept,replyDate,answer"],
)
def test_letters_have_their_own_columns(header):
    row = ["路灯不亮", "王先生", "2024-03-01", "请尽快维修。", "城市管理委", "2024-03-04", "已修复。"]
    (letter,), _ = read([header.split(","), row], kind="letter")
    assert [letter[name] for name in ("sender", "question", "agency", "reply")] == [row[1], row[3], row[4], row[6]]
    assert (letter["published_at"].day, letter["replied_at"].day) == (1, 4)


def test_articles_have_their_own_columns():
    assert values([["a", "b"], ["地铁新线今日开通运营", TEXT]], "title", "body", kind="article") == [
        ("地铁新线今日开通运营", TEXT)
    ]
