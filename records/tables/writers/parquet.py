"""Writes Parquet, with types that Spark, Hive, DuckDB and pandas all read."""

import io
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any

import orjson
from django.conf import settings
from django.db import models
lazy import pyarrow as pa
lazy from pyarrow.parquet import ParquetWriter

from records.bulk import chunks
from records.kinds import Kind
from records.rows import Row, row_fields

_GROUP_ROWS = 10_000


class _Sink(io.RawIOBase):
    def __init__(self) -> None:
        self.parts: list[bytes] = []

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self.parts.append(bytes(data))
        return len(data)

    def take(self) -> bytes:
        data, self.parts = b"".join(self.parts), []
        return data


def parquet_file(kind: Kind, rows: Iterable[Row]) -> Iterator[bytes]:
    schema = pa.schema([*((name, _type(kind, name)) for name in row_fields(kind)), ("original", pa.string())])
    sink = _Sink()
    with ParquetWriter(sink, schema) as writer:
        for chunk in chunks(rows, _GROUP_ROWS):
            columns = []
            for field in schema:
                values = [row[field.name] for row in chunk]
                if pa.types.is_timestamp(field.type):
                    values = [value and datetime.fromisoformat(value) for value in values]
                elif field.name == "original":
                    values = [orjson.dumps(value).decode() for value in values]
                columns.append(pa.array(values, field.type))
            writer.write_batch(pa.record_batch(columns, schema))
            yield sink.take()
    yield sink.take()


def _type(kind: Kind, name: str) -> Any:
    field = kind.model._meta.get_field(name)
    if name == "extra":
        return pa.map_(pa.string(), pa.string())
    if keys := kind.layout.nested.get(name):
        return pa.list_(pa.struct([(key, pa.string()) for key in keys]))
    types = {
        models.JSONField: pa.list_(pa.string()),
        models.DateTimeField: pa.timestamp("us", settings.TIME_ZONE),
        models.FloatField: pa.float64(),
        models.IntegerField: pa.int64(),
    }
    return next((arrow for django, arrow in types.items() if isinstance(field, django)), pa.string())
