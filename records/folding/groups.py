"""Keeps groups whole: one copy is shown, an open one if there is any, and the others point to it."""

from collections.abc import Collection, Iterable, Mapping

from django.db.models import Max, Min, Q

from records import bulk, outbox
from records.folding import index, regrouped
from records.kinds import Kind

# The `duplicate_of` of a record that has just changed group, until `settle` has run.
UNSETTLED = 0


def merge(kind: Kind, moves: Iterable[tuple[int, int]]) -> None:
    """Move every record of each old group to the new one."""
    bulk.execute(
        kind.model,
        'SET "group" = %s, duplicate_of = %s WHERE "group" = %s',
        [(new, UNSETTLED, old) for old, new in moves],
    )


def settle(kind: Kind, groups: Collection[int]) -> None:
    """Choose the shown copies. While that copy is open, the cost does not depend on the size of its group."""
    records, is_open = kind.model.objects, Q(closed_at=None)
    for chunk in bulk.chunks(groups):
        shown, doubtful, chosen = {}, set(chunk), {}
        for group, id_, closed_at in records.filter(group__in=chunk, duplicate_of=None).values_list(
            "group", "id", "closed_at"
        ):
            shown[group] = id_
            if not closed_at:
                doubtful.discard(group)
        members = records.filter(group__in=doubtful).values_list("group")
        for group, first, first_open, last_open in members.annotate(
            first=Min("id"), first_open=Min("id", filter=is_open), last_open=Max("id", filter=is_open)
        ):
            if group not in shown:
                chosen[group] = first_open or first
            elif last_open:
                # Copies close oldest first, so the newest spares a change at each closing.
                chosen[group] = last_open
        change = 'SET duplicate_of = NULLIF(%s, id) WHERE "group" = %s'
        bulk.execute(kind.model, change, [(id_, group) for group, id_ in chosen.items()])
        unchanged = [(id_, group, UNSETTLED) for group, id_ in shown.items() if group not in chosen]
        bulk.execute(kind.model, f"{change} AND duplicate_of = %s", unchanged)


def announce(kind: Kind, moves: Collection[tuple[int, int]], changed: Iterable[int] = ()) -> None:
    """Tell the index, and whatever hangs on group ids."""
    outbox.mark(kind, [*changed, *(group for move in moves for group in move)])
    if moves:
        regrouped.send(kind.model, kind=kind, moves=sorted(moves))


def close_ranks(kind: Kind, deleted: Mapping[int, int]) -> None:
    """After these records, given with their groups, were deleted."""
    if kind.sameness:
        settle(kind, index.forget(kind, deleted))
    outbox.mark(kind, deleted.values())
