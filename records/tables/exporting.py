"""Exports records in any format, as a stream or to a file."""

import secrets
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from django.db.models import DateTimeField, QuerySet

from records import bulk
from records.errors import UserError
from records.kinds import Kind
from records.rows import Row, fields_of_type, row_fields, rows_of
from records.tables.formats.parquet import has_parquet, require_parquet
from records.tables.writers.parquet import parquet_file
from records.tables.writers.text import csv_lines, json_lines, tsv_lines
from records.tables.writers.workbook import xlsx_file

# What a spreadsheet can still show beside the fixed columns.
MAX_EXTRA_COLUMNS = 16_000


@dataclass(frozen=True)
class _Chosen:
    kind: Kind
    groups: Sequence[int] | None
    copies: bool
    masked: bool
    progress: Callable[[int], object]

    def batches(self) -> Iterator[QuerySet[Any]]:
        """Each is one short query, so that a slow download holds no transaction open."""
        records = self.kind.model.objects.all() if self.copies else self.kind.model.objects.filter(duplicate_of=None)
        if self.groups is not None:
            yield from (records.filter(group__in=chunk).order_by("id") for chunk in bulk.chunks(self.groups))
            return
        ids, last = self.kind.model.objects.order_by("id").values_list("id", flat=True), 0
        while chunk := list(ids.filter(id__gt=last)[: bulk.LOOKUP_SIZE]):
            yield records.filter(id__range=(chunk[0], last := chunk[-1])).order_by("id")

    def rows(self, *, original: bool = False) -> Iterator[Row]:
        order = bulk.chunks(self.groups or ())
        for records in self.batches():
            rows = list(rows_of(self.kind, records, masked=self.masked, original=original))
            if (groups := next(order, None)) and groups != sorted(groups):
                rank, group_of = {group: n for n, group in enumerate(groups)}, dict(records.values_list("id", "group"))
                rows.sort(key=lambda row: rank.get(group_of.get(row["id"], 0), 0))
            yield from rows
            self.progress(len(rows))

    def flat(self, fields: Sequence[str] = ()) -> tuple[list[str], Iterator[list[Any]]]:
        """A header and rows of single values. Unless the fields are given, each further field gets a column."""
        extras: dict[str, None] = {}
        if not fields:
            fields = [name for name in row_fields(self.kind) if name not in ("extra", *self.kind.layout.nested)]
            for records in self.batches():
                for row in bulk.values(records, ["extra"]):
                    extras.update(dict.fromkeys(row["extra"]))
        if len(extras) > MAX_EXTRA_COLUMNS:
            raise UserError("There are too many further fields for a spreadsheet. Export JSON Lines or Parquet.")
        reserved = {*row_fields(self.kind), "original"}
        header = [*fields, *(f"extra.{name}" if name in reserved else name for name in extras)]
        return header, (
            [", ".join(value) if type(value := row[name]) is list else value for name in fields]
            + [row["extra"].get(name) for name in extras]
            for row in self.rows()
        )


def _xlsx(chosen: _Chosen) -> Iterator[bytes]:
    return xlsx_file(chosen.kind.plural, *chosen.flat(), times=fields_of_type(chosen.kind, DateTimeField))


class Format(NamedTuple):
    content_type: str
    write: Callable[[_Chosen], Iterator[bytes]]


FORMATS = {
    "xlsx": Format("application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", _xlsx),
    "csv": Format("text/csv; charset=utf-8", lambda chosen: csv_lines(*chosen.flat())),
    "tsv": Format(
        "text/tab-separated-values; charset=utf-8", lambda chosen: tsv_lines(*chosen.flat(chosen.kind.layout.tsv))
    ),
    "jsonl": Format("application/jsonl", lambda chosen: json_lines(chosen.rows(original=True))),
    "parquet": Format(
        "application/vnd.apache.parquet", lambda chosen: parquet_file(chosen.kind, chosen.rows(original=True))
    ),
}


def available_formats() -> list[str]:
    return [name for name in FORMATS if name != "parquet" or has_parquet()]


def stream(
    kind: Kind,
    ending: str,
    groups: Sequence[int] | None = None,
    *,
    copies: bool = False,
    masked: bool = True,
    progress: Callable[[int], object] = lambda rows: None,
) -> Iterator[bytes]:
    """The file for these groups, in their order, or for everything. A wrong format is refused before any is read."""
    if ending not in FORMATS:
        raise UserError(f"There is no format {ending!r}. Choose from: {', '.join(f'.{name}' for name in FORMATS)}.")
    if ending == "parquet":
        require_parquet()
    return FORMATS[ending].write(_Chosen(kind, groups, copies, masked, progress))


def write_file(path: Path, parts: Iterable[bytes]) -> None:
    """The file appears whole or not at all. The dot hides the unfinished one from Hive and Spark too."""
    path = path.resolve()
    if not path.parent.is_dir():
        raise UserError(f"There is no folder {path.parent}.")
    if path.is_dir():
        raise UserError(f"{path} is a folder.")
    unfinished = path.with_name(f".{path.name}.{secrets.token_hex(4)}.part")
    try:
        unfinished.touch(mode=path.stat().st_mode if path.exists() else 0o666, exist_ok=False)
        with unfinished.open("wb") as file:
            file.writelines(parts)
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)
