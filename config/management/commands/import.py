from argparse import ArgumentParser
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import Any

from django.utils import timezone
from tqdm import tqdm

from crawler.saved import folders, queued
from records import archives, command
from records.dates import read_date
from records.decoding import decode
from records.errors import UserError
from records.following import indexing
from records.kinds import Kind, all_kinds, get_kind
from records.tables.columns import read_choices
from records.tables.files import find_tables, import_file, queue_file
from records.tables.summary import Summary
from records.tables.table import Options
lazy from crawler import proxies

# Tables of this size take over a second to store and index.
LONG_BYTES = 10_000_000


class Command(command.Command):
    help = "Read table files or saved pages into records, or a list of proxies into the pool."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("what", choices=[*(kind.plural for kind in all_kinds()), "proxies"])
        parser.add_argument(
            "paths", nargs="+", type=Path, metavar="PATH", help="a file, or a folder or archive of them"
        )
        parser.add_argument("--as-of", metavar="TIME", help='when it was collected, such as "2024-03-15 10:00"')
        parser.add_argument("--source", metavar="NAME", help="the records' source (default: the file's name)")
        parser.add_argument(
            "--map", action="append", default=[], metavar="COLUMN=FIELD", help="such as 1=title,单位=company,3=skip"
        )
        parser.add_argument("--recipe", metavar="NAME|FILE", help="what reads saved pages")
        parser.add_argument("--queue", action="store_true", help="hand the work to the workers, and return")

    def handle(self, *, what: str, paths: list[Path], queue: bool, **options: Any) -> None:
        if missing := next((path for path in paths if not path.exists()), None):
            raise UserError(f"There is no file or folder {missing}.")
        if what == "proxies":
            added = proxies.add_proxies("\n".join(decode(path.read_bytes()) for path in paths))
            self.stdout.write(f"New proxies: {added:,}.")
            return
        with archives.as_folders(paths) as unpacked:
            self._import(get_kind(what), unpacked, queue, options)

    def _import(self, kind: Kind, paths: list[Path], queue: bool, options: dict[str, Any]) -> None:
        as_of = _read_time(options["as_of"])
        source = (options["source"] or "").strip()[:200] or None
        pages = [path for path in paths if folders.holds_pages(path) or (options["recipe"] and path.is_file())]
        tables = [file for path in paths for file in find_tables(path, beside_pages=path in pages)]
        total, failures = Summary(), []
        is_long = not queue and sum(path.stat().st_size for path in tables) > LONG_BYTES
        with indexing(kind.name, is_long=is_long):
            for path in tables:
                modified = datetime.fromtimestamp(path.stat().st_mtime, timezone.get_default_timezone())
                chosen = Options(source or _name(path), as_of or modified, {"": read_choices(options["map"])})
                try:
                    read = queue_file if queue else import_file
                    total.add(read(kind, path, chosen, self.stderr.write) or Summary())
                except UserError as error:
                    failures.append(str(error))
            if pages and queue:
                count = queued.queue_pages(kind, pages, options["recipe"], as_of, source=source)
                self.stderr.write(f"Queued {count:,} pages.")
            elif pages:
                total.add(self._import_pages(kind, pages, options["recipe"], as_of, source))
        if total["read"] or not (failures or queue):
            self.stdout.write("\n".join(total.describe(kind)))
        if failures:
            raise UserError("\n".join(failures))

    def _import_pages(
        self, kind: Kind, paths: list[Path], recipe: str | None, as_of: datetime | None, source: str | None
    ) -> Summary:
        with tqdm(unit=" pages", disable=None, leave=False, delay=1) as bar:
            done = folders.import_pages(
                kind, paths, recipe, as_of, self.stderr.write, source=source, progress=bar.update
            )
        return Summary(asdict(done))


def _name(path: Path) -> str:
    # A name unpacked from a GBK archive holds bytes that no database takes.
    return path.stem.encode(errors="replace").decode()[:200]


def _read_time(text: str | None) -> datetime | None:
    if text is None:
        return None
    if moment := read_date(text, timezone.localtime()):
        return timezone.localtime(moment)
    raise UserError(f'--as-of cannot be read as a time: {text!r}. Write it like "2024-03-15 10:00".')
