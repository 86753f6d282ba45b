"""Reads and writes on the path of every record, where the ORM would take several times as long as the database."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Sized
from datetime import UTC, datetime
from itertools import islice
from operator import itemgetter
from typing import Any, TypeVar

import orjson
from django.db import connection, models

from records import nul

T = TypeVar("T")
M = TypeVar("M", bound=models.Model)
Row = Mapping[str, Any]
Columns = dict[str, Any]
# Below the number of parameters that any supported database takes in one statement.
LOOKUP_SIZE = 900


def chunks(items: Iterable[T], size: int = LOOKUP_SIZE) -> Iterator[list[T]]:
    iterator = iter(items)
    while chunk := list(islice(iterator, size)):
        yield chunk


def insert(model: type[models.Model], rows: Sequence[Row], *, on_conflict: str = "") -> None:
    """Every row must have the columns of the first. Model defaults do not apply, and no signal is sent."""
    if rows:
        names = list(rows[0])
        columns = ", ".join(map(connection.ops.quote_name, names))
        tail = f" ON CONFLICT {on_conflict}" if on_conflict else ""
        sql = f"INSERT INTO {model._meta.db_table} ({columns}) VALUES ({places(names)}){tail}"
        _execute(model, sql, names, rows)


def update(model: type[models.Model], rows: Sequence[Row]) -> None:
    """Set the given columns of each row, which is found by its `id`."""
    if rows:
        names = [name for name in rows[0] if name != "id"]
        columns = ", ".join(f"{connection.ops.quote_name(name)} = %s" for name in names)
        _execute(model, f"UPDATE {model._meta.db_table} SET {columns} WHERE id = %s", [*names, "id"], rows)


def save(instance: models.Model) -> None:
    """As `instance.save()` on a stored row, with no signal."""
    model = type(instance)
    update(model, [{name: getattr(instance, name) for name in all_columns(model)}])


def select(model: type[models.Model], names: Sequence[str], by: str, wanted: Iterable[int]) -> list[Any]:
    """Tuples of integer columns, from the rows whose column `by` holds one of the wanted values."""
    start = f"{_selecting(model, names)} WHERE {connection.ops.quote_name(by)} IN"
    return [row for chunk in chunks(wanted) for row in _fetch(f"{start} ({places(chunk)})", chunk)]


def query(model: type[models.Model], names: Sequence[str], rest: str, parameters: Sequence[Any]) -> list[Columns]:
    """Run `SELECT names FROM table`, followed by `rest`. The ORM takes longer to write such a query than to run it."""
    return _convert(model, names, _fetch(f"{_selecting(model, names)} {rest}", parameters))


def get(model: type[M], rest: str, parameters: Sequence[Any]) -> M | None:
    """The first row of such a query, as an instance."""
    names = all_columns(model)
    rows = query(model, names, rest, parameters)
    return model.from_db(connection.alias, names, list(rows[0].values())) if rows else None


def values(records: models.QuerySet[Any], names: Sequence[str]) -> list[Columns]:
    """As `records.values(*names)`, whose conversion of times and JSON takes as long as the rest of the reading."""
    return _convert(records.model, names, _fetch(*records.values_list(*names).query.sql_with_params()))


def all_columns(model: type[models.Model]) -> list[str]:
    return [field.attname for field in model._meta.concrete_fields]


def places(parameters: Sized) -> str:
    return ", ".join(["%s"] * len(parameters))


def _selecting(model: type[models.Model], names: Sequence[str]) -> str:
    return f"SELECT {', '.join(map(connection.ops.quote_name, names))} FROM {model._meta.db_table}"


def _fetch(sql: str, parameters: Sequence[Any]) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        return cursor.fetchall()


def _convert(model: type[models.Model], names: Sequence[str], fetched: list[Any]) -> list[Columns]:
    rows = [dict(zip(names, row, strict=True)) for row in fetched]
    for name in names:
        column = model._meta.get_field(name)
        if isinstance(column, models.JSONField):
            for row in rows:
                row[name] = row[name] and orjson.loads(row[name])
        elif isinstance(column, models.DateTimeField) and connection.vendor == "sqlite":
            for row in rows:
                row[name] = row[name] and datetime.combine(row[name], row[name].time(), UTC)
    return rows


def execute(model: type[models.Model], change: str, parameters: Sequence[Sequence[Any]]) -> None:
    """Run `UPDATE table`, followed by `change`, once for each set of parameters."""
    if parameters:
        with connection.cursor() as cursor:
            cursor.executemany(f"UPDATE {model._meta.db_table} {change}", parameters)


def _execute(model: type[models.Model], sql: str, names: list[str], rows: Sequence[Row]) -> None:
    columns = [_adapted(model._meta.get_field(name), list(map(itemgetter(name), rows))) for name in names]
    with connection.cursor() as cursor:
        cursor.executemany(sql, list(zip(*columns, strict=True)))


def _adapted(field: object, column: list[Any]) -> Iterable[Any]:
    if isinstance(field, models.JSONField):
        return [None if value is None else nul.drop_from_json(orjson.dumps(value).decode()) for value in column]
    if isinstance(field, models.DateTimeField) and connection.vendor == "sqlite":
        # A batch shares most of its times.
        written = {moment: moment and moment.astimezone(UTC).isoformat(" ")[:-6] for moment in set(column)}
        return map(written.__getitem__, column)
    return column
