"""Imports files from the command line: says what it understood, shows progress and writes out the rejected rows."""

from collections.abc import Callable
from pathlib import Path

from django.conf import settings
from django.core.files import File
from django.utils import timezone
from tqdm import tqdm

from records.errors import UserError
from records.kinds import Kind
from records.models.upload import Upload
from records.tables.columns import is_own_export, target_names
from records.tables.importing import Unclear, import_batches, read_batches
from records.tables.report import describe_columns, suggest_map
from records.tables.summary import Reject, Summary, rejects_csv
from records.tables.table import Options, Table

Report = Callable[[str], None]
_ENDINGS = (".csv", ".tsv", ".xls", ".xlsx", ".xlsm", ".ods", ".jsonl", ".ndjson", ".parquet")
_REJECTS_SHOWN = 3


def find_tables(path: Path, *, beside_pages: bool) -> list[Path]:
    """Among saved pages, JSON and text files belong to the pages. Hidden files and Excel's locks are left out."""
    if not path.is_dir():
        return [] if beside_pages else [path]
    endings = _ENDINGS if beside_pages else (*_ENDINGS, ".json", ".txt")
    files = (file for file in path.rglob("*") if file.suffix.lower() in endings and file.is_file())
    found = sorted(file for file in files if not file.name.startswith((".", "~$")))
    if not (found or beside_pages):
        raise UserError(f"There are no tables or saved pages in {path}.")
    return found


def import_file(kind: Kind, path: Path, options: Options, report: Report) -> Summary:
    passed_over: list[str] = []

    def show(table: Table) -> None:
        report(_describe(path, table))
        if table.doubt:
            passed_over.append(f"{_where(path, table)} was not imported. {table.doubt}")
        if is_own_export([column.header for column in table.plan.columns]):
            report("This is Gleanery's own export, so edits made in it do not change records that are stored already.")

    summary, rejects = Summary(), _Rejects(path, report)
    bar = tqdm(total=1, bar_format="{desc} {bar} {percentage:.0f}% {remaining}", disable=None, leave=False, delay=1)
    try:
        with path.open("rb") as file, bar:
            for done in import_batches(read_batches(kind, file, path.name, options, show)):
                summary.add(done.summary)
                rejects.add(done.rejects)
                bar.set_description_str(f"{summary['read']:,} rows", refresh=False)
                bar.update(done.progress - bar.n)
    except (UserError, PermissionError) as error:
        kept = f" The {summary['read']:,} rows before that were imported." if summary["read"] else ""
        raise UserError(f"{_explain(path, error)}{kept}") from error
    finally:
        if rejects.count:
            report(f"The rejected rows and their reasons are in {rejects.path}")
    for message in passed_over:
        report(message)
    if summary["read"] == summary["rejected"] > 0:
        raise UserError(f"{path}: Every row was rejected.")
    return summary


def queue_file(kind: Kind, path: Path, options: Options, report: Report) -> None:
    """Hand the file to the workers, once its beginning has shown that they will understand it."""
    try:
        with path.open("rb") as file:
            next(read_batches(kind, file, path.name, options, lambda table: report(_describe(path, table))), None)
    except UserError as error:
        raise UserError(_explain(path, error)) from error
    with path.open("rb") as file:
        upload = Upload(kind=kind.name, name=path.name, file=File(file), state=Upload.State.SPLITTING, **vars(options))
        upload.save()
    report(f"Queued {path.name}. Its progress is at {settings.SITE_URL}/admin/records/upload/{upload.id}/change/")


def _describe(path: Path, table: Table) -> str:
    return f"{_where(path, table)}:\n{describe_columns(table.plan)}"


def _where(path: Path, table: Table) -> str:
    return f"{path.name}, sheet {table.plan.sheet}" if table.plan.sheet else path.name


def _explain(path: Path, error: Exception) -> str:
    if not isinstance(error, Unclear):
        return f"{path}: {error}"
    fields = ", ".join(target_names(error.plan.kind))
    return f"{path}: {error} Say what the columns hold, as in: {suggest_map(error.plan)}\nThe fields are: {fields}."


class _Rejects:
    """They go to the data folder: the source's may be read-only, or be imported whole the next time."""

    def __init__(self, source: Path, report: Report) -> None:
        self.path = settings.HOME / "rejected" / f"{source.stem[:60]}-{timezone.localtime():%Y%m%d-%H%M%S}.csv"
        self.report, self.count = report, 0

    def add(self, rejects: list[Reject]) -> None:
        if not rejects:
            return
        for reject in rejects[: max(0, _REJECTS_SHOWN - self.count)]:
            self.report(f"Line {reject.line} is rejected: {reject.reason}.")
        self.path.parent.mkdir(exist_ok=True)
        with self.path.open("ab") as file:
            file.writelines(rejects_csv(rejects, header=not file.tell()))
        self.count += len(rejects)
