"""Writes SVG. Colours are attributes, for a picture that stands alone; on the page, charts.css overrides them."""

import math
from html import escape

from wcwidth import clip, width

from search.views.items import printable

COLOURS = {
    "ink": "#1c211e", "faint": "#5b635e", "rule": "#dedfd8", "track": "#eeefea", "paper": "#fff",
    "first": "#2b8a64", "second": "#d9792b", "soft": "#8cc7ac", "gap": "#f3ddd9", "word": "#17694a", "hit": "none",
}  # fmt: skip


def element(name: str, content: str = "", /, **attributes: object) -> str:
    """`content` is markup. An underscore in an attribute's name stands for a hyphen."""
    written = "".join(
        f' {key.replace("_", "-").rstrip("-")}="{round(value, 2) if isinstance(value, float) else escape(str(value))}"'
        for key, value in attributes.items()
    )
    return f"<{name}{written}>{content}</{name}>" if content else f"<{name}{written}/>"


def rect(colour: str, x: object, y: object, width: object, height: object, **more: object) -> str:
    return element("rect", class_=colour, fill=COLOURS[colour], x=x, y=y, width=width, height=height, **more)


def text(words: str, x: object, y: object, colour: str = "ink", size: float = 13, **more: object) -> str:
    return element("text", safe(words), class_=colour, fill=COLOURS[colour], x=x, y=y, font_size=size, **more)


def linked(link: str, title: str, content: str) -> str:
    if not link:
        return element("g", element("title", safe(title)) + content)
    return element("a", element("title", safe(title)) + content, href=link)


def safe(words: str) -> str:
    return escape(printable(words))


def percent(share: float) -> str:
    return f"{100 * share:.2f}%"


def shortened(words: str, columns: int) -> str:
    """A Chinese character takes two columns."""
    words = printable(words)
    return words if width(words) <= columns else clip(words, 0, columns - 1).rstrip() + "…"


def ticks(highest: float) -> list[int]:
    """Up to five round numbers from 0, the last of them not under `highest`."""
    rough = max(highest / 4, 1)
    power = 10 ** math.floor(math.log10(rough))
    step = next(factor * power for factor in (1, 2, 5, 10) if factor * power >= rough)
    return [step * number for number in range(max(1, math.ceil(highest / step)) + 1)]
