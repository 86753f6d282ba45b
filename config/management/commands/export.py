import signal
import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.utils import timezone
from tqdm import tqdm

from records import command, outbox
from records.errors import UserError
from records.kinds import Kind, all_kinds, get_kind
from records.tables.exporting import FORMATS, stream, write_file
from search.arguments import add_filters, given_filters
from search.finding import matching_groups
from search.selection import parameter_names, select
lazy from crawler.saved.folders import export_pages


class Command(command.Command):
    help = "Write records to a file, or the fetched pages to a folder."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("what", choices=[*(kind.plural for kind in all_kinds()), "pages"])
        parser.add_argument("--output", type=Path, required=True, help=f"ends in .{', .'.join(FORMATS)}")
        parser.add_argument("--all", action="store_true", help="add the folded copies")
        parser.add_argument("--unmasked", action="store_true", help="show mobile and identity numbers in letters")
        parser.add_argument(
            "--partitioned", action="store_true", help="write Parquet under OUTPUT/data_date=TODAY/, for Hive and Spark"
        )
        add_filters(parser, all_kinds())

    def handle(self, *, what: str, output: Path, partitioned: bool, unmasked: bool, **options: Any) -> None:
        # Exiting, rather than dying, removes the unfinished file.
        signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
        given = given_filters(options)
        if what == "pages":
            if given or partitioned:
                raise UserError("Pages are exported whole: only --output applies.")
            self.stderr.write(f"Wrote {export_pages(output):,} pages to {output}.")
            return
        kind = get_kind(what)
        groups = _search(kind, given) if given else None
        if partitioned:
            output = output / f"data_date={timezone.localdate()}" / f"{kind.plural}.parquet"
        counts: list[int] = []
        with tqdm(unit=" records", disable=None, leave=False, delay=1) as bar:

            def progress(count: int) -> None:
                counts.append(count)
                bar.update(count)

            ending = output.suffix.lower().lstrip(".")
            parts = stream(kind, ending, groups, copies=options["all"], masked=not unmasked, progress=progress)
            if partitioned:
                output.parent.mkdir(parents=True, exist_ok=True)
            write_file(output, parts)
        self.stderr.write(f"Wrote {sum(counts):,} {kind.plural} to {output}.")


def _search(kind: Kind, given: dict[str, list[str]]) -> list[int]:
    if foreign := [name for name in given if name not in parameter_names(kind)]:
        raise UserError(f"{kind.plural.capitalize()} cannot be filtered by {foreign[0]}.")
    selection = select(kind, given)
    outbox.drain()
    return matching_groups(selection)
