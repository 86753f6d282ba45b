import random
from collections import Counter, defaultdict
from statistics import mean

import pytest

from search import rankings
from tests.search.stock import jobs, paid, stock

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("engine")]


@pytest.mark.parametrize("most_candidates", [rankings.MOST_CANDIDATES, 30])
def test_the_commonest_are_exact_even_if_no_part_of_the_index_ranks_them_high(monkeypatch, most_candidates):
    monkeypatch.setattr(rankings, "MOST_CANDIDATES", most_candidates)
    names = []
    for part in range(3):
        batch = [f"{part}-{number}" for number in range(130)] * 2 + ["everywhere"]
        stock(*({"company": name} for name in batch))
        names += batch
    wanted = sorted(Counter(names).items(), key=lambda pair: (-pair[1], pair[0]))
    assert list(rankings.commonest(jobs(), "company", 3).items()) == wanted[:3]
    assert rankings.commonest(jobs(), "company", 3, least=3) == {"everywhere": 3}


def test_the_highest_means_are_exact_though_high_pay_hides_in_low_means(monkeypatch):
    monkeypatch.setattr(rankings, "FIRST_DEPTH", 1)
    monkeypatch.setattr(rankings, "GROUPS_AT_ONCE", 2)
    rng, levels = random.Random(0), {"北京": 900, "鹤岗": 30, None: 200}
    rows = [
        paid(rng.randint(1, levels[city]) * 100, city=city, title=f"职位{int(rng.expovariate(0.05))}")
        for city in rng.choices(list(levels), k=600)
    ]
    stock(*rows, paid(10**6, "USD", city="北京"), {"city": "北京"})
    amounts = defaultdict(lambda: defaultdict(list))
    for row in rows:
        amounts[row["city"] or ""][row["title"]].append(row["monthly_pay"])
    wanted = {
        city: sorted(((t, len(pay), round(mean(pay), 2)) for t, pay in titles.items()), key=lambda t: (-t[2], t[0]))[:5]
        for city, titles in amounts.items()
    }
    assert rankings.highest_means(jobs(), "pay", "title", "city", dict.fromkeys(wanted, 200), 5) == wanted


def test_half_a_cent_is_rounded_up():
    stock(paid(12_500, city="南通"), paid(12_916.67, city="南通"))
    assert rankings.highest_means(jobs(), "pay", "title", "city", {"南通": 2}, 1) == {"南通": [("职位", 2, 12_708.34)]}
