"""Reads a dashboard as a reader would, and makes invented jobs to fill one."""

import csv
import io
import random
from datetime import timedelta
from urllib.parse import urlsplit

import pytest
from django.http import QueryDict
from django.utils import timezone

from records.kinds import get_kind
from search import finding
from search.selection import select
from tests.search.stock import stock
from tests.support.readers import texts

TAGS = ["双休", "餐补", "Go", "=1+1", "五险一金"]
SKILLS = ["Java", "C++", "SQL", "Rust"]


def days_ago(days):
    return timezone.localtime().replace(hour=0, minute=30) - timedelta(days)


def stock_market(count=240, seed=1):
    """Jobs that lack each value now and then, some closed and some copied. Returns the distinct ones."""
    rng, rows = random.Random(seed), []
    for _ in range(count):
        pay, age = rng.choice([None, *[rng.randrange(9, 90) * 1000 / 3] * 5]), rng.randrange(12)
        rows.append(
            {
                "title": f"{rng.choice(['数据', '算法', '销售'])}职位{rng.randrange(9)}",
                "company": rng.choice([None, f"公司{int(rng.expovariate(0.2))}"]),
                "city": rng.choice([None, "北京", "北京", "上海", "杭州"]),
                "education": rng.choice([None, "college", "bachelor", "master"]),
                "experience_min": rng.choice([None, 0, 1, 2, 3, 7, 12]),
                "tags": rng.sample(TAGS, rng.randint(0, 3)),
                "skills": rng.sample(SKILLS, rng.randint(0, 2)),
                "monthly_pay": pay,
                "salary_currency": pay and rng.choice(["CNY"] * 5 + ["USD"]),
                "published_at": rng.choice([None, *[days_ago(age)] * 6]),
                "closed_at": rng.choice([None, None, None, days_ago(rng.randint(0, age + 1))]),
                "source": rng.choice("ab"),
            }
        )
    ids = stock(*rows)
    stock(*(row | {"group": id_, "duplicate_of": id_} for id_, row in zip(ids[:20], rows, strict=False)))
    return rows


class Dashboard:
    def __init__(self, reader, plural, **parameters):
        self.reader, self.path, self.parameters = reader, f"/{plural}/charts/", parameters
        self.page = reader.look(self.path, **parameters)

    def download(self, name, ending):
        (link,) = self.page.css(f"#chart-{name} .downloads a[href*='.{ending}']::attr(href)").getall()
        reply = self.reader.get(self.path + link)
        assert reply.status_code == 200
        return reply

    def rows(self, name, labels=1):
        """From the CSV, by label: the numbers."""
        if not self.page.css(f"#chart-{name} table"):
            return {}
        _, *rows = csv.reader(io.StringIO(self.download(name, "csv").content.decode("utf-8-sig")))
        return {
            row[0].removeprefix("'") if labels == 1 else tuple(row[:labels]): [
                float(cell) if cell else None for cell in row[labels:-1]
            ]
            for row in rows
        }

    def check(self, name, wanted, labels=1):
        got = self.rows(name, labels)
        assert list(got) == list(wanted), name
        for label, values in wanted.items():
            assert got[label] == pytest.approx(values, abs=0.006), (name, label)

    def basis(self, name):
        return texts(self.page, f"#chart-{name} .basis")[0]

    @property
    def figures(self):
        return dict(zip(texts(self.page, ".figures dt"), texts(self.page, ".figures dt + dd"), strict=True))

    def check_links(self):
        """Each number that is a link finds just so many records, and each bar is one of those links."""
        numbers = {
            (link.attrib["href"], int(link.css("::text").get().replace(",", "")))
            for link in self.page.css(".chart tbody a, .figures a")
        }
        assert numbers
        for link, number in numbers:
            parts = urlsplit(link)
            assert finding.count(select(get_kind(parts.path.strip("/")), QueryDict(parts.query))) == number, link
        counted = dict(numbers)
        for bar in self.page.css(".drawing a"):
            assert f" {counted[bar.attrib['href']]:,}" in bar.css("title::text").get()
