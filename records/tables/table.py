"""A file as tables: for each a plan of its columns, and its rows in batches."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from itertools import chain, islice
from typing import IO

from django.utils.translation import gettext as _

from records.kinds import Kind
from records.tables.columns import BY_CONTENT, BY_USER, Choices, Column, understand
from records.tables.date_styles import date_order
from records.tables.formats import read_sheets
from records.tables.formats.sheet import Line, Sheet, check_width
from records.tables.headers import find_header, is_known
from records.tables.links import Links

SAMPLE_ROWS = 1000
# Each commit rewrites most pages of the indexes on hashes, however few its rows.
BATCH_ROWS = 3000
# Characters in a batch, or in the sample, at most.
BATCH_LENGTH = 1_500_000


@dataclass(frozen=True)
class Options:
    source: str
    as_of: datetime
    # By the name of the sheet. Those under "" hold for any other.
    choices: Mapping[str, Choices] = field(default_factory=dict)


@dataclass(frozen=True)
class Plan:
    """All that it takes to turn a row into a draft, in any process."""

    kind: Kind
    sheet: str
    columns: list[Column]
    source: str
    as_of: datetime
    # "dmy" or "mdy", where the table's dates show which.
    date_order: str


@dataclass
class Batch:
    plan: Plan
    lines: list[Line]
    # The places, in `lines`, of the rows whose link is not theirs alone.
    shared: list[int]
    progress: float


class Table:
    def __init__(self, kind: Kind, sheet: Sheet, lines: Iterator[Line], options: Options) -> None:
        self.sheet = sheet
        sample = list(_some(lines, SAMPLE_ROWS))
        header, sample = (sheet.header, sample) if sheet.header else find_header(kind.layout, sample)
        self.header = [] if sheet.header or not header else [cell for cell in header if cell]
        self.lines = chain(sample, lines)
        # What follows a header in another order, as when two files were joined.
        self.rest: Iterator[Line] | None = None
        whole = []
        for line in sample:
            if self._is_header(line) and self._names(line) != self.header:
                break
            if not line.fault and not self._is_header(line):
                whole.append(line)
        widths = sorted(len(line.cells) for line in whole) or [0]
        width = max(len(header or ()), widths[len(widths) // 2])
        check_width(width)
        if header and width == len(header) + 1 and all(line.cells[0].isdecimal() for line in whole):
            # R gives its row numbers no header cell.
            header = ["", *header] if any(line.cells[-1] for line in whole) else header
        names = [*(header or ()), *[""] * (width - len(header or ()))]
        choices = options.choices.get(sheet.name, options.choices.get("", ()))
        columns = understand(kind, names, whole, choices)
        self.links = Links(columns, whole)
        self.plan = Plan(kind, sheet.name, columns, options.source, options.as_of, date_order(columns, whole))
        # Why the table should not be imported before the user has said more.
        self.doubt = _doubt(columns, has_header=header is not None)

    def batches(self) -> Iterator[Batch]:
        while not self.rest and (batch := self._next_batch()):
            yield batch

    def _next_batch(self) -> Batch | None:
        """Each line is looked at as it is read, while it is in the processor's cache."""
        lines: list[Line] = []
        shared, line = [], None
        for line in _some(self.lines, BATCH_ROWS):
            if not self._is_header(line):
                if self.links.is_shared(line.cells):
                    shared.append(len(lines))
                lines.append(line)
            elif self._names(line) != self.header:
                self.rest = chain([line], self.lines)
                break
        return Batch(self.plan, lines, shared, self.sheet.progress(line.number)) if line else None

    def _is_header(self, line: Line) -> bool:
        if not self.header or (line.cells[0] not in self.header and line.cells[-1].strip() not in self.header):
            return False
        names = self._names(line)
        return sum(name in self.header for name in names) > max(len(names), len(self.header)) / 2

    @staticmethod
    def _names(line: Line) -> list[str]:
        return [name for cell in line.cells if (name := cell.strip('\ufeff" \t\r\n'))]


def read_tables(kind: Kind, file: IO[bytes], name: str, options: Options) -> Iterator[Table]:
    """A table's batches must be taken, or given up, before the next table is."""
    for sheet in read_sheets(file, name, partial(is_known, kind.layout)):
        rest: Iterator[Line] | None = (line for line in sheet.lines if any(map(str.strip, line.cells)))
        while rest:
            table = Table(kind, sheet, rest, options)
            yield table
            rest = table.rest


def _some(lines: Iterator[Line], count: int) -> Iterator[Line]:
    length = 0
    for line in islice(lines, count):
        yield line
        length += sum(map(len, line.cells))
        if length > BATCH_LENGTH:
            return


def _doubt(columns: list[Column], *, has_header: bool) -> str:
    title = next((column for column in columns if column.target == "title"), None)
    if not has_header and not any(column.reason == BY_USER for column in columns):
        return _("It has no header, so what its columns hold is only a guess.")
    if not title:
        return _("No column was recognised as the title.")
    if title.reason == BY_CONTENT and len(columns) == 1:
        return _("It does not look like a table.")
    return ""
