"""Reads XLS, XLSX and ODS."""

import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from typing import IO

from django.utils.translation import gettext as _
lazy from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from records.errors import UserError
from records.tables.formats.ranges import check_range
from records.tables.formats.sheet import Line, Sheet, as_cell, check_width, size_of

# Unlike text, a sheet is held in memory whole.
MAX_UNPACKED_BYTES = 1024**3


def read_workbook(file: IO[bytes]) -> Iterator[Sheet]:
    """Every visible sheet."""
    try:
        unpacked, is_open_document = _inspect(file)
        if unpacked > MAX_UNPACKED_BYTES:
            problem = _("Unpacked, it is over the limit of %(size)s GB. Save it as CSV.")
            raise UserError(problem % {"size": MAX_UNPACKED_BYTES // 1024**3})
        with CalamineWorkbook.from_filelike(file) as book:
            for about in book.sheets_metadata:
                if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible:
                    sheet = book.get_sheet_by_name(about.name, load_merged_cells=not is_open_document)
                    if sheet.end:
                        yield _as_sheet(sheet, sheet.end[0] + 1, [] if is_open_document else sheet.merged_cell_ranges)
    except PasswordError as error:
        raise UserError(_("It is protected by a password. Save a copy without one.")) from error
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, SyntaxError) as error:
        problem = _("It cannot be read as a workbook (%(problem)s). If it is an archive, unpack it.")
        raise UserError(problem % {"problem": error}) from error


def _inspect(file: IO[bytes]) -> tuple[int, bool]:
    try:
        if file.read(2) != b"PK":
            return size_of(file), False
        with zipfile.ZipFile(file) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
            for member in archive.infolist() if unpacked <= MAX_UNPACKED_BYTES else ():
                check_range(archive, member)
            return unpacked, "content.xml" in archive.namelist()
    finally:
        file.seek(0)


def _as_sheet(sheet: CalamineSheet, height: int, merged: list[tuple[tuple[int, int], tuple[int, int]]]) -> Sheet:
    check_width(sheet.width)
    left = sheet.start[1] if sheet.start else 0
    # A cell that is merged downwards, such as the company of several jobs, belongs to each of its rows.
    starts = defaultdict(list)
    for (top, column), (bottom, _right) in merged:
        if bottom > top and 0 <= column - left < sheet.width:
            starts[top].append((column - left, bottom))

    def lines() -> Iterator[Line]:
        carried: dict[int, tuple[str, int]] = {}
        for index, values in enumerate(sheet.iter_rows()):
            cells = [as_cell(value) for value in values[-sheet.width :]]
            if any(cells):
                for column, (cell, bottom) in carried.items():
                    if index <= bottom:
                        cells[column] = cell
                carried.update((column, (cells[column], bottom)) for column, bottom in starts.get(index, ()))
                yield Line(index + 1, cells)

    return Sheet(lines(), lambda number: number / height, sheet.name)
