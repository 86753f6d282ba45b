"""A chart as a picture that can be quoted alone: with its title, its search, and what it rests on."""

from collections.abc import Sequence

from wcwidth import wrap

from search.charts.chart import Chart
from search.charts.drawing import draw
from search.charts.svg import element, rect, shortened, text
from search.views.items import printable

FONTS = "system-ui, 'Segoe UI', 'PingFang SC', 'Microsoft YaHei', 'Noto Sans CJK SC', sans-serif"
MARGIN, GUTTER, PANEL, WIDE = 28, 48, 360, 640
ACROSS = 3


def picture(chart: Chart, footnotes: Sequence[str]) -> str:
    drawings = draw(chart)
    across = min(ACROSS, len(drawings)) if chart.panels and drawings else 1
    each = PANEL if across > 1 else WIDE
    inner = across * (each + MARGIN) - MARGIN
    parts = [text(chart.title, MARGIN, MARGIN + 16, size=20, font_weight=700)]
    y = _write(parts, [chart.about], MARGIN + 22, inner) + 16
    for start in range(0, len(drawings), across):
        heights = []
        for place, drawing in enumerate(drawings[start : start + across]):
            x, indent = MARGIN + place * (each + MARGIN), GUTTER if chart.shape == "columns" else 0
            if drawing.panel:
                parts.append(text(shortened(drawing.panel, 24), x, y + 13, size=15, font_weight=700))
            heights.append(round(drawing.height * (1.4 if drawing.width else 1)))
            parts.append(drawing.markup(x=x + indent, y=y, width=each - indent, height=heights[-1]))
        y += max(heights) + 14
    height = _write(parts, footnotes, y, inner) + MARGIN
    content = rect("paper", 0, 0, "100%", "100%") + "".join(parts)
    width = inner + 2 * MARGIN
    size = {"width": width, "height": height, "viewBox": f"0 0 {width} {height}"}
    return element("svg", content, xmlns="http://www.w3.org/2000/svg", font_family=FONTS, **size)


def _write(parts: list[str], paragraphs: Sequence[str], y: int, width: int) -> int:
    """Adds the lines below `y`, and says where they end."""
    for paragraph in paragraphs:
        for line in wrap(printable(paragraph), int(width / 6.6)):
            y += 18
            parts.append(text(line, MARGIN, y, "faint", 12))
    return y
