"""Refuses a sheet that would take far more memory than its content does.

The reader takes 32 bytes for each cell of the range, filled or not, so one stray cell can cost a small sheet 3 GB.
"""

import re
from collections.abc import Iterator
from typing import IO
from zipfile import ZipFile, ZipInfo

from django.utils.translation import gettext as _
lazy from lxml import etree
lazy from xlsxwriter.utility import xl_col_to_name

from records.errors import UserError

FREE_CELLS = 10_000_000
# Beyond those, a cell for this much XML. A filled one takes 25 bytes or more.
BYTES_A_CELL = 10
_FILLED_CELL = re.compile(rb' r="([A-Z]{1,3})(\d{1,7})"[^<>/]{0,200}>')
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def check_range(archive: ZipFile, member: ZipInfo) -> None:
    if member.filename != "content.xml" and not member.filename.startswith("xl/worksheets/"):
        return
    with archive.open(member) as xml:
        for width, height in _ods_extents(xml) if member.filename == "content.xml" else _xlsx_extents(xml):
            if width * height > FREE_CELLS + member.file_size // BYTES_A_CELL:
                problem = _(
                    "A sheet is over the limit: it has cells out to column %(column)s and row %(row)s. Delete them."
                )
                raise UserError(problem % {"column": xl_col_to_name(width - 1), "row": height})


def _xlsx_extents(xml: IO[bytes]) -> Iterator[tuple[int, int]]:
    width, text = 0, b""
    while piece := xml.read(2**22):
        # A cell may lie across two pieces.
        if cells := _FILLED_CELL.findall(text := text[-300:] + piece):
            column = max({name for name, _row in cells}, key=lambda name: (len(name), name))
            width = max(width, sum((letter - ord("@")) * 26**place for place, letter in enumerate(reversed(column))))
            yield width, int(cells[-1][1])


def _ods_extents(xml: IO[bytes]) -> Iterator[tuple[int, int]]:
    """There a few bytes can repeat a cell or a row a million times."""

    def times(element: etree._Element, what: str) -> int:
        count = element.get(f"{_TABLE}number-{what}-repeated", "")
        return int(count[:12]) if count.isdecimal() else 1

    width = height = 0
    tags = [f"{_TABLE}table", f"{_TABLE}table-row"]
    for _event, element in etree.iterparse(xml, tag=tags, resolve_entities=False, huge_tree=True):
        if element.tag == tags[0]:
            width = height = 0
        else:
            height, place = height + times(element, "rows"), 0
            ends = [place for cell in element if (place := place + times(cell, "columns")) and len(cell)]
            if ends:
                width = max(width, ends[-1])
                yield width, height
        element.clear()
