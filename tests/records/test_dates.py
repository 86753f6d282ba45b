from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from records.dates import read_date

ZONE = ZoneInfo("Asia/Shanghai")
NOW = datetime(2025, 1, 2, 9, 30, tzinfo=ZONE)


def read(text, **options):
    moment = read_date(text, NOW, **options)
    return moment and f"{moment.astimezone(ZONE):%Y-%m-%d %H:%M}"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("12-31", "2024-12-31 00:00"),
        ("01-02 08:15", "2025-01-02 08:15"),
        ("2月29日更新", "2024-02-29 00:00"),
        ("1-3年/本科/招2人/11-20发布", "2024-11-20 00:00"),
        ("发表于 2024-6-7 8:05:09", "2024-06-07 08:05"),
        ("２０２４年６月７日 下午3:20", "2024-06-07 15:20"),
        ("2009-05-11-23:59:59", "2009-05-11 23:59"),
        ("20240607", "2024-06-07 00:00"),
        ("2024-06-07T20:00:00.000Z", "2024-06-08 04:00"),
        ("2024-06-07 20:00:00 -0700", "2024-06-08 11:00"),
        ("Fri, 07 Jun 2024 20:00:00 GMT", "2024-06-08 04:00"),
        ("Fri Jun 07 00:00:00 UTC 2024", "2024-06-07 08:00"),
        ("发信站: 某站 (Fri Jun  7 20:52:50 2024), 站内", "2024-06-07 20:52"),
        ("Dec 30 21:05", "2024-12-30 21:05"),
        ("7th June 2024", "2024-06-07 00:00"),
        ("6/17/2024 2:05 PM", "2024-06-17 14:05"),
        ("17.06.2024", "2024-06-17 00:00"),
        ("1717718400", "2024-06-07 08:00"),
        ("1717718400000", "2024-06-07 08:00"),
        ("23:10:05\u2003", "2025-01-02 23:10"),
        ("昨天 18:00", "2025-01-01 18:00"),
        ("半小时前", "2025-01-02 09:00"),
        ("两个月前", "2024-11-02 09:30"),
        ("Posted 3 Days Ago", "2024-12-30 09:30"),
        ("Posted Today", "2025-01-02 00:00"),
        ("an hour ago", "2025-01-02 08:30"),
    ],
)
def test_a_date_is_read(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    "text",
    ["", "置顶", "2023-02-29", "13-45", "3-5年", "10-15K", "03/04/2024", "今日头条", "明天", "25:61", "13912345678",
     "2024-06", "9999年前", "2024-06-07" + "长" * 300],
)  # fmt: skip
def test_what_is_not_surely_a_date_is_null(text):
    assert read(text) is None


@pytest.mark.parametrize(
    ("text", "expected"),
    [("3月1日", "2025-03-01 23:59"), ("12-20截止", "2024-12-20 23:59"), ("剩余5天", "2025-01-07 09:30"),
     ("2025-02-01 17:00", "2025-02-01 17:00"), ("长期有效", None)],
)  # fmt: skip
def test_an_end_date_looks_ahead(text, expected):
    assert read(text, end=True) == expected


def test_a_date_with_no_zone_is_in_that_of_the_reading():
    assert read_date("2024-06-07", NOW) != read_date("2024-06-07", NOW.astimezone(UTC))


@given(
    st.datetimes(datetime(1990, 1, 1), datetime(2090, 1, 1), timezones=st.just(UTC)),  # noqa: DTZ001
    st.sampled_from(
        ["%Y-%m-%d %H:%M:%S", "%Y年%m月%d日 %H:%M:%S", "%a, %d %b %Y %H:%M:%S %z", "%b %d, %Y %I:%M:%S %p"]
    ),
)
def test_a_written_date_is_read_back(moment, layout):
    assert read_date(moment.strftime(layout), NOW.astimezone(UTC)) == moment.replace(microsecond=0)


@given(
    st.lists(st.sampled_from([*"0129-/:.+ 年月日天前半十后T", "2024", "29", "mar", "ago", "utc", "pm"])).map("".join),
    st.booleans(),
)
def test_any_text_gives_a_zoned_date_or_null(text, end):
    moment = read_date(text, NOW, end=end)
    assert moment is None or moment.utcoffset() is not None


def test_an_offset_with_a_fraction_of_a_second_is_no_zone():
    moment = read_date("2024-01-02T10:00:00+08:00.2", datetime.now().astimezone())
    assert moment.isoformat() == "2024-01-02T10:00:00+08:00"
