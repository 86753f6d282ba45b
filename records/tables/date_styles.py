"""Dates that only their whole column can explain."""

import re
from datetime import datetime, timedelta

from records.tables.columns import Column
from records.tables.formats.sheet import Line
from records.tables.layout import NUMERIC_DATE

# How Excel counts days, for the years 1982 to 2064.
_SERIAL = re.compile(r"[345]\d{4}(?:\.\d+)?")
_EXCEL_EPOCH = datetime(1899, 12, 30)  # noqa: DTZ001


def holds_dates(target: str) -> bool:
    return target.endswith("_at") or target == "as_of"


def date_order(columns: list[Column], sample: list[Line]) -> str:
    """One 25/03/2024 shows that the table's 03/04/2024 is in April. With no such sign, it is left unread."""
    places = [column.number - 1 for column in columns if holds_dates(column.target)]
    cells = (line.cells[place].strip() for line in sample for place in places if place < len(line.cells))
    pairs = [(int(found[1]), int(found[2])) for cell in cells if (found := NUMERIC_DATE.match(cell))]
    day_first, month_first = any(first > 12 for first, _ in pairs), any(second > 12 for _, second in pairs)
    return "" if day_first == month_first else "dmy" if day_first else "mdy"


def plain_date(text: str, order: str) -> str:
    if order and (found := NUMERIC_DATE.match(text)):
        day, month = (found[1], found[2]) if order == "dmy" else (found[2], found[1])
        return f"{found[3] if len(found[3]) == 4 else '20' + found[3]}-{month:0>2}-{day:0>2}{text[found.end() :]}"
    if _SERIAL.fullmatch(text):
        return (_EXCEL_EPOCH + timedelta(seconds=round(float(text) * 86400))).isoformat(" ")
    return text
