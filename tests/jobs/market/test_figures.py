"""Every chart of the market page, against a plain computation."""

from collections import Counter, defaultdict
from datetime import timedelta
from statistics import mean

import numpy as np
import pytest
from django.utils import timezone

from tests.search.stock import paid, stock
from tests.support.charts import Dashboard, days_ago, stock_market

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("engine")]

SINCE, UNTIL = days_ago(8), days_ago(2)
SEARCHES = {
    "everything": ({}, lambda job: True),
    "words": ({"q": "数据 OR 算法", "closed": "include"}, lambda job: "销售" not in job["title"]),
    "lists": (
        {"tag": ["双休", "Go"], "skill": "Java", "city": ["北京", "上海"]},
        lambda job: {"双休", "Go"} & {*job["tags"]} and "Java" in job["skills"] and job["city"] in ("北京", "上海"),
    ),
    "ranges": (
        {"pay_min": 10_000, "currency": "USD", "date_from": SINCE.date(), "date_to": UNTIL.date(), "per": "week"},
        lambda job: (
            job["salary_currency"] == "USD"
            and job["monthly_pay"] >= 10_000
            and job["published_at"]
            and SINCE.date() <= job["published_at"].date() <= UNTIL.date()
        ),
    ),
}
EDUCATION = {"College": ["college"], "Bachelor": ["bachelor"], "Master": ["master"]}
EXPERIENCE = {"None needed": [0], "1–2 years": [1, 2], "3–4 years": [3], "5–9 years": [7], "10 years or more": [12]}


def ranked(values):
    return dict(sorted(Counter(filter(None, values)).items(), key=lambda pair: (-pair[1], pair[0])))


def quartiles(jobs):
    amounts = [job["monthly_pay"] for job in jobs]
    return [len(amounts), *(np.percentile(amounts, [25, 50, 75]) if amounts else [None] * 3)]


def check_counts(board, jobs):
    for name, column in {"cities": "city", "employers": "company", "tags": "tags"}.items():
        stated = [job[column] for job in jobs if job[column]]
        counts = ranked([tag for tags in stated for tag in tags] if column == "tags" else stated)
        board.check(name, {value: [count, count / len(stated)] for value, count in counts.items()})
        assert f"Records: {len(stated)}." in board.basis(name)
        assert len(stated) == len(jobs) or f"Left out: {len(jobs) - len(stated)} with no" in board.basis(name)


def check_pay(board, jobs, currency):
    stating = [job for job in jobs if job["salary_currency"] == currency]
    cities = {city: [city] for city in ranked(job["city"] for job in stating)}
    for name, column, groups in [
        ("city-pay", "city", cities),
        ("education-pay", "education", EDUCATION),
        ("experience-pay", "experience_min", EXPERIENCE),
    ]:
        parts = {label: [job for job in stating if job[column] in values] for label, values in groups.items()}
        board.check(name, {label: quartiles(part) for label, part in parts.items() if part})
        assert f"Records: {sum(map(len, parts.values()))}." in board.basis(name)
    skills = ranked(skill for job in jobs for skill in job["skills"])
    board.check("skills", {s: [n, *quartiles(job for job in stating if s in job["skills"])] for s, n in skills.items()})
    best = {}
    for city in cities:
        titles = defaultdict(list)
        for job in (job for job in stating if job["city"] == city):
            titles[job["title"]].append(job["monthly_pay"])
        for title in sorted(titles, key=lambda title: (-round(mean(titles[title]), 2), title))[:10]:
            best[city, title] = [len(titles[title]), mean(titles[title])]
    board.check("best-paid", best, labels=2)
    assert board.figures[f"Median monthly pay, {currency}"] == f"{quartiles(stating)[2]:,.0f}"


def check_history(board, jobs, weekly):
    lives = [
        (job["published_at"].date(), job["closed_at"] and max(job["closed_at"], job["published_at"]).date())
        for job in jobs
        if job["published_at"]
    ]
    days = [day for life in lives for day in life if day]
    start, changes, still_open = min(days) - timedelta(min(days).weekday() * weekly), {}, {}
    while start <= max(days):
        end = min(start + timedelta(6 * weekly), timezone.localdate())
        changes[str(start)] = [
            sum(bool(life[side]) and start <= life[side] <= end for life in lives) for side in (0, 1)
        ]
        still_open[str(start)] = [sum(born <= end and not (closed and closed <= end) for born, closed in lives)]
        start = end + timedelta(1)
    board.check("new-and-closed", changes)
    board.check("open", still_open)
    assert f"Records: {len(lives)}." in board.basis("open")


@pytest.mark.parametrize("search", SEARCHES)
def test_each_chart_equals_a_plain_computation_and_each_bar_opens_its_records(reader, search):
    parameters, matches = SEARCHES[search]
    ever = list(filter(matches, stock_market()))
    jobs = [job for job in ever if "closed" in parameters or not job["closed_at"]]
    board = Dashboard(reader, "jobs", **parameters)
    assert next(iter(board.figures.values())) == str(len(jobs))
    check_counts(board, jobs)
    check_pay(board, jobs, parameters.get("currency", "CNY"))
    check_history(board, ever, weekly="per" in parameters)
    board.check_links()


def test_unstated_pay_and_other_currencies_are_left_out_and_counted(reader):
    stock(
        *[paid(9000, city="北京")] * 10, paid(1, "USD", city="北京"), {"city": "北京"}, paid(500), paid(7, city="上海")
    )
    board = Dashboard(reader, "jobs")
    board.check("city-pay", {"北京": [10, 9000, 9000, 9000], "上海": [1, 7, 7, 7]})
    assert board.basis("city-pay") == (
        "Records: 11. Left out: 1 with no pay; 1 paid in another currency; 1 with no city. Show pay in USD. "
        "* Rests on fewer than 10 records."
    )
    assert board.page.css("#chart-city-pay .drawing a text.ink::text").getall() == ["北京", "上海 *"]


def test_a_search_with_no_pay_in_the_usual_currency_shows_its_own(reader):
    stock(paid(9000, city="北京"), paid(8000, city="北京"), paid(5000, "USD", city="Boston"))
    board = Dashboard(reader, "jobs", city="Boston")
    assert board.figures["Median monthly pay, USD"] == "5,000"
    board.check_links()
