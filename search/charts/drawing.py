"""Draws bars, boxes and columns.

Positions across are percentages and positions down are pixels, so a chart fills any width and its text keeps its size.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _
from wcwidth import width

from search.charts.chart import Chart, Row
from search.charts.cloud import cloud
from search.charts.svg import element, linked, percent, rect, shortened, text, ticks

ROW, HEAD, AXIS, PLOT = 38, 22, 22, 170
# The columns of text that fit across a phone.
LINE = 46
SERIES = ("first", "second")
FADED = {"opacity": 0.45}


@dataclass(frozen=True)
class Drawing:
    panel: str
    content: str
    height: int
    # Its own width, if it is scaled as a whole rather than stretched.
    width: int | None = None

    def markup(self, **attributes: object) -> str:
        size = {"viewBox": f"0 0 {self.width} {self.height}"} if self.width else {"height": self.height}
        return element("svg", self.content, **{"width": "100%", "overflow": "visible", **size, **attributes})


def draw(chart: Chart) -> list[Drawing]:
    """One for each panel."""
    if chart.shape == "cloud":
        return [Drawing("", *cloud(chart))] if chart.rows else []
    panels: dict[str, list[Row]] = {}
    for row in chart.rows[: chart.drawn]:
        panels.setdefault(row.panel, []).append(row)
    shape = {"bars": _bars, "boxes": _boxes, "columns": _columns}[chart.shape]
    return [Drawing(panel, *shape(chart, rows)) for panel, rows in panels.items()]


def _bars(chart: Chart, rows: Sequence[Row]) -> tuple[str, int]:
    longest = max(sum(row.values[column] or 0 for column in chart.plotted) for row in chart.rows) or 1
    parts = [_head(chart)]
    for number, row in enumerate(rows):
        y, start, bars = HEAD + number * ROW, 0.0, []
        for colour, column in zip(SERIES, chart.plotted, strict=False):
            if share := (row.values[column] or 0) / longest:
                bar = rect(colour, percent(start), y + 20, percent(max(share, 0.004)), 9, rx=2, **_fading(row))
                bars.append(linked(row.link(column), _told(chart, row, [column]), bar) if chart.plotted[1:] else bar)
                start += share
        track = rect("track", 0, y + 20, "100%", 9, rx=2)
        # Stacked bars are links of their own, and links cannot nest.
        inner, after = ([], bars) if chart.plotted[1:] else (bars, [])
        parts += [_line(chart, row, y, "".join([track, *inner])), *after]
    return "".join(parts), HEAD + len(rows) * ROW


def _boxes(chart: Chart, rows: Sequence[Row]) -> tuple[str, int]:
    marks = ticks(max(row.values[chart.plotted[-1]] or 0 for row in rows))
    parts, bottom = [_head(chart)], HEAD + len(rows) * ROW
    for number, row in enumerate(rows):
        y = HEAD + number * ROW
        start, middle, end = ((row.values[column] or 0) / marks[-1] for column in chart.plotted)
        box = rect("soft", percent(start), y + 19, percent(end - start), 11, rx=2, **_fading(row))
        mark = rect("ink", percent(middle), y + 17.5, 3, 14, rx=1, transform="translate(-1.5)", **_fading(row))
        parts.append(_line(chart, row, y, rect("track", 0, y + 23, "100%", 3) + box + mark))
    for value in marks:
        x, anchor = percent(value / marks[-1]), {0: "start", marks[-1]: "end"}.get(value, "middle")
        parts += [rect("faint", x, bottom, 1, 4), text(f"{value:,}", x, bottom + 16, "faint", 11, text_anchor=anchor)]
    return "".join(parts), bottom + AXIS


def _columns(chart: Chart, rows: Sequence[Row]) -> tuple[str, int]:
    """The numbers of the axis stand to the left of the drawing."""
    drawn = (row.values[column] or 0 for row in rows if not row.is_gap for column in chart.plotted)
    marks, slot, base = ticks(max(drawn, default=0)), 1 / len(rows), HEAD + 8 + PLOT
    thickness = min(0.8 * slot, 0.12) / len(chart.plotted)
    parts = [_legend(chart)]
    for mark in marks:
        y = base - PLOT * mark / marks[-1]
        parts += [rect("rule", 0, y, "100%", 1), text(f"{mark:,}", -6, y + 4, "faint", 11, text_anchor="end")]
    for number, row in enumerate(rows):
        if row.is_gap:
            gap = rect("gap", percent(number * slot), base - PLOT, percent(slot), PLOT, shape_rendering="crispEdges")
            parts.append(linked("", f"{row.label}: {row.caution}", gap))
            continue
        for place, column in enumerate(chart.plotted):
            if value := row.values[column]:
                x = percent((number + 0.5) * slot + (place - len(chart.plotted) / 2) * thickness)
                height = max(PLOT * value / marks[-1], 1.5)
                bar = rect(SERIES[place], x, base - height, percent(thickness), height, **_fading(row))
                reach = rect("hit", x, base - PLOT, percent(thickness), PLOT)
                parts.append(linked(row.link(column), _told(chart, row, [column]), reach + bar))
    # The last few have no room for a label that is centred under them.
    labelled = range(math.ceil(0.93 * len(rows) - 0.5))
    for order, number in enumerate(labelled[:: math.ceil(len(rows) / 7)]):
        x = percent((number + 0.5) * slot)
        label = rect("faint", x, base, 1, 4) + text(rows[number].label, x, base + 17, "faint", 11, text_anchor="middle")
        parts.append(element("g", label, class_="minor") if order % 2 and len(rows) > 4 else label)
    return "".join(parts), base + AXIS


def _line(chart: Chart, row: Row, y: int, shapes: str) -> str:
    """A row's label and caption above its shapes, all one link."""
    caption = chart.caption.format(*chart.shown(row))
    label = shortened(row.label, max(12, LINE - width(caption) - 2 * bool(row.caution))) + (" *" if row.caution else "")
    words = text(label, 0, y + 14) + text(caption, "100%", y + 14, "faint", 12, text_anchor="end")
    told = _told(chart, row, range(len(chart.columns)))
    return linked(row.link(0), told, rect("hit", 0, y, "100%", ROW) + words + shapes)


def _head(chart: Chart) -> str:
    if chart.shape == "bars" and chart.plotted[1:]:
        return _legend(chart)
    caption = chart.caption.format(*(column.label for column in chart.columns))
    return text(caption, "100%", 12, "faint", 11, text_anchor="end")


def _legend(chart: Chart) -> str:
    labels = {colour: chart.columns[column].label for colour, column in zip(SERIES, chart.plotted, strict=False)}
    if any(row.is_gap for row in chart.rows):
        labels["gap"] = _("Down")
    parts, x = [], 0
    for colour, label in labels.items():
        parts += [rect(colour, x, 3, 10, 10, rx=2), text(label, x + 15, 12, "faint", 12)]
        x += 32 + 7 * width(label)
    return "".join(parts)


def _told(chart: Chart, row: Row, columns: Sequence[int]) -> str:
    """What pointing at a bar shows, and what a screen reader says."""
    values = (f"{chart.columns[column].label} {chart.columns[column].show(row.values[column])}" for column in columns)
    return f"{row.label}: {', '.join(values)}" + (f" ({row.caution})" if row.caution else "")


def _fading(row: Row) -> dict[str, float]:
    return FADED if row.caution else {}
