"""Writes XLSX."""

import tempfile
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

lazy import xlsxwriter

# Excel's own limits. It counts a cell's length in UTF-16 units.
SHEET_ROWS = 1_048_576
CELL_LENGTH = 32_767
_SAFE_LENGTH = CELL_LENGTH // 2


def xlsx_file(
    name: str, header: Sequence[str], rows: Iterable[Sequence[Any]], times: Collection[str]
) -> Iterator[bytes]:
    """A zip file cannot be sent before it is complete, so it is built on disk. A row's first cell is its id."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "export.xlsx"
        book = xlsxwriter.Workbook(path, {"constant_memory": True, "tmpdir": folder, "use_zip64": True})
        main, rest = _Sheets(book, name, header, times), _Sheets(book, "continued", ("id", "column", "text"), ())
        main.start()
        for row in rows:
            cells = list(row)
            for column, value in enumerate(cells):
                if type(value) is str and len(value) > _SAFE_LENGTH:
                    cells[column], *parts = _split(value)
                    for part in parts:
                        rest.add((cells[0], header[column], part))
            main.add(cells)
        book.close()
        with path.open("rb") as file:
            yield from iter(lambda: file.read(256 * 1024), b"")


def _split(text: str) -> list[str]:
    size = CELL_LENGTH if max(text) <= "\uffff" else _SAFE_LENGTH
    return [text[start : start + size] for start in range(0, len(text), size)]


class _Sheets:
    """A table that goes on in a new sheet when one is full."""

    def __init__(self, book: Any, name: str, header: Sequence[str], times: Collection[str]) -> None:
        self.book, self.name, self.header = book, name, header
        self.times = {column for column, title in enumerate(header) if title in times}
        self.bold = book.add_format({"bold": True})
        self.time_format = book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})
        self.count, self.row = 0, SHEET_ROWS

    def start(self) -> None:
        self.count += 1
        self.sheet = self.book.add_worksheet(self.name if self.count == 1 else f"{self.name} {self.count}")
        self.sheet.freeze_panes(1, 0)
        self.sheet.set_column(1, len(self.header) - 1, 20)
        for column, title in enumerate(self.header):
            self.sheet.write_string(0, column, title, self.bold)
        self.row = 1

    def add(self, cells: Sequence[Any]) -> None:
        if self.row == SHEET_ROWS:
            self.start()
        for column, value in enumerate(cells):
            if value is None or value == "":
                continue
            if column in self.times:
                moment = datetime.fromisoformat(value).replace(tzinfo=None)
                self.sheet.write_datetime(self.row, column, moment, self.time_format)
            elif type(value) is not str:
                self.sheet.write_number(self.row, column, value)
            elif value.startswith("<r>") and value.endswith("</r>"):
                # XlsxWriter would copy such a text into the file as markup.
                self.sheet.write_string(self.row, column, f"{value} ")
            else:
                self.sheet.write_string(self.row, column, value)
        self.row += 1
