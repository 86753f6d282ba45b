"""Writes many rows at once. The ORM's `bulk_create` spends several times as long on each row as the database does."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from functools import lru_cache
from itertools import islice
from operator import itemgetter
from typing import Any, TypeVar

import orjson
from django.db import connection, models

from records import nul

T = TypeVar("T")
Row = Mapping[str, Any]
# Below the number of parameters that any supported database takes in one statement.
LOOKUP_SIZE = 900


def chunks(items: Iterable[T], size: int = LOOKUP_SIZE) -> Iterator[list[T]]:
    iterator = iter(items)
    while chunk := list(islice(iterator, size)):
        yield chunk


def insert(model: type[models.Model], rows: Sequence[Row], *, ignore_conflicts: bool = False) -> None:
    """Every row must have the columns of the first. Model defaults do not apply, and no signal is sent."""
    if rows:
        names = list(rows[0])
        columns = ", ".join(map(connection.ops.quote_name, names))
        tail = " ON CONFLICT DO NOTHING" if ignore_conflicts else ""
        sql = f"INSERT INTO {model._meta.db_table} ({columns}) VALUES ({', '.join(['%s'] * len(names))}){tail}"
        _execute(model, sql, names, rows)


def update(model: type[models.Model], rows: Sequence[Row]) -> None:
    """Set the given columns of each row, which is found by its `id`."""
    if rows:
        names = [name for name in rows[0] if name != "id"]
        columns = ", ".join(f"{connection.ops.quote_name(name)} = %s" for name in names)
        _execute(model, f"UPDATE {model._meta.db_table} SET {columns} WHERE id = %s", [*names, "id"], rows)


def select(model: type[models.Model], names: Sequence[str], by: str, values: Iterable[int]) -> list[Any]:
    """Tuples of integer columns, from the rows whose column `by` holds one of the values."""
    quote, rows = connection.ops.quote_name, []
    start = f"SELECT {', '.join(map(quote, names))} FROM {model._meta.db_table} WHERE {quote(by)} IN"
    for chunk in chunks(values):
        with connection.cursor() as cursor:
            cursor.execute(f"{start} ({', '.join(['%s'] * len(chunk))})", chunk)
            rows += cursor.fetchall()
    return rows


def execute(model: type[models.Model], change: str, parameters: Sequence[Sequence[Any]]) -> None:
    """Run `UPDATE table`, followed by `change`, once for each set of parameters."""
    if parameters:
        with connection.cursor() as cursor:
            cursor.executemany(f"UPDATE {model._meta.db_table} {change}", parameters)


def _execute(model: type[models.Model], sql: str, names: list[str], rows: Sequence[Row]) -> None:
    columns = []
    for name in names:
        column = list(map(itemgetter(name), rows))
        if adapt := _adapter(model._meta.get_field(name)):
            column = [None if value is None else adapt(value) for value in column]
        columns.append(column)
    with connection.cursor() as cursor:
        cursor.executemany(sql, list(zip(*columns, strict=True)))


def _adapter(field: object) -> Callable[[Any], Any] | None:
    if isinstance(field, models.JSONField):
        return lambda value: nul.drop_from_json(orjson.dumps(value).decode())
    if isinstance(field, models.DateTimeField) and connection.vendor == "sqlite":
        return _naive_utc
    return None


# A batch shares most of its times.
@lru_cache(1024)
def _naive_utc(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(" ")[:-6]
