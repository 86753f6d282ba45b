"""When records change group, what readers did with the old group holds for the new one."""

from collections.abc import Sequence

from inbox.marking import FLAGS, marks_of, set_marks
from inbox.models import Inbox, Reported, SavedSearch
from records import bulk
from records.kinds import Kind


def carry_over(kind: Kind, moves: Sequence[tuple[int, int]]) -> None:
    groups = {group for move in moves for group in move}
    for inbox in Inbox.objects.filter(kind=kind.name):
        before = marks_of(inbox, groups)
        for flag in FLAGS:
            gaining = {new for old, new in moves if getattr(before[old], flag) and not getattr(before[new], flag)}
            if gaining:
                set_marks(inbox, gaining, **{flag: True})
    for search in SavedSearch.objects.filter(inbox__kind=kind.name).exclude(next_digest_at=None):
        known = {group for group in groups if group <= search.report_after}
        for chunk in bulk.chunks(groups):
            known.update(search.reported.filter(group__in=chunk).values_list("group", flat=True))
        rows = [{"search_id": search.id, "group": new} for old, new in moves if old in known and new not in known]
        bulk.insert(Reported, rows, on_conflict="DO NOTHING")
