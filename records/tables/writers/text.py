"""Writes JSON Lines, CSV and TSV."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import orjson

from records.bulk import chunks
from records.tables.cleaning import FORMULA_LEADS

_ROWS_AT_ONCE = 200
_BREAKS = re.compile(r"\r\n|[\t\n\r\v\f\x1c-\x1e\x85\u2028\u2029]")


def json_lines(rows: Iterable[dict[str, Any]]) -> Iterator[bytes]:
    for chunk in chunks(rows, _ROWS_AT_ONCE):
        data = b"".join([orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE) for row in chunk])
        # JSON allows these raw, but many readers take them for the end of a line.
        for character in "\x85\u2028\u2029":
            data = data.replace(character.encode(), b"\\u%04x" % ord(character))
        yield data


def csv_lines(header: Sequence[str] | None, rows: Iterable[Sequence[Any]]) -> Iterator[bytes]:
    """The header starts with a byte-order mark, without which Excel garbles Chinese."""
    if header:
        yield "\ufeff".encode() + next(csv_lines(None, [header]))
    for chunk in chunks(rows, _ROWS_AT_ONCE):
        buffer = io.StringIO()
        csv.writer(buffer).writerows([_inert(value) for value in row] for row in chunk)
        yield buffer.getvalue().encode(errors="replace")


def tsv_lines(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> Iterator[bytes]:
    """One line a row and no quoting, as Hive, `cut` and `awk` expect."""
    yield _tsv_line(header).encode()
    for chunk in chunks(rows, _ROWS_AT_ONCE):
        yield "".join(map(_tsv_line, chunk)).encode()


def _tsv_line(row: Sequence[Any]) -> str:
    return "\t".join(_BREAKS.sub(" ", _unquoted(value)) for value in row) + "\n"


def _unquoted(value: Any) -> str:
    text = "" if value is None else str(_inert(value))
    # A spreadsheet would take the quotes off "=1+1", and then run it.
    return f"'{text}" if text.startswith('"') and text.lstrip('"').startswith(FORMULA_LEADS) else text


def _inert(value: Any) -> Any:
    return f"'{value}" if type(value) is str and value.startswith(FORMULA_LEADS) else value
