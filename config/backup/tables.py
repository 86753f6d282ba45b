"""Reads and writes whole tables. Values travel as SQLite stores them, which PostgreSQL's COPY takes as well."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from itertools import chain
from typing import Any

from django.apps import apps
from django.db import connection, models, transaction

from config.backup.frames import Frame
from config.models import FileChunk, Heartbeat
from records import nul

Table = type[models.Model]

# Tables of pages and files are read fewer rows at a time.
ROWS_AT_ONCE, LARGE_ROWS_AT_ONCE = 1000, 50
_FROM_POSTGRESQL = {
    "DateTimeField": "replace(to_char({}, 'YYYY-MM-DD HH24:MI:SS.US'), '.000000', '')",
    "JSONField": "{}::text",
    "UUIDField": "replace({}::text, '-', '')",
}


def all_tables() -> dict[str, Table]:
    found = apps.get_models(include_auto_created=True)
    return {model._meta.db_table: model for model in found if model._meta.managed and not model._meta.proxy}


def kept_tables() -> dict[str, Table]:
    """Uploads are kept as files, wherever they are stored."""
    return {name: model for name, model in all_tables().items() if model not in (FileChunk, Heartbeat)}


def layout() -> dict[str, list[str]]:
    return {name: [field.column for field in _fields(model)] for name, model in kept_tables().items()}


@contextmanager
def snapshot() -> Iterator[None]:
    """Within it the database stands still for this connection, and everyone else goes on writing."""
    if connection.vendor == "postgresql":
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield
        return
    # `atomic` would take the write lock.
    with connection.cursor() as cursor:
        cursor.execute("BEGIN DEFERRED")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def read(model: Table) -> Iterator[Frame]:
    """In place of a binary value, a row holds its length. The bytes follow the rows."""
    table, binary = model._meta.db_table, _columns_of(model, models.BinaryField)
    with connection.chunked_cursor() as cursor:
        cursor.execute(f"SELECT {', '.join(map(_portable, _fields(model)))} FROM {_quote(table)}")
        while rows := cursor.fetchmany(LARGE_ROWS_AT_ONCE if binary else ROWS_AT_ONCE):
            raw = []
            for number in range(len(rows)) if binary else ():
                row = rows[number] = list(rows[number])
                for column in binary:
                    if row[column] is not None:
                        raw.append(row[column])
                        row[column] = len(row[column])
            yield Frame({"table": table, "rows": rows}, b"".join(raw))


def write(model: Table, frames: Iterator[Frame]) -> None:
    table, columns = _quote(model._meta.db_table), [_quote(field.column) for field in _fields(model)]
    binary, json_columns = _columns_of(model, models.BinaryField), _columns_of(model, models.JSONField)
    batches = (_rows(frame, binary) for frame in frames)
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {table} ({', '.join(columns)}) FROM STDIN") as copy:
                for row in chain.from_iterable(batches):
                    for column in json_columns:
                        row[column] = row[column] and nul.drop_from_json(row[column])
                    copy.write_row(row)
            return
        insert = f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({', '.join(['%s'] * len(columns))})"
        # Given one iterator of all the rows, Django would keep each of them in memory.
        for rows in batches:
            cursor.executemany(insert, rows)


def _rows(frame: Frame, binary: list[int]) -> list[list[Any]]:
    raw = BytesIO(frame.raw)
    for row in frame.value["rows"]:
        for column in binary:
            if row[column] is not None:
                row[column] = raw.read(row[column])
    return frame.value["rows"]


def _fields(model: Table) -> list[Any]:
    return sorted(model._meta.local_concrete_fields, key=lambda field: field.column)


def _columns_of(model: Table, type_: type) -> list[int]:
    return [number for number, field in enumerate(_fields(model)) if isinstance(field, type_)]


def _portable(field: Any) -> str:
    # On SQLite, an expression has no declared type, so Django does not parse its value.
    form = _FROM_POSTGRESQL.get(field.get_internal_type(), "{}") if connection.vendor == "postgresql" else "+{}"
    return form.format(_quote(field.column))


def _quote(name: str) -> str:
    return connection.ops.quote_name(name)
