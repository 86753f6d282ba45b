from typing import Any

from django.core.management import CommandParser
from tqdm import tqdm

from records import command, outbox
from records.kinds import all_kinds, get_kind
from records.reprocess import reprocess


class Command(command.Command):
    help = "Read stored records again with today's selectors, value readers and duplicate rules. Fetches nothing."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("kind", nargs="?", metavar="KIND", help="jobs, letters or articles; all if left out")

    def handle(self, *args: Any, **options: Any) -> None:
        for kind in [get_kind(options["kind"])] if options["kind"] else all_kinds():
            with tqdm(
                desc=kind.plural, total=kind.model.objects.count(), unit=" records", disable=None, leave=False
            ) as bar:
                done = reprocess(kind, bar.update)
            outbox.drain()
            self.stdout.write(
                f"{kind.plural}: {done.read:,} read, {done.changed:,} changed, {done.regrouped:,} regrouped"
            )
