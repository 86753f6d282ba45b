"""Lays out a word cloud in lines, from the middle outwards, so that no word is dropped, turned or covered."""

import math
from collections import deque
from dataclasses import dataclass

from wcwidth import width

from search.charts.chart import Chart, Row
from search.charts.svg import linked, shortened, text

WIDTH = 380
SMALLEST, LARGEST = 13, 38
SPACE, LEADING = 11, 11
LONGEST = 18


@dataclass(frozen=True)
class Word:
    row: Row
    text: str
    size: float
    colour: str

    @property
    def width(self) -> float:
        """Generous, since the font is the reader's."""
        ems = (1 if width(c) == 2 or c in "MWm@%w" else 0.75 if c.isupper() else 0.6 for c in self.text)
        return self.size * sum(ems)


def cloud(chart: Chart) -> tuple[str, int, int]:
    """The markup, its height and its width."""
    parts, y = [], 0.0
    for line in _lines(_words(chart)):
        tallest = max(word.size for word in line)
        x = (WIDTH - sum(word.width + SPACE for word in line) + SPACE) / 2
        for word in line:
            baseline = y + (tallest + LEADING) / 2 + 0.36 * word.size
            weight = 600 if word.size > 20 else 400
            shape = text(
                word.text,
                x + word.width / 2,
                baseline,
                word.colour,
                word.size,
                text_anchor="middle",
                font_weight=weight,
            )
            told = f"{word.row.label}: {chart.columns[0].label} {chart.shown(word.row)[0]}"
            parts.append(linked(word.row.link(0), told, shape))
            x += word.width + SPACE
        y += tallest + LEADING
    return "".join(parts), math.ceil(y), WIDTH


def _words(chart: Chart) -> list[Word]:
    roots = [math.sqrt(row.values[0] or 0) for row in chart.rows]
    least, spread = min(roots), max(roots) - min(roots)
    words = []
    for rank, (row, root) in enumerate(zip(chart.rows, roots, strict=True)):
        size = SMALLEST + (LARGEST - SMALLEST) * ((root - least) / spread if spread else 0.1)
        colour = "word" if rank < 6 else "ink" if rank < 20 else "faint"
        word = Word(row, shortened(row.label, LONGEST), size, colour)
        words.append(word if word.width <= WIDTH else Word(row, word.text, size * WIDTH / word.width, colour))
    return words


def _lines(words: list[Word]) -> deque[deque[Word]]:
    """Each line takes the largest word left, and then others from both ends, so that large and small ones mix."""
    lines: deque[deque[Word]] = deque()
    while words:
        line = deque([words.pop(0)])
        room = WIDTH * max(0.6, 1 - 0.012 * ((len(lines) + 1) // 2) ** 2) - line[0].width
        for word in [*words[:1], *words[len(words) // 3 + 1 :], *words[1 : len(words) // 3 + 1]]:
            if word.width + SPACE <= room:
                (line.append if len(line) % 2 else line.appendleft)(word)
                words.remove(word)
                room -= word.width + SPACE
        (lines.append if len(lines) % 2 else lines.appendleft)(line)
    return lines
