"""Applies today's readers and duplicate rules to stored records."""

from collections.abc import Callable
from dataclasses import dataclass

from django.db import transaction
from django.utils import timezone

from records import bulk
from records.drafts import Draft, add_sketches, raw_of, redraft
from records.edits import NO_SOURCE
from records.folding.fold import fold
from records.kinds import Kind, Values
from records.models import Counter
from records.store import rewrite

BATCH_SIZE = 500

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
    result, done, records = Reprocessed(), 0, kind.model.objects
    # Records that leave a group get a higher id, and so come round again to meet the groups that they had not yet.
    moved: set[int] = set()
    while ahead := list(records.filter(group__gt=done).order_by("group").values_list("group", flat=True)[:BATCH_SIZE]):
        batch = records.filter(group__gt=done, group__lte=ahead[-1]).values()
        # Drafting is most of the work, and needs no lock.
        drafted = {row["id"]: (row, _draft(kind, row)) for row in batch.all()}
        add_sketches(kind, (draft for _, draft in drafted.values()))
        with transaction.atomic():
            Counter.take(kind.name, 0)
            edits = [
                drafted[row["id"]]
                if row["id"] in drafted and drafted[row["id"]][0] == row
                else (row, _draft(kind, row))
                for row in batch.all()
            ]
            rows = rewrite(kind, edits)
            fold(kind, {}, rows, last_group=ahead[-1])
            before = {row["id"]: row["group"] for row in rows}
            after = dict(bulk.select(kind.model, ("id", "group"), "id", before))
        first_time = before.keys() - moved
        moved |= {id_ for id_, group in after.items() if group > ahead[-1]}
        result.read += len(first_time)
        result.changed += sum(row["changed"] for row in rows)
        result.regrouped += sum(before[id_] != after[id_] for id_ in first_time)
        progress(len(first_time))
        done = ahead[-1]
    return result


def _draft(kind: Kind, row: Values) -> Draft:
    draft = redraft(kind, row, raw_of(kind, row), row["extra"], timezone.localtime(row["as_of"]))
    if row["digest"] == NO_SOURCE:
        draft.values = {name: row[name] for name in draft.values}
    draft.values["digest"] = row["digest"]
    return draft
