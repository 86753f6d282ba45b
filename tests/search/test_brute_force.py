"""Random searches, against answers worked out from the rows with no part of the product."""

import random
import re
from collections import Counter
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest

from records import outbox
from search import figures, finding
from tests.search.stock import JOBS, every_group, jobs, stock

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("engine")]

HAN = "数据算法仓库"
LATIN = ["java", "javascript", "c", "c++", "c#", ".net", "go"]
VALUES = {"city": ["北京", "上海", "杭州"], "education": ["college", "master"], "source": ["a", "b", "c"]}
TAGS = ["双休", "餐补", "Go"]


def some_text(rng, pieces):
    def piece():
        return "".join(rng.choices(HAN, k=rng.randint(1, 5))) + rng.choice(
            ["", "", "，", "\n", rng.choice(LATIN).upper()]
        )

    return "".join(piece() for _ in range(pieces))


def some_job(rng):
    pay = rng.choice([None, rng.randrange(1, 40) * 1000 / 3])
    return {
        "title": some_text(rng, 2),
        "company": some_text(rng, 1),
        "description": some_text(rng, 6),
        "tags": rng.sample(TAGS, rng.randint(0, 2)),
        "monthly_pay": pay,
        "salary_currency": pay and rng.choice(["CNY", "CNY", "CNY", "USD"]),
        "published_at": rng.choice([None, datetime(2024, 1, 1, tzinfo=UTC) + timedelta(rng.randrange(30))]),
        "source": rng.choice(VALUES["source"]),
        **{name: rng.choice([None, *VALUES[name]]) for name in ("city", "education")},
    }


def some_term(rng):
    han = "".join(rng.choices(HAN, k=rng.randint(1, 3)))
    word = rng.choice([han, han, rng.choice(LATIN), rng.choice(HAN) + rng.choice(LATIN), rng.choice(LATIN) + han[:2]])
    return rng.random() < 0.25, rng.choice([None, None, "title", "company"]), word


def has(job, column, word):
    text = job[column] if column else "\n".join([job["title"], job["company"], *job["tags"], job["description"]])
    pattern = re.sub(r"(?<=[a-z+#])(?=[一-鿿])|(?<=[一-鿿])(?=[a-z\\])", "，?", re.escape(word))
    before, after = "(?<![a-z])" * word[0].isascii(), "(?![a-z+#])" * word[-1].isascii()
    return bool(re.search(before + pattern + after, text.lower()))


def values_of(job, name):
    return job["tags"] if name == "tag" else [job[name]] if job[name] else []


def keeps(job, demands, choices, least):
    return (
        all(any(has(job, column, word) != excluded for excluded, column, word in terms) for terms in demands)
        and all(set(values_of(job, name)) & set(values) for name, values in choices.items())
        and (least is None or (job["salary_currency"] == "CNY" and job["monthly_pay"] >= least))
    )


@pytest.fixture
def rows():
    rng, rows = random.Random(1), {}
    for _ in range(3):
        batch = [some_job(rng) for _ in range(100)]
        rows.update(zip(stock(*batch), batch, strict=True))
    # Deleted entries stay in their segments for a while, and must not be counted.
    gone = rng.sample(list(rows), 20)
    JOBS.model.objects.filter(id__in=gone).delete()
    outbox.drain()
    return {id_: job for id_, job in rows.items() if id_ not in gone}


def test_totals_results_order_and_facets_equal_brute_force(rows):
    rng, nonempty = random.Random(2), 0
    for _ in range(150):
        demands = [[some_term(rng) for _ in range(rng.choice([1, 1, 2]))] for _ in range(rng.randint(0, 2))]
        options = VALUES | {"tag": TAGS}
        choices = {
            name: rng.sample(values, rng.randint(1, 2)) for name, values in options.items() if rng.random() < 0.2
        }
        least = rng.choice([None, None, 5000])
        q = " ".join(
            " OR ".join(f"{'-' * excluded}{f'{column}:' if column else ''}{word}" for excluded, column, word in terms)
            for terms in demands
        )
        selection = jobs(q=q, pay_min=least, sort=rng.choice(["relevance", "date", "pay"]), **choices)
        wanted = [id_ for id_, job in rows.items() if keeps(job, demands, choices, least)]
        results = finding.search(selection, size=300)
        assert results.total == len(wanted), q
        assert sorted(results.groups) == every_group(selection) == wanted, q
        for name in options:
            others = {other: values for other, values in choices.items() if other != name}
            counts = Counter(
                v for job in rows.values() if keeps(job, demands, others, least) for v in values_of(job, name)
            )
            assert {entry.value: entry.count for entry in results.facets[name] if entry.count} == counts, q
        found = [rows[group] for group in results.groups]
        ranks = {
            "date": [job["published_at"].timestamp() if job["published_at"] else 0 for job in found],
            "pay": [job["monthly_pay"] if job["salary_currency"] == "CNY" else 0 for job in found],
        }.get(selection.sort, [])
        assert ranks == sorted(ranks, reverse=True)
        nonempty += bool(wanted)
    assert nonempty > 100


def test_pages_of_any_size_make_up_the_same_order(rows):
    for parameters in ({"q": "数据 算"}, {"sort": "pay"}, {"sort": "date"}):
        whole = finding.search(jobs(**parameters), size=300).groups
        pages = [finding.search(jobs(**parameters, page=page), size=17, facets=False).groups for page in range(1, 19)]
        assert [group for page in pages for group in page] == whole


@pytest.mark.parametrize("most_buckets", [figures.MOST_BUCKETS, 20])
def test_figures_equal_brute_force_also_when_asked_in_parts(rows, monkeypatch, most_buckets):
    monkeypatch.setattr(figures, "MOST_BUCKETS", most_buckets)
    wanted = [job for job in rows.values() if has(job, None, "仓") and job["city"]]
    assert figures.counts(jobs(q="仓"), "city", "tag") == Counter((j["city"], tag) for j in wanted for tag in j["tags"])
    spreads = figures.spreads(jobs(q="仓"), "pay", "city")
    for city in VALUES["city"]:
        pay = [job["monthly_pay"] for job in wanted if job["city"] == city and job["salary_currency"] == "CNY"]
        spread, percents = spreads[city,], [0, 25, 50, 75, 90, 100]
        assert (spread.count, spread.mean) == (len(pay), pytest.approx(np.mean(pay)))
        assert [spread.percentile(percent) for percent in percents] == pytest.approx(np.percentile(pay, percents))
    assert figures.counts(jobs(), "pay") == {
        (entry.value,): entry.count for entry in finding.search(jobs()).facets["pay"]
    }
