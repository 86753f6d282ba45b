"""What the reader of each format gives, and the limits that they share."""

import io
import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date, time
from typing import IO, Any, NamedTuple

from django.utils.translation import gettext as _

from records.errors import UserError

MAX_FILE_BYTES = 10 * 1024**3
MAX_CELL_LENGTH = 1_000_000
MAX_ROW_LENGTH = 4 * MAX_CELL_LENGTH
MAX_COLUMNS = 1000


class Line(NamedTuple):
    # As an editor or a spreadsheet counts, from 1.
    number: int
    cells: list[str]
    # Why the line could not be divided into cells.
    fault: str = ""


@dataclass
class Sheet:
    lines: Iterator[Line]
    # How much has been read, from 0 to 1, given the number of the last line.
    progress: Callable[[int], float]
    name: str = ""
    # Where the format itself names the columns.
    header: list[str] | None = None


def too_long() -> str:
    return _("it is over the limit of %(cell)s characters a cell, or %(row)s a row") % {
        "cell": f"{MAX_CELL_LENGTH:,}",
        "row": f"{MAX_ROW_LENGTH:,}",
    }


def size_of(file: IO[bytes]) -> int:
    position, size = file.tell(), file.seek(0, io.SEEK_END)
    file.seek(position)
    return size


def check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise UserError(_("It is over the limit of %(size)s GB. Split it.") % {"size": MAX_FILE_BYTES // 1024**3})


def check_width(width: int) -> None:
    if width > MAX_COLUMNS:
        raise UserError(_("It is over the limit of %(count)s columns.") % {"count": MAX_COLUMNS})


def as_cell(value: Any) -> str:
    """The text of a typed value. A list or a dictionary becomes JSON."""
    if isinstance(value, str):
        return value
    if value is None or value != value:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() and abs(value) < 1e18 else f"{value:.15g}"
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if not isinstance(value, list | dict):
        return str(value)
    _check_depth(value)
    return json.dumps(value, ensure_ascii=False, default=str)


def _check_depth(value: Any) -> None:
    """The depth at which `json` gives up differs between versions of Python."""
    level = [value]
    for _depth in range(100):
        parts = (part for each in level for part in (each.values() if isinstance(each, dict) else each))
        if not (level := [part for part in parts if isinstance(part, list | dict)]):
            return
    raise UserError(_("Its JSON is nested more than 100 deep."))


def flatten(item: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """A nested object gives columns such as `company.name`. Those of Gleanery's own export stay whole."""
    if "duplicate_of" in item and "original" in item:
        return item
    flat = {}
    for name, value in item.items():
        if isinstance(value, dict) and prefix.count(".") < 8:
            flat.update(flatten(value, f"{prefix}{name}."))
        else:
            flat[f"{prefix}{name}"] = value
    return flat
