from typing import Any

from django.core.management import CommandParser
lazy from tqdm import tqdm

from config import sharing
from records import command, outbox
from records.kinds import all_kinds, get_kind
lazy from search import drift, sync


class Command(command.Command):
    help = "Builds the search index anew from the database. Search goes on answering meanwhile."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("kinds", nargs="*", metavar="KIND", help="jobs, letters or articles (default: all)")
        parser.add_argument("--mend", action="store_true", help="only find and mend what differs from the database")

    def handle(self, *args: Any, kinds: list[str], mend: bool, **options: Any) -> None:
        for kind in [get_kind(name) for name in kinds] or all_kinds():
            if mend:
                outbox.drain()
                self.stderr.write(f"{kind.plural}: {drift.mend(kind):,} mended")
                outbox.drain()
                continue
            expected = kind.model.objects.values("group").distinct().count()
            with tqdm(desc=kind.plural, total=expected, unit="", leave=False, disable=None) as bar:
                total = sync.rebuild(kind, bar.update)
            self.stderr.write(f"{kind.plural}: {total:,} indexed")
        if not (kinds or mend):
            sharing.claim_index()
