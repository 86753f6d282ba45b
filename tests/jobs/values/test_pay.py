import pytest
from hypothesis import given
from hypothesis import strategies as st

from jobs.values.pay import Pay, read_pay


@pytest.mark.parametrize(
    ("text", "pay"),
    [
        ("11-17K·15薪", ("CNY", "month", 11000, 17000, 15)),
        ("7千-1.3万", ("CNY", "month", 7000, 13000)),
        ("7000-1.3万", ("CNY", "month", 7000, 13000)),
        ("1万5-2万", ("CNY", "month", 15000, 20000)),
        ("['2.5千以下/月']", ("CNY", "month", None, 2500)),
        ("9000元/月以上", ("CNY", "month", 9000, None)),
        ("4-9万", ("CNY", "month", 40000, 90000)),
        ("9-16万", ("CNY", "year", 90000, 160000)),
        ("9-16万·13薪", ("CNY", "month", 90000, 160000, 13)),
        ("年薪３５万", ("CNY", "year", 350000, 350000)),
        ("底薪4500+提成", ("CNY", "month", 4500, 4500)),
        ("9-11k，餐补25元/天", ("CNY", "month", 9000, 11000)),
        ("180-220/天", ("CNY", "day", 180, 220)),
        ("CNY 8000-12000 per month", ("CNY", "month", 8000, 12000)),
        ("USD from 50 per hour", ("USD", "hour", 50, None)),
        ("EUR up to 90000 per year", ("EUR", "year", None, 90000)),
        ("$31.50/hr - $40/hr", ("USD", "hour", 31.5, 40)),
        ("$70K-$95K (Employer est.)", ("USD", "year", 70000, 95000)),
        ("$90,000 CAD", ("CAD", "year", 90000, 90000)),
        ("£41,000 per annum + 10% bonus", ("GBP", "year", 41000, 41000)),
        ("€45.000 – €60.000", ("EUR", "year", 45000, 60000)),
    ],
)
def test_pay_is_read(text, pay):
    assert read_pay(text) == Pay(*pay)


@pytest.mark.parametrize(
    "text",
    ["", "面议", "Competitive", "急聘", "-1", "0", "10-15", "500-999人", "3-5年", "2024-06-07", "13912345678", "9-3千",
     "$25", "注册资本500万", "13薪", "9" * 100_000],
    ids=lambda text: text[:12],
)  # fmt: skip
def test_what_is_not_pay_is_null(text):
    assert read_pay(text) is None


@pytest.mark.parametrize(
    ("text", "monthly"),
    [
        ("10-20K·15薪", 18750),
        ("24万/年", 20000),
        ("200元/天", 4350),
        ("50元/时", 8700),
        ("1000元/周", 4350),
        ("8千以上", 8000),
    ],
)
def test_monthly_pay_is_the_middle_of_the_range_brought_to_a_month(text, monthly):
    assert read_pay(text).monthly == monthly


@given(
    st.integers(1, 99),
    st.integers(0, 99),
    st.sampled_from([("{}-{}k", 1), ("{}千~{}千", 1), ("{}-{}万/月", 0.1), ("{}至{}元", 1000)]),
)
def test_a_written_range_is_read_back(low, more, spelling):
    layout, scale = spelling
    text = layout.format(f"{low * scale:g}", f"{(low + more) * scale:g}")
    assert read_pay(text) == Pay("CNY", "month", low * 1000, (low + more) * 1000)


@given(
    st.lists(st.sampled_from([*"0159.,- k千万元$/月年薪x+٣", "000", "13薪", "以上", "per day", "up to"])).map("".join)
)
def test_any_text_gives_an_ordered_range_or_null(text):
    pay = read_pay(text)
    assert pay is None or (pay.monthly >= 0 and (pay.min or 0) <= (pay.max or pay.min))
