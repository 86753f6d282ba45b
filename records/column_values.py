"""How `bulk` writes JSON and times to their columns, and reads them back."""

from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any

import orjson
from django.db import connection, models
from django.utils.dateparse import parse_datetime

from records import nul

# The rows of a batch share most of their times.
TIMES_KEPT = 1024


def writer(model: type[models.Model], name: str) -> Callable[[Iterable[Any]], list[str | None]] | None:
    """For the values of many rows at once."""
    if isinstance(model._meta.get_field(name), models.JSONField):
        return _write_json
    return _write_times if _is_time_as_text(model, name) else None


def reader(model: type[models.Model], name: str) -> Callable[[str], Any] | None:
    """For a value that was selected by `expression`, and is not NULL."""
    if isinstance(model._meta.get_field(name), models.JSONField):
        return orjson.loads
    return _read_time if _is_time_as_text(model, name) else None


def expression(model: type[models.Model], name: str) -> str:
    """With a sign before it, a column has no declared type, so sqlite3 does not call Django's converter."""
    sign = "+" if _is_time_as_text(model, name) else ""
    return f"{sign}{model._meta.db_table}.{connection.ops.quote_name(name)}"


def _is_time_as_text(model: type[models.Model], name: str) -> bool:
    return isinstance(model._meta.get_field(name), models.DateTimeField) and connection.vendor == "sqlite"


def _write_json(values: Iterable[Any]) -> list[str | None]:
    return [None if value is None else nul.drop_from_json(orjson.dumps(value).decode()) for value in values]


def _write_times(moments: Iterable[datetime | None]) -> list[str | None]:
    # Two times in the hour that repeats compare as equal, though only one is after the fold.
    return [_in_utc(moment, moment.fold) if moment else None for moment in moments]


@lru_cache(TIMES_KEPT)
def _in_utc(moment: datetime, fold: int) -> str:
    return moment.astimezone(UTC).isoformat(" ")[:-6]


@lru_cache(TIMES_KEPT)
def _read_time(text: str) -> datetime | None:
    moment = parse_datetime(text)
    return moment and datetime.combine(moment, moment.time(), UTC)
