"""Finds a table's header, and says which targets a header names."""

import re
import unicodedata
from functools import lru_cache

from records.tables.cleaning import clean_text
from records.tables.formats.sheet import MAX_COLUMNS, Line
from records.tables.layout import Layout, Target, is_link

_PLACEHOLDER = re.compile(r"(?:column|col|field|unnamed|字段|列)\d+(?:文本)?|\d{1,3}|")
# Title rows above a header are few.
_DEPTH = 30


@lru_cache(4096)
def squeeze(header: str) -> str:
    """`Job_Title`, `jobTitle` and `Job title (text)` are one header. Octoparse adds `_文本`."""
    text = unicodedata.normalize("NFKC", header[:200]).lower()
    return re.sub(r"[\W_]+", "", re.sub(r"(?<=.)(?:\(.*?\)|\[.*?\]|_文本$|\.\d$)", "", text))


def is_named(target: Target, header: str) -> bool:
    name = squeeze(header)
    return name == squeeze(target.name) or bool(name and target.names and re.fullmatch(target.names, name))


def is_hinted(target: Target, header: str) -> bool:
    return bool(target.hints and re.search(target.hints, squeeze(header)))


def is_ruled_out(target: Target, header: str) -> bool:
    return bool(target.never and re.search(target.never, squeeze(header)))


def is_known(layout: Layout, header: str) -> bool:
    return any(is_named(target, header) for target in layout.all_targets)


def find_header(layout: Layout, lines: list[Line]) -> tuple[list[str] | None, list[Line]]:
    """The header, if there is one, and the lines that are neither it nor titles above it."""
    top = [line for line in lines[:_DEPTH] if not line.fault]
    if not top:
        return None, lines
    filled = sorted(map(_filled, top))
    wide = next(line for line in top if _filled(line) >= min(filled[-1], max(2, filled[len(filled) // 2] / 2)))
    best = max(top, key=lambda line: _count_names(layout, line))
    if _count_names(layout, best) < 2:
        following = next((line for line in top if line.number > wide.number), None)
        is_filler = all(_PLACEHOLDER.fullmatch(squeeze(cell)) for cell in wide.cells)
        best = following if is_filler and following and not _is_data(layout, following) else wide
        if _is_data(layout, best):
            return None, [line for line in lines if line.number >= best.number]

    def is_record(line: Line) -> bool:
        if line.number < best.number:
            return bool(line.fault) or (_filled(line) > len(best.cells) / 2 and _is_data(layout, line))
        # A second header may follow, in another language.
        return line is not best and not (line.number == best.number + 1 and _is_header(layout, line))

    return [cell.strip("\ufeff \t\r\n") for cell in best.cells], list(filter(is_record, lines))


def _filled(line: Line) -> int:
    return len({cell for cell in line.cells if cell.strip()})


def _count_names(layout: Layout, line: Line) -> int:
    cells = [cell for cell in line.cells[:MAX_COLUMNS] if len(cell) < 60]
    return sum(any(is_named(target, cell) for cell in cells) for target in layout.all_targets)


def _is_header(layout: Layout, line: Line) -> bool:
    return _count_names(layout, line) >= 2 and not _is_data(layout, line)


def _is_data(layout: Layout, line: Line) -> bool:
    cells = [text for cell in line.cells[:MAX_COLUMNS] if (text := clean_text(cell)) and not is_known(layout, text)]
    telling = [target.fits for target in layout.all_targets if target.telling and target.fits]
    fitting = sum(any(fits(cell) for fits in telling) for cell in cells)
    return any(map(is_link, cells)) or fitting >= max(min(2, len(line.cells)), _filled(line) / 4)
