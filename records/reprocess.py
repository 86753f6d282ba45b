"""Applies today's readers and duplicate rules to stored records."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from django.db import transaction
from django.utils import timezone

from records import bulk
from records.drafts import Draft, add_sketches, raw_of, redraft
from records.edits import NO_SOURCE
from records.folding.fold import fold
from records.kinds import Kind, Values
from records.models import Counter
from records.parallel import parallel_map
from records.store import rewrite

BATCH_SIZE = 500
# The groups above the first id, up to the second.
Span = tuple[int, int]

# Called first, to bring the sources' own text up to date. The crawler adds re-extraction from archived pages.
refreshers: list[Callable[[Kind], object]] = []


@dataclass
class Reprocessed:
    read: int = 0
    changed: int = 0
    regrouped: int = 0


def reprocess(kind: Kind, progress: Callable[[int], object] = lambda count: None) -> Reprocessed:
    """Works through whole groups, oldest first, a batch to a transaction: it can be stopped, or run beside a crawl.

    Each batch is compared only with the groups before it, so that no old mistake is passed on to a new group.
    """
    for refresh in refreshers:
        refresh(kind)
    result, done = Reprocessed(), 0
    # Records that leave a group get a higher id, and so come round again to meet the groups that they had not yet.
    moved: set[int] = set()
    while kind.model.objects.filter(group__gt=done).exists():
        for span, drafted in parallel_map(partial(_draft_span, kind), _spans(kind, done)):
            done = span[1]
            with transaction.atomic():
                Counter.take(kind.name, 0)
                edits = [
                    edit if (edit := drafted.get(row["id"])) and edit[0] == row else (row, _draft(kind, row))
                    for row in _read(kind, span)
                ]
                rows = rewrite(kind, edits)
                fold(kind, {}, rows, last_group=done)
                was = {row["id"]: row["group"] for row in rows}
                now = dict(bulk.select(kind.model, ("id", "group"), "id", was))
            first_time = was.keys() - moved
            moved |= {id_ for id_, group in now.items() if group > done}
            result.read += len(first_time)
            result.changed += sum(row["changed"] for row in rows)
            result.regrouped += sum(was[id_] != now[id_] for id_ in first_time)
            progress(len(first_time))
    return result


def _spans(kind: Kind, after: int) -> Iterator[Span]:
    groups = kind.model.objects.order_by("group").values_list("group", flat=True)
    while ahead := list(groups.filter(group__gt=after)[:BATCH_SIZE]):
        yield after, (after := ahead[-1])


def _read(kind: Kind, span: Span) -> list[Values]:
    records = kind.model.objects.filter(group__gt=span[0], group__lte=span[1])
    return bulk.values(records, bulk.all_columns(kind.model))


def _draft_span(kind: Kind, span: Span) -> tuple[Span, dict[int, tuple[Values, Draft]]]:
    """Half of the work, for any core. It takes no lock, so each draft comes with the row that it holds for."""
    drafted = {row["id"]: (row, _draft(kind, row)) for row in _read(kind, span)}
    add_sketches(kind, (draft for _, draft in drafted.values()))
    return span, drafted


def _draft(kind: Kind, row: Values) -> Draft:
    draft = redraft(kind, row, raw_of(kind, row), row["extra"], timezone.localtime(row["as_of"]))
    if row["digest"] == NO_SOURCE:
        draft.values = {name: row[name] for name in draft.values}
    draft.values["digest"] = row["digest"]
    return draft
