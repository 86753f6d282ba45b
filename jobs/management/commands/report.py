import sys
from argparse import ArgumentParser
from typing import Any

import orjson
from django.conf import settings
from django.utils import timezone
from wcwidth import ljust, rjust, width

from jobs.kind import KIND
from jobs.market.currency import Paid, settle
from jobs.reports.computing import REPORTS
from jobs.reports.publishing import publish, target_of
from jobs.reports.storing import store_today
from records import command, outbox
from records.errors import UserError
from records.tables.writers.text import csv_lines
from search import finding
from search.arguments import add_filters, given_filters
from search.selection import select
from search.views.items import printable


class Command(command.Command):
    help = "Report on today's open jobs, or publish the daily tables to another database."

    def add_arguments(self, parser: ArgumentParser) -> None:
        # Not `choices`: its error would repeat a database's address given here by mistake, password and all.
        parser.add_argument("name", nargs="?", help=", ".join(REPORTS))
        parser.add_argument("--format", choices=["table", "json", "csv"], default="table")
        parser.add_argument("--store", action="store_true", help="store today's rows now, as `serve` does every hour")
        parser.add_argument("--publish", action="store_true", help="store, then copy all days to GLEANERY_PUBLISH_URL")
        add_filters(parser, [KIND])

    def handle(self, *, name: str | None, store: bool, **options: Any) -> None:
        filters = given_filters(options)
        if name and "://" in name:
            raise UserError("Other users can see a command line. Put the address in GLEANERY_PUBLISH_URL.")
        if store or options["publish"]:
            if name or filters:
                raise UserError("The daily tables hold all four reports on all open jobs: give no name and no filter.")
            self._keep(settings.PUBLISH_URL if options["publish"] else None)
        elif name is not None and name in REPORTS:
            self._show(name, filters, options["format"])
        else:
            raise UserError(f"Name a report: {', '.join(REPORTS)}. Or give --store, or --publish.")

    def _keep(self, url: str | None) -> None:
        target = None if url is None else target_of(url)
        store_today()
        if target:
            self.stderr.write(f"Published to {target.name}. Days of reports: {publish(target):,}.")
        else:
            self.stderr.write("Stored today's reports." if KIND.model.objects.exists() else "There are no jobs yet.")

    def _show(self, name: str, filters: dict[str, list[str]], form: str) -> None:
        selection, report = select(KIND, filters), REPORTS[name]
        outbox.drain()
        paid = settle(selection)
        rows = report.rows(paid.selection, timezone.localdate())
        if form == "table":
            self.stdout.write(_table(report.columns, rows))
        else:
            parts = csv_lines(report.columns, map(list, map(dict.values, rows)))
            # As bytes, so that neither the locale nor Windows' line ends change the file.
            sys.stdout.buffer.write(b"".join(parts) if form == "csv" else orjson.dumps(rows) + b"\n")
        if report.has_pay and paid.selection.currency:
            self.stderr.write(_basis(paid))


def _basis(paid: Paid) -> str:
    unstated = finding.count(paid.selection) - paid.count - paid.otherwise
    return (
        f"Pay is in {paid.selection.currency}. Jobs counted: {paid.count:,}. "
        f"Left out: {unstated:,} with no pay, {paid.otherwise:,} in another currency."
    )


def _table(columns: list[str], rows: list[dict[str, Any]]) -> str:
    shown = []
    for name in columns:
        values = [row[name] for row in rows]
        texts = [name, *map(_cell, values)]
        pad, widest = rjust if values and isinstance(values[0], int | float) else ljust, max(map(width, texts))
        shown.append([pad(text, widest) for text in texts])
    return "\n".join("  ".join(line).rstrip() for line in zip(*shown, strict=True))


def _cell(value: object) -> str:
    return "-" if value is None else f"{value:.2f}" if isinstance(value, float) else printable(str(value))
