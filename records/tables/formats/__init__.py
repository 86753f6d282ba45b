"""Opens a table file of any format as sheets of rows."""

import re
from collections.abc import Callable, Iterator
from pathlib import PurePath
from typing import IO

from django.utils.translation import gettext as _

from records.errors import UserError
from records.tables.formats.delimited import read_delimited
from records.tables.formats.objects import read_json
from records.tables.formats.parquet import read_parquet
from records.tables.formats.sheet import Sheet, check_size, size_of
from records.tables.formats.text import open_text
from records.tables.formats.workbook import read_workbook

_JSON = re.compile(r'(?:.*\n)?[\s\[]*\{\s*"[^"]*"\s*:')
_PACKED = (b"\x1f\x8b", b"Rar!", b"7z\xbc\xaf", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd")


def read_sheets(file: IO[bytes], name: str, is_known: Callable[[str], bool]) -> Iterator[Sheet]:
    """The content decides the format, as many an .xls is really text. `is_known` tells a header that names a field."""
    if not file.seekable():
        raise UserError(_("It is a pipe. Save it as a file first."))
    check_size(size_of(file))
    start = file.read(8)
    file.seek(0)
    if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        yield from read_workbook(file)
    elif start.startswith(b"PAR1"):
        yield read_parquet(file)
    elif start.startswith(_PACKED):
        raise UserError(_("It is a compressed archive. Unpack it, and import what it holds."))
    else:
        text, head = open_text(file)
        lead = head.lstrip()[:200].lower()
        if lead.startswith(("<!doctype", "<html", "<?xml", "<table", "<meta")):
            raise UserError(_("It is a web page or XML. If a spreadsheet opens it, save it there as XLSX or CSV."))
        is_json = PurePath(name).suffix.lower() in (".json", ".jsonl", ".ndjson")
        if _JSON.match(lead) or (is_json and lead.startswith(("{", "[", "/", "#", "`"))):
            yield read_json(text, head, is_known)
        else:
            yield read_delimited(text, head)
