"""Search with facets, beside a plain django-elasticsearch-dsl faceted search on OpenSearch with the same jobs.

Each side gives 30 records, the exact total and the same ten facets, to one caller, with result caches off.
"""

import os
import re
import sys
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from statistics import median, quantiles
from typing import Any

import django
import psutil

from benchmarks import content
from benchmarks.filled import filled_home, megabytes
from benchmarks.measure import print_table

Parameters = dict[str, Any]
# The total, the number of records given, and the count of each city.
Answer = tuple[int, int, dict[str, int]]
ROUNDS = 5


def queries() -> list[Parameters]:
    """None has one character alone or a word like C++, which the other side's analyser cannot find."""
    words = content.vocabulary()
    return [
        {},
        {"sort": "date"},
        {"sort": "pay"},
        {"city": ["北京"]},
        {"city": ["上海", "杭州"], "education": ["master"]},
        {"pay_min": 20_000, "pay_max": 30_000},
        *({"q": q} for q in ("数据", "算法", "嵌入式", "大数据", "产品经理", "开发工程师", "java", "kafka", "rust")),
        *({"q": words[rank]} for rank in (300, 2000, 8000)),
        {"q": "python 数据"},
        {"q": "spark 风控 -销售"},
        {"q": "算法 OR 嵌入式"},
        {"q": '"熟悉供应链"'},
        {"q": "mysql redis linux"},
        {"q": "芯片", "sort": "pay"},
        {"q": "测试", "sort": "date", "page": 5},
        {"q": "前端", "city": ["深圳"]},
        {"q": "工程师", "city": ["北京", "杭州"], "education": ["bachelor"]},
        {"q": "运营", "pay_min": 15_000},
        {"q": "安全", "tag": ["股票期权"]},
        {"q": "没有这个词"},
    ]


def brute_force(asked: list[Parameters]) -> list[Answer]:
    from jobs.models import Job

    def finder(word: str) -> Callable[[str], object]:
        return re.compile(rf"{word}(?<![a-z]{word})(?![a-z])" if word.isascii() else word).search

    def test(q: str) -> Callable[[str], bool]:
        words = [(finder(word.strip('-"')), word[0] != "-") for word in q.split() if word != "OR"]
        join = any if " OR " in q else all
        return lambda text: join(bool(find(text)) == wanted for find, wanted in words)

    checks = [(parameters, test(parameters.get("q", "")), Counter[str | None]()) for parameters in asked]
    columns = ("title", "company", "tags", "description", "city", "education", "monthly_pay")
    for title, company, tags, description, city, education, pay in (
        Job.objects.filter(duplicate_of=None).values_list(*columns).iterator()
    ):
        text = "\n".join([title, company, *tags, description]).lower()
        for parameters, matches, cities in checks:
            if (
                education in parameters.get("education", [education])
                and ("tag" not in parameters or parameters["tag"][0] in tags)
                and parameters.get("pay_min", 0) <= (pay or 0) <= parameters.get("pay_max", 1e9)
                and matches(text)
            ):
                cities[city] += 1
    answers = []
    for parameters, _, cities in checks:
        total = sum(cities[city] for city in parameters.get("city", cities))
        given = min(30, max(0, total - 30 * (parameters.get("page", 1) - 1)))
        answers.append((total, given, {city: count for city, count in cities.items() if city}))
    return answers


def ours(parameters: Parameters) -> Answer:
    from records.kinds import get_kind
    from search import finding, selection

    results = finding.search(selection.select(get_kind("job"), parameters))
    return (
        results.total,
        len(results.records),
        {city.value: city.count for city in results.facets["city"] if city.count},
    )


def timed(name: str, ask: Callable[[Parameters], Answer], right: list[Answer], pids: list[int]) -> list[Any]:
    """Three rounds warm up, and each query then counts by its median over the others."""
    processes, asked = [psutil.Process(pid) for pid in pids], queries()
    for parameters, answer in [*zip(asked, right, strict=True)] * 3:
        if (got := ask(parameters)) != answer:
            sys.exit(f"{name} is wrong for {parameters}: {got}, not {answer}")

    def cpu() -> float:
        return sum(sum(process.cpu_times()[:2]) for process in processes)

    times: list[list[float]] = [[] for _ in asked]
    before, memory = cpu(), 0
    for _ in range(ROUNDS):
        for parameters, taken in zip(asked, times, strict=True):
            started = time.perf_counter()
            ask(parameters)
            taken.append((time.perf_counter() - started) * 1000)
        memory = max(memory, sum(process.memory_info().rss for process in processes))
    used, each = (cpu() - before) * 1000, [median(taken) for taken in times]
    slow = quantiles(each, n=20, method="inclusive")[-1]
    return [name, median(each), slow, used / ROUNDS / len(asked), used / sum(map(sum, times)), memory / 1e6]


def compare(home: Path) -> None:
    os.environ.update(GLEANERY_HOME=str(home), DJANGO_SETTINGS_MODULE="config.settings")
    django.setup()
    right = brute_force(queries())
    rows = [[*timed("Gleanery, embedded", ours, right, [os.getpid()]), megabytes(home, "index/jobs/*/*")]]

    from benchmarks import search_peer
    from tests.cluster.servers import OpenSearch

    with OpenSearch(heap="2g") as server:
        on_disk = search_peer.fill(server.url)
        pids = [os.getpid(), server.process.pid]
        rows.append([*timed("django-elasticsearch-dsl, OpenSearch", search_peer.ask, right, pids), on_disk / 1e6])
    print(f"{right[0][0]:,} distinct jobs, {len(right)} queries, {os.cpu_count()} cores\n")
    header = ("", "Median, ms", "95th percentile, ms", "CPU a query, ms", "Cores used", "Peak memory, MB", "Index, MB")
    print_table(header, [[name, *(f"{figure:.1f}" for figure in figures)] for name, *figures in rows])
    at_median, at_95 = (rows[1][column] / rows[0][column] for column in (1, 2))
    print(f"\nGleanery is {at_median:.1f} times as fast at the median, and {at_95:.1f} times at the 95th percentile.")


if __name__ == "__main__":
    with filled_home(__doc__) as folder:
        compare(folder)
