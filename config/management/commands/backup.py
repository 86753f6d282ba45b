from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.utils import timezone
from tqdm import tqdm

from config.backup import list_counts
from config.backup.saving import back_up
from records import command


class Command(command.Command):
    help = "Write everything into one file, for `restore`. Crawls and pages go on meanwhile."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "path", nargs="?", type=Path, default=Path(), metavar="FILE|FOLDER", help="default: a dated file, here"
        )

    def handle(self, *, path: Path, **options: Any) -> None:
        if path.is_dir():
            path /= f"gleanery-{timezone.localtime():%Y%m%d-%H%M%S}.backup"
        with tqdm(unit=" rows", disable=None, leave=False, delay=1) as bar:
            counts = back_up(path, bar.update)
        size = path.stat().st_size / 1e6
        self.stderr.write(f"Saved {list_counts(counts)} in {size:,.1f} MB. Keep it private: it holds passwords.")
        self.stdout.write(str(path))
