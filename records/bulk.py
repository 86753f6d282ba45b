"""Reads and writes on the path of every record, where the ORM would take several times as long as the database."""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence, Sized
from contextlib import contextmanager
from itertools import batched, chain
from operator import itemgetter
from types import NoneType
from typing import Any

from django.db import connection, models
from django.db.models.expressions import RawSQL

from records.column_values import expression, reader, writer

Row = Mapping[str, Any]
Columns = dict[str, Any]
Limits = Mapping[str, int]
# Below the number of parameters that any supported database takes in one statement.
LOOKUP_SIZE = 900
_ADAPTED_AT_ONCE = 100

# With no adapter for None, sqlite3 tries two protocols on each one, at half a microsecond a time.
sqlite3.register_adapter(NoneType, {None: None}.get)


def chunks[T](items: Iterable[T], size: int = LOOKUP_SIZE) -> Iterator[list[T]]:
    return map(list, batched(items, size, strict=False))


def insert(model: type[models.Model], rows: Sequence[Row], *, on_conflict: str = "") -> None:
    """Every row must have the columns of the first. Model defaults do not apply, and no signal is sent."""
    if not rows:
        return
    names = list(rows[0])
    # Otherwise SQLite copies each page that a statement changes, to undo that statement alone.
    verb = "INSERT OR FAIL" if connection.vendor == "sqlite" else "INSERT"
    head = f"{verb} INTO {model._meta.db_table} ({', '.join(map(connection.ops.quote_name, names))}) VALUES"
    tail = f"ON CONFLICT {on_conflict}" if on_conflict else ""
    # Statements of just two lengths, since each new one has to be compiled.
    most = LOOKUP_SIZE // len(names)
    split = len(rows) - len(rows) % most
    for part, count in ((rows[:split], most), (rows[split:], 1)):
        if part:
            parameters = chunks(chain.from_iterable(_cells(model, names, part)), count * len(names))
            _run(f"{head} {', '.join([f'({places(names)})'] * count)} {tail}", parameters)


def update(model: type[models.Model], rows: Sequence[Row]) -> None:
    """Set the given columns of each row, which is found by its `id`."""
    if rows:
        names = [name for name in rows[0] if name != "id"]
        columns = ", ".join(f"{connection.ops.quote_name(name)} = %s" for name in names)
        _run(f"UPDATE {model._meta.db_table} SET {columns} WHERE id = %s", _cells(model, [*names, "id"], rows))


def save(instance: models.Model) -> None:
    """As `instance.save()` on a stored row, with no signal."""
    model = type(instance)
    update(model, [{name: getattr(instance, name) for name in all_columns(model)}])


def select(model: type[models.Model], names: Sequence[str], by: str, wanted: Iterable[int]) -> list[Any]:
    """Tuples of integer columns, from the rows whose column `by` holds one of the wanted values."""
    start = f"{_selecting(model, names)} WHERE {connection.ops.quote_name(by)} IN"
    return [row for chunk in chunks(wanted) for row in _fetch(f"{start} ({places(chunk)})", chunk)]


def query(
    model: type[models.Model], names: Sequence[str], rest: str, parameters: Sequence[Any], longest: Limits | None = None
) -> list[Columns]:
    """Run `SELECT names FROM table`, followed by `rest`. The ORM takes longer to write such a query than to run it.

    Of each text that `longest` names, only that many characters are read.
    """
    return _convert(model, names, _fetch(f"{_selecting(model, names, longest)} {rest}", parameters))


def get[M: models.Model](model: type[M], rest: str, parameters: Sequence[Any]) -> M | None:
    """The first row of such a query, as an instance."""
    names = all_columns(model)
    rows = query(model, names, rest, parameters)
    return model.from_db(connection.alias, names, list(rows[0].values())) if rows else None


def values(records: models.QuerySet[Any], names: Sequence[str]) -> list[Columns]:
    """As `records.values(*names)`, whose conversion of times and JSON takes as long as the rest of the reading."""
    model = records.model
    columns = (RawSQL(expression(model, name), ()) if reader(model, name) else name for name in names)
    return _convert(model, names, _fetch(*records.values_list(*columns).query.sql_with_params()))


@contextmanager
def tuned(pragma: str, value: int) -> Iterator[None]:
    """Change one of SQLite's settings for this connection, until the block ends."""
    if connection.vendor != "sqlite":
        yield
        return
    [(before,)] = _fetch(f"PRAGMA {pragma}", ())
    _fetch(f"PRAGMA {pragma} = {value}", ())
    try:
        yield
    finally:
        _fetch(f"PRAGMA {pragma} = {before}", ())


def all_columns(model: type[models.Model]) -> list[str]:
    return [field.attname for field in model._meta.concrete_fields]


def places(parameters: Sized) -> str:
    return ", ".join(["%s"] * len(parameters))


def _selecting(model: type[models.Model], names: Sequence[str], longest: Limits | None = None) -> str:
    columns = [expression(model, name) for name in names]
    for name, length in (longest or {}).items():
        columns[names.index(name)] = f"SUBSTR({expression(model, name)}, 1, {length:d})"
    return f"SELECT {', '.join(columns)} FROM {model._meta.db_table}"


def _fetch(sql: str, parameters: Sequence[Any]) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        return cursor.fetchall()


def _convert(model: type[models.Model], names: Sequence[str], fetched: list[Any]) -> list[Columns]:
    rows = [dict(zip(names, row, strict=True)) for row in fetched]
    for name in names:
        if read := reader(model, name):
            for row in rows:
                row[name] = row[name] and read(row[name])
    return rows


def execute(model: type[models.Model], change: str, parameters: Sequence[Sequence[Any]]) -> None:
    """Run `UPDATE table`, followed by `change`, once for each set of parameters."""
    if parameters:
        _run(f"UPDATE {model._meta.db_table} {change}", parameters)


def _run(sql: str, parameters: Iterable[Sequence[Any]]) -> None:
    with connection.cursor() as cursor:
        cursor.executemany(sql, parameters)  # type: ignore[arg-type]


def _cells(model: type[models.Model], names: list[str], rows: Sequence[Row]) -> Iterator[Sequence[Any]]:
    """A few rows are adapted just before they are bound, while they are in the processor's cache."""
    writers = [writer(model, name) for name in names]
    pick = itemgetter(*names) if len(names) > 1 else lambda row: (row[names[0]],)
    for part in chunks(map(pick, rows), _ADAPTED_AT_ONCE):
        columns = zip(writers, zip(*part, strict=True), strict=True)
        yield from zip(*[write(column) if write else column for write, column in columns], strict=True)
