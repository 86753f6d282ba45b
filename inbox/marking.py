"""Reading and changing a reader's marks."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from inbox.models import Inbox, Mark
from inbox.shelves import Shelves
from records import bulk
from search import finding
from search.clauses import Not, groups_above
from search.selection import Selection

FLAGS = ("read", "starred", "applied", "hidden")
# A longer pause than this ends a visit.
VISIT_GAP = timedelta(minutes=30)


@dataclass(frozen=True)
class Marks:
    read: bool
    starred: bool
    applied: bool
    hidden: bool
    is_new: bool


def marks_of(inbox: Inbox, groups: Collection[int]) -> dict[int, Marks]:
    stored = {mark.group: mark for chunk in bulk.chunks(groups) for mark in inbox.marks.filter(group__in=chunk)}
    result, blank = {}, Mark()
    for group in groups:
        mark = stored.get(group, blank)
        read = group <= inbox.read_through if mark.read is None else mark.read
        result[group] = Marks(read, mark.starred, mark.applied, mark.hidden, group > inbox.new_after and not read)
    return result


@transaction.atomic
def set_marks(inbox: Inbox, groups: Collection[int], **flags: bool) -> None:
    now = timezone.now()
    blank = {"inbox_id": inbox.id, "starred": False, "applied": False, "hidden": False, "changed_at": now}
    for chunk in bulk.chunks(groups):
        inbox.marks.filter(group__in=chunk).update(changed_at=now, **flags)
        bulk.insert(Mark, [blank | flags | {"group": group} for group in chunk], on_conflict="DO NOTHING")


def mark_all_read(shelves: Shelves, selection: Selection, through: int) -> int:
    """Mark the matches up to the group `through`: what arrived after the page was drawn has not been seen.

    Stores whichever is shorter: the groups that become read, or a new watermark and the groups that stay unread.
    """
    inbox, unread = shelves.inbox, (shelves.unread, Not(groups_above(through)))
    selection, everything = selection.narrowed(*unread), Selection(shelves.kind, closed="include").narrowed(*unread)
    chosen, total = finding.count(selection), finding.count(everything)
    if 2 * chosen <= total or through < inbox.read_through:
        set_marks(inbox, finding.matching_groups(selection), read=True)
        return chosen
    staying = set(finding.matching_groups(everything) if chosen < total else ())
    staying.difference_update(finding.matching_groups(selection) if staying else ())
    with transaction.atomic():
        Inbox.objects.filter(id=inbox.id).update(read_through=through)
        passed = inbox.marks.filter(group__lte=through)
        passed.filter(starred=False, applied=False, hidden=False).delete()
        passed.update(read=None)
        set_marks(inbox, sorted(staying), read=False)
    inbox.read_through = through
    return chosen


def note_visit(inbox: Inbox, newest: int) -> None:
    now = timezone.now()
    if inbox.seen_at is None:
        inbox.new_after = newest
    elif now - inbox.seen_at > VISIT_GAP:
        inbox.new_after = inbox.seen_through
    # On SQLite a write waits for the crawl's, so most page views make none.
    elif newest == inbox.seen_through and now - inbox.seen_at < VISIT_GAP / 10:
        return
    inbox.seen_at, inbox.seen_through = now, newest
    inbox.save(update_fields=["new_after", "seen_through", "seen_at"])
