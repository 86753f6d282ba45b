from argparse import ArgumentParser
from datetime import datetime
from pathlib import Path
from typing import Any

from django.utils import timezone

from records import command, outbox
from records.dates import read_date
from records.errors import UserError
from records.kinds import all_kinds, get_kind
from records.tables.columns import read_choices
from records.tables.files import import_file
from records.tables.summary import Summary
from records.tables.table import Options


class Command(command.Command):
    help = "Read table files or saved pages into records, or a list of proxies into the pool."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("what", choices=[*(kind.plural for kind in all_kinds()), "proxies"])
        parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="a file, or a folder of them")
        parser.add_argument("--as-of", metavar="TIME", help='when it was collected, such as "2024-03-15 10:00"')
        parser.add_argument("--source", metavar="NAME", help="the source of a table's records (default: its name)")
        parser.add_argument(
            "--map", action="append", default=[], metavar="COLUMN=FIELD", help="such as 1=title,单位=company,3=skip"
        )

    def handle(self, *, what: str, paths: list[Path], **options: Any) -> None:
        kind, as_of = get_kind(what), _read_time(options["as_of"])
        total, failures = Summary(), []
        for path in _tables(paths):
            try:
                total.add(import_file(kind, path, _options(path, as_of, options), self.stderr.write))
            except UserError as error:
                failures.append(str(error))
        outbox.drain()
        if total["read"] or not failures:
            self.stdout.write("\n".join(total.describe(kind)))
        if failures:
            raise UserError("\n".join(failures))


def _tables(paths: list[Path]) -> list[Path]:
    return [file for path in paths for file in (sorted(path.rglob("*")) if path.is_dir() else [path])]


def _read_time(text: str | None) -> datetime | None:
    if text is None:
        return None
    if moment := read_date(text, timezone.localtime()):
        return timezone.localtime(moment)
    raise UserError(f'--as-of cannot be read as a time: {text!r}. Write it like "2024-03-15 10:00".')


def _options(path: Path, as_of: datetime | None, options: dict[str, Any]) -> Options:
    modified = datetime.fromtimestamp(path.stat().st_mtime, timezone.get_default_timezone())
    return Options(
        (options["source"] or path.stem).strip()[:200], as_of or modified, {"": read_choices(options["map"])}
    )
