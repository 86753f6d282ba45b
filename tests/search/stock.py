"""Puts jobs with exactly the given columns into the database, and asks for them."""

from django.utils import timezone

from records import bulk, outbox
from records.drafts import make_draft
from records.kinds import get_kind
from records.models import Counter
from search import finding
from search.selection import select

JOBS = get_kind("job")


def stock(*rows, drain=True):
    """Each is a group of its own unless it names one. Returns their ids."""
    now = timezone.localtime()
    blank = make_draft(JOBS, {"title": "职位"}, source="board", as_of=now).values
    ids = list(Counter.take("job", len(rows)))
    full = [
        blank | {"id": id_, "key": id_, "group": id_, "duplicate_of": None, "added_at": now, "closed_at": None} | row
        for id_, row in zip(ids, rows, strict=True)
    ]
    bulk.insert(JOBS.model, full)
    outbox.mark(JOBS, [row["group"] for row in full])
    if drain:
        outbox.drain()
    return ids


def paid(amount, currency="CNY", **columns):
    return {"monthly_pay": amount, "salary_currency": currency, **columns}


def jobs(**parameters):
    return select(JOBS, parameters)


def titles(**parameters):
    return [record.title for record in finding.search(jobs(**parameters)).records]


def facet(name, selection):
    return {entry.value: entry.count for entry in finding.search(selection).facets[name]}


def every_group(selection=None):
    return finding.matching_groups(selection or jobs(closed="include"))
