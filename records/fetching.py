"""Reads many rows at once."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

import orjson
from django.db import connection
from django.db.models import DateTimeField, JSONField, QuerySet


def fetch(records: QuerySet[Any], names: Sequence[str]) -> list[dict[str, Any]]:
    """As `values(*names)`, whose conversion of times and JSON takes as long as all the rest of the reading."""
    with connection.cursor() as cursor:
        cursor.execute(*records.values_list(*names).query.sql_with_params())
        rows = [dict(zip(names, row, strict=True)) for row in cursor.fetchall()]
    for name in names:
        column = records.model._meta.get_field(name)
        if isinstance(column, JSONField):
            for row in rows:
                row[name] = row[name] and orjson.loads(row[name])
        elif isinstance(column, DateTimeField) and connection.vendor == "sqlite":
            for row in rows:
                row[name] = row[name] and datetime.combine(row[name], row[name].time(), UTC)
    return rows
