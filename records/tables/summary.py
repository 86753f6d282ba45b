"""The counts of an import, and its rejected rows."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from django.utils import timezone
from django.utils.translation import gettext as _

from records.drafts import Draft
from records.kinds import Kind
from records.lifecycle import closing_time
from records.tables.writers.text import csv_lines

_EXAMPLES = 3


class Reject(NamedTuple):
    sheet: str
    line: int
    reason: str
    cells: list[str]


@dataclass
class Summary:
    """`counts` has read, new, updated, folded, rejected, expired, and some `stated:FIELD` and `unread:FIELD`."""

    counts: dict[str, int] = field(default_factory=dict)
    # A few of each field's unread cells.
    examples: dict[str, list[str]] = field(default_factory=dict)

    def __getitem__(self, name: str) -> int:
        return self.counts.get(name, 0)

    def add(self, other: Summary) -> None:
        for name, count in other.counts.items():
            self.counts[name] = self[name] + count
        for name, texts in other.examples.items():
            self.examples[name] = list(dict.fromkeys(self.examples.get(name, []) + texts))[:_EXAMPLES]

    def count_read(self, kind: Kind, drafts: Sequence[Draft], rejects: Sequence[Reject]) -> None:
        self.counts |= {"read": len(drafts) + len(rejects), "rejected": len(rejects)}
        now = timezone.now()
        self.counts["expired"] = sum(bool(closing_time(draft.values, now)) for draft in drafts)
        for target in (target for target in kind.layout.all_targets if target.fills):
            stated = unread = [draft for draft in drafts if target.name in draft.raw]
            for name in target.fills:
                unread = [draft for draft in unread if draft.values[name] is None]
            unread = [draft for draft in unread if not target.declines(str(draft.raw[target.name]))]
            self.counts |= {f"stated:{target.name}": len(stated), f"unread:{target.name}": len(unread)}
            texts = dict.fromkeys(" ".join(str(draft.raw[target.name]).split())[:30] for draft in unread)
            self.examples[target.name] = list(texts)[:_EXAMPLES]

    def describe(self, kind: Kind) -> list[str]:
        numbers = {name: self[name] for name in ("read", "new", "updated", "folded", "rejected")}
        numbers["unchanged"] = max(0, self["read"] - self["new"] - self["updated"] - self["rejected"])
        sentence = _(
            "%(read)s read: %(new)s new (%(folded)s of them folded into others), %(updated)s updated, "
            "%(unchanged)s repeated or unchanged, %(rejected)s rejected."
        )
        lines = [sentence % {name: f"{number:,}" for name, number in numbers.items()}]
        if self["expired"]:
            note = _("Rows past their end date: %(count)s. They are closed, so search and charts leave them out.")
            lines.append(note % {"count": f"{self['expired']:,}"})
        for target in kind.layout.all_targets:
            if unread := self[f"unread:{target.name}"]:
                stated, examples = self[f"stated:{target.name}"], self.examples.get(target.name)
                words = {"field": target.label, "share": f"{unread / stated:.1%}", "count": f"{stated:,}"}
                line = _("Unreadable %(field)s: %(share)s of the %(count)s rows that have it") % words
                lines.append(f"{line} ({' | '.join(examples)})" if examples else line)
        return lines


def rejects_csv(rejects: Iterable[Reject], *, header: bool = True) -> Iterator[bytes]:
    """After the sheet, the line and the reason come the row's own cells."""
    rows = ([sheet, line, reason, *cells] for sheet, line, reason, cells in rejects)
    return csv_lines(["sheet", "line", "reason", "cells"] if header else None, rows)
