"""Reads CSV and its relatives, so that a broken line costs no other."""

import csv
import io
import re
from collections import Counter, deque
from collections.abc import Iterator
from itertools import islice

from django.utils.translation import gettext as _

from records.errors import UserError
from records.tables.formats.sheet import MAX_CELL_LENGTH, MAX_ROW_LENGTH, Line, Sheet, too_long
from records.tables.formats.text import UNDECODABLE, not_text, printable, progress_of

_DELIMITERS = ",\t;|\x01"
_DECLARED = re.compile(r'"?sep=(.)"?[\r\n]', re.IGNORECASE)
# After an unclosed quote the lines that it swallowed are read again, which a file could make quadratic.
_MAX_REREAD = 50 * MAX_ROW_LENGTH


def read_delimited(text: io.TextIOWrapper, head: str) -> Sheet:
    csv.field_size_limit(MAX_CELL_LENGTH)
    source = _Source(text)
    if declared := _DECLARED.match(head):
        source.start_row()
        next(iter(source))
    head = head[:300_000]
    delimiter = declared[1] if declared else max(_DELIMITERS, key=lambda choice: _shape(head, choice)[0])
    return Sheet(_lines(source, delimiter, _shape(head, delimiter)[1]), progress_of(text))


def _shape(head: str, delimiter: str) -> tuple[tuple[float, int], int]:
    """How well this delimiter divides the text into even rows, and their usual width."""
    rows = islice(filter(None, csv.reader(io.StringIO(head, newline=""), delimiter=delimiter)), 300)
    widths = [len(row) for row in rows]
    width, count = max(Counter(widths).items(), key=lambda pair: (pair[0] > 1, pair[1], pair[0]))
    # Commas within the cells of a TSV may be even too, but they leave the header whole.
    share = count / len(widths) + (widths[0] > 1) / 2
    return (round(share, 1) if width > 1 else 0, width), width


class _Source:
    """The file's lines. It holds those of the current row, so that they can be put back."""

    def __init__(self, text: io.TextIOWrapper) -> None:
        self.text = text
        self.held: list[str] = []
        self.again: deque[str] = deque()
        self.number, self.length, self.reread = 1, 0, 0

    def __iter__(self) -> Iterator[str]:
        again, hold, readline = self.again, self.held.append, self.text.readline
        while line := again.popleft() if again else readline(MAX_ROW_LENGTH + 1):
            hold(line)
            self.length += len(line)
            if self.length > MAX_ROW_LENGTH:
                while len(line) > MAX_ROW_LENGTH and line[-1] not in "\r\n":
                    line = self.text.readline(MAX_ROW_LENGTH + 1)
                self.held[-1] = self.held[-1][:MAX_ROW_LENGTH]
                raise csv.Error("over the limit")
            yield line

    def start_row(self) -> None:
        self.number += len(self.held)
        self.held.clear()
        self.length = 0

    def keep_first_line(self) -> None:
        self.reread += self.length - len(self.held[0])
        if self.reread > _MAX_REREAD:
            raise UserError(
                _("Too many quotation marks are never closed, up to line %(line)s.") % {"line": self.number}
            )
        self.again.extendleft(reversed(self.held[1:]))
        del self.held[1:]


def _lines(source: _Source, delimiter: str, width: int) -> Iterator[Line]:
    def reader() -> Iterator[list[str]]:
        return csv.reader(source, delimiter=delimiter, strict=True, skipinitialspace=True)

    rows = reader()
    while True:
        source.start_row()
        try:
            cells, fault = next(rows), ""
            if len(cells) != width and len(source.held) > 1 and _swallows_rows(source.held, delimiter, width):
                raise csv.Error
        except StopIteration:
            return
        except csv.Error as error:
            cells, fault = _mend(source, delimiter, width, is_long="limit" in str(error))
            rows = reader()
        if not fault and UNDECODABLE in "".join(source.held):
            fault = not_text()
        yield Line(source.number, [printable("".join(source.held))] if fault else cells, fault)


def _swallows_rows(lines: list[str], delimiter: str, width: int) -> bool:
    return all(line.count(delimiter) >= width - 1 for line in lines[:2])


def _mend(source: _Source, delimiter: str, width: int, *, is_long: bool) -> tuple[list[str], str]:
    """Many scripts join cells with no thought for quotes, which are then just part of the text."""
    first = source.held[0].rstrip("\r\n")
    # A long cell of many lines must not come back as rows.
    if len(first) > MAX_CELL_LENGTH or (is_long and not _swallows_rows(source.held, delimiter, width)):
        return [], too_long()
    tight = re.sub(f'" +(?={re.escape(delimiter)}|$)', '"', first)
    if len(source.held) == 1 and first.count('"') % 2 == 0:
        cells = next(csv.reader([tight], delimiter=delimiter, skipinitialspace=True))
        if tight != first or len(cells) == width != first.count(delimiter) + 1:
            return cells, ""
    source.keep_first_line()
    if len(cells := first.split(delimiter)) == width:
        return cells, ""
    return [], _("a quotation mark is not closed")
