"""A chart as data. Its drawing, its table and its CSV are all made from this."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from django.utils.translation import gettext as _

# A statistic of fewer records than this is marked.
SMALL = 10


@dataclass(frozen=True)
class Column:
    label: str
    # How its numbers are shown, as `format` takes it.
    form: str = ",.0f"

    def show(self, value: float | None) -> str:
        return "–" if value is None else format(value, self.form).removesuffix(".0")


@dataclass(frozen=True)
class Row:
    label: str
    # One for each column. Counts of records come first.
    values: Sequence[float | None]
    # For each of those counts, the search that lists its records.
    links: Sequence[str]
    # Why the row should be read with care.
    caution: str = ""
    # Its values say nothing, and are not drawn.
    is_gap: bool = False
    # The panel that it stands in, where a chart has several.
    panel: str = ""

    def link(self, column: int) -> str:
        """A statistic leads to the records that it rests on, and a count of none leads nowhere."""
        column = column if column < len(self.links) else 0
        return self.links[column] if self.values[column] else ""


@dataclass(frozen=True)
class Note:
    text: str
    # What the reader can do about it, and where.
    action: str = ""
    link: str = ""


@dataclass(frozen=True)
class Chart:
    title: str
    # What it counts.
    about: str
    # What the rows' labels are.
    heading: str
    columns: Sequence[Column]
    rows: Sequence[Row]
    # How many records it rests on, and how many lacked the value.
    notes: Sequence[Note]
    shape: Literal["bars", "boxes", "columns", "cloud"] = "bars"
    # The columns that are drawn. Bars stack them, and a box takes its start, its mark and its end.
    plotted: Sequence[int] = (0,)
    # What stands beside a bar or box, with the columns by number.
    caption: str = "{0}"
    # How many of the rows are drawn, if not all.
    drawn: int | None = None
    # What the panels are.
    panels: str = ""
    # Links to the same chart in another form: the label, the link, and whether it is this one.
    choices: Sequence[tuple[str, str, bool]] = field(default_factory=tuple)

    def shown(self, row: Row) -> list[str]:
        return [column.show(value) for column, value in zip(self.columns, row.values, strict=True)]

    def table(self) -> tuple[list[str], list[list[object]]]:
        """With plain numbers, for a spreadsheet."""
        header = [*([self.panels] if self.panels else []), self.heading, *(c.label for c in self.columns), _("Note")]
        rows: list[list[object]] = [
            [*([row.panel] if self.panels else []), row.label, *map(_plain, row.values), row.caution]
            for row in self.rows
        ]
        return header, rows


@dataclass(frozen=True)
class Figure:
    """One number, at the top of the page."""

    label: str
    value: str
    detail: str = ""
    link: str = ""


def small(count: int) -> str:
    return _("Small group") if count < SMALL else ""


def _plain(value: float | None) -> float | None:
    return None if value is None else int(value) if value == int(value) else round(value, 4)
