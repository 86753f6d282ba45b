"""A chart made ready for the page."""

from html import escape
from typing import Any

from django.utils.html import format_html_join
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _

from search.charts.chart import SMALL, Chart, Row, small
from search.charts.drawing import draw


def card_of(name: str, chart: Chart) -> dict[str, Any]:
    drawings = [
        (drawing.panel, mark_safe(drawing.markup(role="group", aria_label=drawing.panel or chart.title)))
        for drawing in draw(chart)
    ]
    has_cautions = any(row.caution for row in chart.rows)
    return {
        "name": name,
        "chart": chart,
        "drawings": drawings,
        "marks": marks_of(chart),
        "has_cautions": has_cautions,
        # A template would take several times as long over these thousands of cells.
        "body": format_html_join("", "<tr>{}</tr>", ([_cells(chart, row, has_cautions)] for row in chart.rows)),
    }


def _cells(chart: Chart, row: Row, has_cautions: bool) -> SafeString:
    cells = [f"<td>{escape(row.panel)}</td>"] if chart.panels else []
    cells.append(f'<th scope="row">{escape(row.label)}</th>')
    for column, shown in enumerate(chart.shown(row)):
        link = column < len(row.links) and row.link(column)
        cells.append(
            f'<td class="number"><a href="{escape(link)}">{shown}</a></td>'
            if link
            else f'<td class="number">{shown}</td>'
        )
    cells += [f"<td>{escape(row.caution)}</td>"] if has_cautions else []
    return mark_safe("".join(cells))


def marks_of(chart: Chart) -> str:
    """What a reader of the drawing needs to know: which rows it has, and what its pale bars mean."""
    drawn = chart.rows[: chart.drawn]
    cautions, marks = {row.caution for row in drawn if row.caution and not row.is_gap}, []
    if len(drawn) < len(chart.rows):
        marks.append(_("The top %(count)d are drawn; the table has the others.") % {"count": len(drawn)})
    if small(0) in cautions:
        marks.append(_("* Rests on fewer than %(count)d records.") % {"count": SMALL})
    elif cautions:
        marks.append(_("Pale bars are incomplete."))
    return " ".join(marks)
