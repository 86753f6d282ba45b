"""An admin's word on what is a copy. It pins the records concerned, and no rule moves a pinned record."""

from collections.abc import Collection

from django.db import transaction

from records import bulk
from records.folding import groups
from records.folding.fold import fold
from records.folding.index import read_rows
from records.folding.rules import Reason
from records.kinds import Kind
from records.models import Counter


@transaction.atomic
def split(kind: Kind, ids: Collection[int]) -> int:
    """Give each of these records a group of its own. Returns how many moved."""
    moves, chosen = [], set(ids)
    for group in _lock_groups_of(kind, ids):
        members = list(kind.model.objects.filter(group=group).order_by("id").values_list("id", flat=True))
        leaving = [id_ for id_ in members if id_ in chosen]
        if len(leaving) == len(members):
            del leaving[0]
        if leaving:
            kind.model.objects.filter(group=group).update(pinned=True)
            fresh = Counter.take(kind.name, len(leaving))
            rows = zip(fresh, leaving, strict=True)
            bulk.execute(
                kind.model, 'SET "group" = %s, duplicate_of = NULL, fold_reason = NULL WHERE id = %s', list(rows)
            )
            moves += [(group, new) for new in fresh]
    groups.settle(kind, {old for old, _ in moves})
    groups.announce(kind, moves)
    return len(moves)


@transaction.atomic
def join(kind: Kind, ids: Collection[int]) -> int:
    """Make one group of these records and all their copies. Returns how many groups went into it."""
    joining = _lock_groups_of(kind, ids)
    if len(joining) > 1:
        for chunk in bulk.chunks(joining):
            kind.model.objects.filter(group__in=chunk, duplicate_of=None).update(fold_reason=Reason.ADMIN.value)
        moves = [(group, joining[0]) for group in joining[1:]]
        groups.merge(kind, moves)
        kind.model.objects.filter(group=joining[0]).update(pinned=True)
        groups.settle(kind, joining[:1])
        groups.announce(kind, moves)
    return len(joining)


@transaction.atomic
def release(kind: Kind, ids: Collection[int]) -> int:
    """Hand the groups of these records back to the rules. Returns how many records they hold."""
    members = [id_ for (id_,) in bulk.select(kind.model, ("id",), "group", _lock_groups_of(kind, ids))]
    bulk.update(kind.model, [{"id": id_, "pinned": False} for id_ in members])
    fold(kind, {}, read_rows(kind, members))
    return len(members)


def _lock_groups_of(kind: Kind, ids: Collection[int]) -> list[int]:
    Counter.take(kind.name, 0)
    return sorted({group for (group,) in bulk.select(kind.model, ("group",), "id", ids)})
