"""The parts of an inbox that the parameter `show` chooses between, as conditions on the index."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from typing import Any

from django.db import connection
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from inbox import lists
from inbox.models import Inbox, Mark
from records.kinds import Kind, get_kind
from search.clauses import Clause, Not, all_of, any_of, groups_above, in_groups
from search.errors import BadParameter
from search.selection import Selection, select

SHELVES = {
    "inbox": _("Inbox"),
    "unread": _("Unread"),
    "new": _("New since your last visit"),
    "starred": _("Starred"),
    "applied": _("Applied"),
    "hidden": _("Hidden"),
    "filtered": _("Hidden by your lists"),
    "all": _("Everything"),
}
# What a reader put aside stays there when it closes, and whatever the lists say.
KEPT = ("starred", "applied", "hidden")


def inbox_of(user: Any, kind: Kind) -> Inbox:
    return Inbox.objects.get_or_create(user=user, kind=kind.name)[0]


class Shelves:
    """Reads each set of marks once, so make a new one after changing any."""

    def __init__(self, inbox: Inbox) -> None:
        self.inbox, self.kind = inbox, get_kind(inbox.kind)
        self.marks = Mark.objects.filter(inbox=inbox)

    def select(self, parameters: Mapping[str, Any], show: str, as_at: datetime | None = None) -> Selection:
        """Groups marked after `as_at` stay where they were, or reading page 1 would push unseen ones off page 2."""
        if show not in SHELVES:
            raise BadParameter("show", _("Choose from: %(values)s.") % {"values": ", ".join(SHELVES)})
        selection = select(self.kind, parameters)
        if show == "all":
            return selection
        if show in KEPT:
            selection = selection if parameters.get("closed") else replace(selection, closed="include")
            return selection.narrowed(in_groups(_groups(self.marks.filter(**{show: True}))))
        marked = all_of(self._not_hidden, self.unread) if show == "unread" else self._not_hidden
        if as_at:
            marked = any_of(marked, in_groups(_groups(self.marks.filter(changed_at__gt=as_at))))
        selection = selection.narrowed(marked, Not(self._allowed) if show == "filtered" else self._allowed)
        return selection.narrowed(groups_above(self.inbox.new_after)) if show == "new" else selection

    @cached_property
    def unread(self) -> Clause:
        watermark = self.inbox.read_through
        read = _groups(self.marks.filter(read=True, group__gt=watermark))
        unread = _groups(self.marks.filter(read=False))
        return any_of(all_of(groups_above(watermark), Not(in_groups(read))), in_groups(unread))

    @cached_property
    def _not_hidden(self) -> Clause:
        return Not(in_groups(_groups(self.marks.filter(hidden=True))))

    @cached_property
    def _allowed(self) -> Clause:
        return lists.allowed(self.inbox, self.kind)


def _groups(marks: QuerySet[Mark]) -> list[int]:
    with connection.cursor() as cursor:
        cursor.execute(*marks.values_list("group").query.sql_with_params())
        return [group for (group,) in cursor.fetchall()]
