import pytest
from django.utils import timezone

from jobs.reading import read_job
from jobs.values.tags import read_tags


def read(*names, **raw):
    values = read_job(raw, timezone.localtime())
    return tuple(values[name] for name in names)


@pytest.mark.parametrize(
    ("text", "level"),
    [("本科及以上，硕士优先", "bachelor"), ("博士研究生", "doctor"), ("中专/中技", "secondary"), ("不限", "none"),
     ("Master's degree", "master"), ("经验不限", None), ("英语六级", None)],
)  # fmt: skip
def test_education_is_the_lowest_level_named(text, level):
    assert read("education", education=text) == (level,)


@pytest.mark.parametrize(
    ("text", "years"),
    [("2年", (2, None)), ("三年以上", (3, None)), ("1年以内", (0, 1)), ("5-7年经验", (5, 7)), ("4+ years", (4, None)),
     ("不限", (0, None)), ("应届", (0, 0)), ("2025年应届生", (0, 0)),
     ("3天/周 6个月", (None, None)), ("学历不限", (None, None))],
)  # fmt: skip
def test_experience_is_read_in_years(text, years):
    assert read("experience_min", "experience_max", experience=text) == years


@pytest.mark.parametrize("field", ["education", "experience"])
def test_education_and_experience_are_both_read_from_either_field(field):
    assert read("education", "experience_min", **{field: "3-5年硕士"}) == ("master", 3)


def test_a_bare_no_limit_speaks_only_for_its_own_field():
    assert read("education", "experience_min", experience="不限") == (None, 0)
    assert read("education", "experience_min", education="不限") == ("none", None)


@pytest.mark.parametrize(
    ("texts", "tags"),
    [
        (["双休 年终奖 14薪\n双休"], ["双休", "年终奖", "14薪"]),
        (["Spring Boot，C/C++,", "Java 开发"], ["Spring Boot", "C/C++", "Java 开发"]),
        (["['餐补', '班车']"], ["餐补", "班车"]),
        (["无"], []),
    ],
)
def test_tags_are_split_and_each_is_kept_once(texts, tags):
    assert read("tags", tags=texts) == (tags,)


@pytest.mark.parametrize(
    ("text", "heat"),
    [
        ("0", 0),
        ("1.994", 1994),
        ("1\u00a0994", 1994),
        ("9.97E+02", 997),
        ("1,204 views", 1204),
        ("浏览 1.2万", 12000),
        ("7/350", 350),
        ("置顶", None),
        ("12:30", None),
    ],
)
def test_heat_is_a_count(text, heat):
    assert read("heat", heat=text) == (heat,)


def test_unreadable_pay_keeps_its_text():
    assert read("salary_text", "salary_period", "monthly_pay", salary="Competitive") == ("Competitive", None, None)


def test_a_tag_keeps_no_space_from_inside_its_brackets():
    assert read_tags(["[ Java ], ' ', Go"]) == ["Java", "Go"]
