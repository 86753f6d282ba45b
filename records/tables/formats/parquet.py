"""Reads Parquet."""

from collections.abc import Iterator
from importlib.util import find_spec
from typing import IO, Any

from django.utils.translation import gettext as _
lazy import pyarrow as pa
lazy from pyarrow.parquet import ParquetFile

from records.errors import UserError
from records.tables.formats.sheet import Line, Sheet, as_cell, check_width


def has_parquet() -> bool:
    return find_spec("pyarrow") is not None


def require_parquet() -> None:
    if not has_parquet():
        raise UserError(_("Parquet needs an optional package. In the checkout, run: pip install '.[parquet]'"))


def read_parquet(file: IO[bytes]) -> Sheet:
    require_parquet()

    def spread(table: Any) -> Any:
        while any(pa.types.is_struct(field.type) for field in table.schema):
            table = table.flatten()
        return table

    def lines() -> Iterator[Line]:
        number = 0
        try:
            for batch in source.iter_batches(1000, use_threads=False):
                columns = spread(pa.Table.from_batches([batch])).columns
                for values in zip(*(column.to_pylist(maps_as_pydicts="lossy") for column in columns), strict=True):
                    number += 1
                    yield Line(number, [as_cell(value) for value in values])
        except (pa.ArrowException, OSError, ValueError) as error:
            raise UserError(_("It cannot be read as Parquet: %(problem)s") % {"problem": error}) from error

    try:
        source = ParquetFile(file, buffer_size=1024**2, pre_buffer=False)
    except (pa.ArrowException, OSError) as error:
        raise UserError(_("It cannot be read as Parquet: %(problem)s") % {"problem": error}) from error
    header = spread(source.schema_arrow.empty_table()).column_names
    check_width(len(header))
    return Sheet(lines(), lambda number: number / max(source.metadata.num_rows, 1), header=header)
