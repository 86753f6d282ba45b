from argparse import ArgumentParser
from pathlib import Path
from typing import Any

import orjson

from records import command
from records.kinds import get_kind
from records.rows import rows_of


class Command(command.Command):
    help = "Write records to a file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("what")
        parser.add_argument("--output", type=Path, required=True)
        parser.add_argument("--all", action="store_true", help="add the folded copies")

    def handle(self, *, what: str, output: Path, **options: Any) -> None:
        kind = get_kind(what)
        records = kind.model.objects.order_by("id")
        with output.open("wb") as file:
            for row in rows_of(kind, records if options["all"] else records.filter(duplicate_of=None), original=True):
                file.write(orjson.dumps(row) + b"\n")
