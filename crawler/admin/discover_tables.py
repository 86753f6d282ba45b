"""A preview, arranged for its template."""

from typing import Any

from crawler.admin.discover_forms import AdjustForm
from crawler.discover.columns import target_of
from crawler.discover.previewing import Count, Preview, Shown
from records.kinds import Kind

SHOWN = 8


def record_table(kind: Kind, preview: Preview) -> dict[str, Any]:
    """The records whose own pages were fetched come first, since they have every field."""
    first = sorted(preview.records, key=lambda shown: not shown.is_whole)[:SHOWN]
    names = [name for name in kind.fields if name not in ("url", "title") and any(name in s.written for s in first)]
    extra = list({name: None for shown in first for name in shown.record["extra"] or ()})
    lines = [
        {
            "title": shown.record["title"] or shown.record["url"],
            "url": shown.record["url"],
            "is_whole": shown.is_whole,
            "cells": [(_text(shown.written.get(name)), _as_read(kind, name, shown)) for name in names]
            + [((shown.record["extra"] or {}).get(name, ""), "") for name in extra],
        }
        for shown in first
    ]
    headings = [target_of(kind, name).label for name in names] + extra
    is_partial = not all(shown.is_whole for shown in first)
    return {"headings": headings, "lines": lines, "total": len(preview.records), "is_partial": is_partial}


def selector_lines(form: AdjustForm, counts: dict[str, Count]) -> list[dict[str, Any]]:
    return [{"input": form[key], "count": counts.get(key)} for key in ("list.item", "list.link", "list.next")]


def field_lines(form: AdjustForm, preview: Preview, counts: dict[str, Count]) -> list[dict[str, Any]]:
    records = sorted(preview.records, key=lambda shown: not shown.is_whole)
    lines = []
    for (table, name), label in form.shown.items():
        found = ((shown.written if table == "fields" else shown.record["extra"] or {}).get(name) for shown in records)
        keys = [f"{section}.{table}.{name}" for section in ("list", "detail")]
        lines.append(
            {
                "label": label,
                "found": _text(next(filter(None, found), "")),
                "example": form[f"example.{table}.{name}"],
                "rules": [{"input": form[key], "count": counts.get(key)} for key in keys],
            }
        )
    return lines


def _text(value: Any) -> str:
    return ", ".join(value) if isinstance(value, list) else value or ""


def _as_read(kind: Kind, name: str, shown: Shown) -> str:
    """What a date or a sum was taken to mean, so that a misreading shows."""
    values = [str(value) for column in target_of(kind, name).fills if (value := shown.record.get(column))]
    text = "–".join(value[:10] if name.endswith("_at") else value for value in values)
    return "" if text in _text(shown.written.get(name)) else text
