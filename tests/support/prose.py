"""Invented texts, for tests in which only their likeness matters."""

from random import Random


def prose(seed, clauses=20):
    """Chinese-looking clauses that share nothing with those of another seed."""
    rng = Random(seed)
    return "".join("".join(chr(rng.randrange(0x4E00, 0x7000)) for _ in range(14)) + "。" for _ in range(clauses))


def posting(number, **fields):
    """With no fields given, all postings are copies of one job."""
    return {
        "url": f"https://jobs.example/{number}",
        "title": "数据分析师",
        "company": "杭州澄川科技有限公司",
        "location": "杭州-西湖区",
        "description": prose("posting"),
    } | fields


def groups_of(model):
    """Each group as its records' numbers, after checking that one is shown and that the others point to it."""
    groups = {}
    for record in model.objects.order_by("id"):
        groups.setdefault(record.group, []).append(record)
    for members in groups.values():
        (shown,) = (record for record in members if record.duplicate_of is None)
        assert all(record.duplicate_of == shown.id for record in members if record is not shown)
        assert not shown.closed_at or all(record.closed_at for record in members)
    return sorted(sorted(int(record.url.rpartition("/")[2]) for record in members) for members in groups.values())
