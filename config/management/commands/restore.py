from argparse import ArgumentParser
from datetime import datetime
from pathlib import Path
from typing import Any

from django.core.management import CommandError, call_command
from django.utils import timezone
from tqdm import tqdm

from config.backup import list_counts
from config.backup.restoring import restore
from records import command


class Command(command.Command):
    help = "Load a file that `backup` wrote, from either database, and build the search index."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, metavar="FILE")
        parser.add_argument("--replace", action="store_true", help="delete all that this installation holds")

    def handle(self, *, path: Path, replace: bool, **options: Any) -> None:
        with tqdm(total=path.stat().st_size, unit="B", unit_scale=True, disable=None, leave=False, delay=1) as bar:
            about = restore(path, replace=replace, progress=lambda done: bar.update(done - bar.n))
        made_at = timezone.localtime(datetime.fromisoformat(about["made_at"]))
        self.stdout.write(f"Restored {list_counts(about['counts'])}, as of {made_at:%Y-%m-%d %H:%M}.")
        try:
            call_command("reindex", stderr=self.stderr._out)
        except CommandError as error:
            raise CommandError(f"The data is restored, but not yet searchable. {error} Then run `reindex`.") from error
        self.stderr.write("If `serve` is running, restart it, so that it accepts the restored sessions.")
